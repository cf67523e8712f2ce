#include "passes/execute/FindOp.h"

#include "core/execute/Observed.h"
#include "core/execute/WrongOp.h"
#include "passes/execute/Executable.h"

namespace lowerscope {
namespace {

/// Such a route knows no watch.
bool onlyReturns(Route route) {
  return route == Route::Iree || route == Route::Framework;
}

/// One side of a step, made to show its values.
class Side {
public:
  Side(const Routes &routes, ExecutionSpec given, StepText text, const Snapshot &snapshot,
       const std::function<bool(OpId)> &isWanted, int inAll, Route route, const std::stop_token &stop)
      : spec(std::move(given)) {
    std::optional<MutableModule> module = routes.mutableModuleOf(text, &snapshot, stop);
    if (!module)
      return;
    if (onlyReturns(route)) {
      text.ir = returningTensors(std::move(*module), isWanted);
    } else {
      watches = addWatches(*module, snapshot, isWanted, inAll);
      text.ir = module->text();
    }
    program.emplace(routes, spec, std::move(text), route, stop);
    if (route != Route::StaticCopy)
      program->prepare(Instrumentation::Checks);
  }

  Observations observe(const Trial &trial) {
    constexpr double startUp = 3, slower = 50;
    RunOptions options{
        .seconds =
            std::min(spec.limits.seconds, trial.seconds > 0 ? startUp + (slower * trial.seconds) : INFINITY)};
    Observations seen;
    // With checks, a run that goes astray ends in good order, and still tells what it saw.
    ProgramRun run = program && trial.seconds < 1
                         ? program->run(Instrumentation::Checks, trial.inputs, options)
                         : ProgramRun();
    if (program && run.state == ProgramRun::NotRun)
      run = program->run(Instrumentation::None, trial.inputs, options);
    for (auto &[number, watched] : run.watched)
      seen.emplace(watches.at(number), std::move(watched));
    for (size_t i = 0; program && onlyReturns(program->route) && i < run.outputs.size(); ++i) {
      const Array &output = run.outputs[i];
      Watched &watched =
          seen[watches[i]] = {output.type.isExact() ? 8 * output.type.bytes : 0, {{}}, {int64_t(i)}};
      for (int64_t at = 0; at < output.size(); ++at)
        watched.evaluations[0].push_back(output.at(at).real());
    }
    return seen;
  }

private:
  std::string returningTensors(MutableModule module, const std::function<bool(OpId)> &isWanted) {
    Observed observed(std::move(module), spec.signature.entry);
    std::vector<Observed::Value> wanted;
    for (const Observed::Value &value : observed.values())
      if (value.source != none && isWanted(value.source) && value.port.kind == Port::Tensor) {
        wanted.push_back(value);
        watches.push_back({value.source, true, value.result});
      }
    std::string ir;
    std::tie(ir, spec) = observed.returning(wanted, spec);
    return ir;
  }

  ExecutionSpec spec;
  std::vector<Watch> watches;
  std::optional<Executable> program;
};

} // namespace

std::optional<Disagreement> findDisagreement(const Analysis &analysis, const Routes &routes,
                                             const ExecutionSpec &spec, const Trial &trial, int step,
                                             const std::stop_token &stop) {
  StepText text = routes.textOf(step, stop);
  std::optional<MutableModule> module =
      routes.mutableModuleOf(text, analysis.plainSnapshot(step).get(), stop);
  if (!module)
    return std::nullopt;
  Observed observed(std::move(*module), spec.signature.entry);
  std::vector<Observed::Value> wanted;
  std::ranges::copy_if(observed.values(), std::back_inserter(wanted), [](const Observed::Value &value) {
    return value.source != none && value.port.kind == Port::Tensor;
  });
  ExecutionSpec asking;
  std::tie(text.ir, asking) = observed.returning(wanted, spec);
  auto outputsBy = [&](Route route) {
    return Executable(routes, asking, text, route, stop)
        .run(Instrumentation::None, trial.inputs, {.seconds = spec.limits.seconds})
        .outputs;
  };
  std::vector<Array> right = outputsBy(Route::Framework), lowered = outputsBy(Route::Plain);
  // The first that is far off; or, where none is, the first that is off at all.
  for (double slack : {slackBetweenRoutes, 1.0})
    for (size_t i = 0; i < std::min(right.size(), lowered.size()); ++i)
      if (std::optional<Mismatch> found = findMismatch(
              "result", right[i], lowered[i], {spec.tolerance.relative, spec.tolerance.absolute, slack}))
        return Disagreement{wanted[i].source, std::move(*found)};
  return std::nullopt;
}

void findWrongOp(const Analysis &analysis, const Routes &routes, const ExecutionSpec &spec,
                 const Trial &trial, Route soundRoute, Diagnosis &diagnosis, const std::stop_token &stop) {
  StepDiffPtr diff = analysis.diff(diagnosis.step, stop);
  // In a large program only what the pass changed is watched. The user of a folded op is among that.
  constexpr size_t fewOps = 600;
  bool watchesAll = std::max(diff->before->ops.size(), diff->after->ops.size()) <= fewOps;
  auto wasChanged = [&](OpId op) { return watchesAll || diff->changeOfBefore[op] != none; };
  auto isChanged = [&](OpId op) {
    return watchesAll || (diff->changeOfAfter[op] != none && !diff->lineage->sourcesOf(op).empty());
  };
  int inAll = 1 + (2 * std::ranges::count_if(std::views::iota(0, int(diff->before->ops.size())), wasChanged));
  Side before(routes, spec, routes.textOf(diff->from, stop), *diff->before, wasChanged, inAll, soundRoute,
              stop);
  Side after(routes, spec, routes.textOf(diff->to, stop), *diff->after, isChanged, inAll, Route::Plain, stop);
  nameWrongOp(*diff, before.observe(trial), after.observe(trial), diagnosis);
}

} // namespace lowerscope
