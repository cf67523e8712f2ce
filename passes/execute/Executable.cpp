#include "passes/execute/Executable.h"

#include "core/support/Text.h"

namespace lowerscope {

Executable::Executable(const Routes &routes, const ExecutionSpec &spec, StepText text, Route route,
                       std::stop_token stop)
    : spec(spec), text(std::move(text)), route(route), routes(routes), stop(std::move(stop)) {}

Executable::Compiled &Executable::compiled(Instrumentation instrumentation, const Inputs &inputs) {
  Shapes shapes = route == Route::StaticCopy ? shapesOf(inputs) : Shapes();
  Compiled &entry = all[{instrumentation, shapes}];
  if (entry.lowered)
    return entry;
  if (route == Route::Framework) {
    std::shared_ptr<Framework> framework = routes.frameworkFor(text.ir);
    entry.lowered = std::make_shared<const Lowered>(
        Lowered{"", framework ? "PyTorch has no run-time checks" : "PyTorch runs only its own ops"});
    if (bool isWide = instrumentation == Instrumentation::Wide;
        framework && (isWide || instrumentation == Instrumentation::None))
      entry.runner = frameworkRunner(std::move(framework), text.ir, spec.signature, isWide,
                                     routes.weights.folder(), stop);
    return entry;
  }
  if (route != Route::Iree && route != Route::Module) {
    entry.lowered = routes.lower(text, route, spec.signature.entry, shapes, stop);
    if (entry.lowered->problem.empty())
      entry.runner = embeddedRunner(translation.value_or(entry.lowered->ir), spec, instrumentation,
                                    routes.weights.folder(), stop);
    return entry;
  }
  entry.lowered = std::make_shared<const Lowered>(Lowered{"", "IREE has no run-time checks"});
  // Its copy of one of MLIR's high-level dialects is of another version, whose custom form differs.
  if (instrumentation == Instrumentation::None)
    entry.runner = ireeRunner(
        routes.weights.attachedTo(route == Route::Iree && isHighLevel(text.ir) && !foreignDialectOf(text.ir)
                                      ? routes.inGenericForm(text, stop).value_or(text.ir)
                                      : text.ir),
        spec.signature, route == Route::Module ? std::optional(text.stage) : std::nullopt, stop);
  return entry;
}

void Executable::prepare(Instrumentation instrumentation, const Inputs &inputs) {
  compiled(instrumentation, inputs);
}

ProgramRun Executable::run(Instrumentation instrumentation, const Inputs &inputs, const RunOptions &options) {
  Compiled &entry = compiled(instrumentation, inputs);
  if (!entry.runner)
    return {.message = entry.lowered->problem};
  for (int attempt = 0; entry.runner->refusal().starts_with(unreadable); ++attempt) {
    std::optional<std::string> other = routes.translate({entry.lowered->ir, text.stage}, attempt, stop);
    if (!other) {
      entry.lowered = std::make_shared<const Lowered>(Lowered{"", entry.runner->refusal()});
      entry.runner.reset();
      return {.message = entry.lowered->problem};
    }
    if (other->empty())
      continue;
    if (auto runner = embeddedRunner(*other, spec, instrumentation, routes.weights.folder(), stop);
        !runner->refusal().starts_with(unreadable)) {
      entry.runner = std::move(runner);
      translation = route == Route::StaticCopy ? std::nullopt : other;
    }
  }

  if (entry.lastAsked == std::tie(inputs, options.fill, options.noiseSeed))
    return entry.lastRun;
  constexpr double slow = 0.1;
  ProgramRun run = entry.runner->run(inputs, options);
  if (run.seconds > slow || (run.state == ProgramRun::Stopped && run.stop == ProgramRun::Hang &&
                             options.seconds >= spec.limits.seconds))
    std::tie(entry.lastAsked, entry.lastRun) =
        std::pair(std::tuple(inputs, options.fill, options.noiseSeed), run);
  return run;
}

} // namespace lowerscope
