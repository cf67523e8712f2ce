#include "passes/execute/Routes.h"

#include "core/compilers/Compilers.h"
#include "core/execute/Instrument.h"
#include "core/opinfo/Registry.h"
#include "core/source/Compilations.h"
#include "core/source/PrintOptions.h"
#include "core/source/Reach.h"
#include "core/source/ToolFlags.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/PlainRun.h"
#include "passes/driver/Tool.h"
#include "passes/execute/Runner.h"
#include "passes/replay/ReplayPoint.h"

namespace lowerscope {
namespace {

const DialectRoute &routeOf(const DialectInfo &dialect) {
  static const DialectRoute nothing;
  return dialect.route ? *dialect.route : nothing;
}

/// Why a dialect's passes may not be run, or empty.
std::string refusalOf(const DialectInfo &dialect, const std::string &pipeline) {
  Reach reach = isDescribedByUsersOwn(dialect.name) ? Reach() : reachOf({.pipeline = pipeline}, nullptr);
  return reach.empty() ? ""
                       : concat("the route of ", dialect.name, " names ", reach[0],
                                ", which only a file in your settings folder may do");
}

bool isOfFramework(std::string_view ir) {
  const DialectInfo *foreign = foreignDialectOf(ir);
  return foreign && !routeOf(*foreign).framework.empty();
}

/// The user's choice, the program's own, that of the environment that the tool is in, and the active one.
std::vector<std::string> interpretersFor(const Trace &trace, const std::string &tool,
                                         const std::string &package) {
  const Compilation *caught = compilationOf(trace.recipe);
  std::vector<std::string> all{findProgram(qEnvironmentVariable("LOWERSCOPE_PYTHON").toStdString()),
                               caught ? caught->python : ""};
  std::error_code missing;
  for (std::filesystem::path above = std::filesystem::canonical(findProgram(tool), missing);
       above.has_relative_path(); above = above.parent_path())
    if (above.filename() == "site-packages" && std::filesystem::is_directory(above / package, missing))
      all.push_back(findProgram((above / "../../../bin/python").lexically_normal()));
  all.push_back(findProgram("python3"));
  std::erase(all, "");
  return all;
}

/// The locations lead back to the step's lines, and the runner's own ops pass through.
ProcessResult runPasses(std::string_view ir, Stage stage, std::string pipeline, const std::stop_token &stop,
                        bool isGeneric = false) {
  stage.pipeline = std::move(pipeline);
  stage.flags = printFlags({.generic = isGeneric, .locations = true}, stage.flags);
  if (!hasFlag(stage, "allow-unregistered-dialect"))
    stage.flags.emplace_back("--allow-unregistered-dialect");

  return runPlainly(ir, spelled({stage}, stop), loweringLimit, stop);
}

} // namespace

Routes::Routes(const Trace &trace, const std::stop_token &stop) : weights(trace), trace(trace) {
  for (const CompilerInfo &compiler : compilers()) {
    for (const std::string &tool : compiler.tools)
      if (!findProgram(tool).empty())
        toolOfCompiler.try_emplace(compiler.name, Stage{.tool = tool});
    for (const Stage &stage : trace.recipe.stages)
      if (trace.isTrusted && !findProgram(stage.tool).empty())
        if (ToolPtr tool = probeTool(stage, stop); tool->pipelines.contains(compiler.signaturePipeline))
          toolOfCompiler[compiler.name] = stage.with("", tool->otherFlags(stage));
  }
  auto first = std::ranges::find(trace.steps, false, &Step::isMissing);
  if (const DialectInfo *dialect = first != trace.steps.end() && isOfFramework(first->ir->text)
                                       ? foreignDialectOf(first->ir->text)
                                       : nullptr) {
    auto tool = toolOfCompiler.find(routeOf(*dialect).compiler);
    framework = Framework::in(interpretersFor(trace, tool == toolOfCompiler.end() ? "" : tool->second.tool,
                                              routeOf(*dialect).framework));
  }
}

StepText Routes::textOf(int step, const std::stop_token &stop) const {
  StepText text{trace.steps[step].ir->text, trace.recipe.stages[trace.steps[step].stage]};
  if (!contains(text.ir, "__elided__") || !trace.isTrusted || !trace.source)
    return text;
  // Large constants were elided from the dumps, so the passes up to here run again on all of the input.
  std::optional<std::string> input = textWithWeights(trace, {.isWholeInput = true});
  std::vector<ReplayPoint> starts = replayPointsFor(trace, 0, step, stop);
  if (input && step == 0 && !starts.empty() && starts[0].isWholeInput)
    text.ir = reprint(*input, text.stage, printFlags({.localScope = true}), stop).value_or(text.ir);
  if (!input || starts.empty() || starts[0].isWholeInput)
    return text;
  text.lacksWeights = !contains(*input, "__elided__");
  if (!std::ranges::all_of(trace.route(0, step), [&](int hop) { return trace.steps[hop].canRunAlone(); }))
    return text;
  std::vector<Stage> stages = spelled(stagesOf(starts[0].stages), stop);
  stages.back().flags = printFlags({.localScope = true}, stages.back().flags);
  ProcessResult again = runPlainly(*input, stages, {}, stop);
  return again.status.succeeded() ? StepText{std::move(again.output), text.stage} : text;
}

std::shared_ptr<Framework> Routes::frameworkFor(std::string_view ir) const {
  return framework && isOfFramework(ir) ? framework : nullptr;
}

std::vector<Route> Routes::opinionsOn(std::string_view ir) const {
  std::vector<Route> opinions;
  if (frameworkFor(ir))
    opinions.push_back(Route::Framework);
  if (const DialectInfo *foreign = foreignDialectOf(ir);
      foreign && toolOfCompiler.contains(routeOf(*foreign).compiler) &&
      !planRoute(*foreign, ir, Route::OtherBackend).empty())
    opinions.push_back(Route::OtherBackend);
  if (hasIree())
    opinions.push_back(Route::Iree);
  return opinions;
}

bool Routes::hasStaticCopy(std::string_view ir) {
  return shapeSensitiveDialectOf(ir) != nullptr;
}

bool Routes::isIndependent(Route route, std::string_view ir) {
  // IREE reads another compiler's dialect with that compiler's own conversion built in.
  return route == Route::OtherBackend || route == Route::Framework ||
         (route == Route::Iree && !foreignDialectOf(ir));
}

std::optional<Stage> Routes::toolFor(const DialectInfo &dialect, const StepText &text,
                                     const std::stop_token &stop) const {
  if (routeOf(dialect).compiler.empty())
    return ownToolOf(text, stop);
  auto found = toolOfCompiler.find(routeOf(dialect).compiler);
  return found == toolOfCompiler.end() ? std::nullopt : std::optional(found->second);
}

Stage Routes::readerOf(const StepText &text, const std::stop_token &stop) const {
  const DialectInfo *foreign = foreignDialectOf(text.ir);
  std::optional<Stage> tool = foreign ? toolFor(*foreign, text, stop) : std::nullopt;
  return tool ? *tool : ownToolOf(text, stop);
}

Stage Routes::ownToolOf(const StepText &text, const std::stop_token &stop) const {
  try {
    return trace.isTrusted && !findProgram(text.stage.tool).empty() ? readerFor(text.stage, stop) : Stage();
  } catch (const UserError &) { // A compiler lacks its opt tool.
    return {};
  }
}

std::optional<std::string> Routes::inGenericForm(const StepText &text, const std::stop_token &stop) const {
  ProcessResult result = runPasses(text.ir, readerOf(text, stop), "", stop, true);
  return result.status.succeeded() ? std::optional(std::move(result.output)) : std::nullopt;
}

std::optional<MutableModule> Routes::mutableModuleOf(const StepText &text, const Snapshot *source,
                                                     const std::stop_token &stop) const try {
  std::optional<std::string> generic = inGenericForm(text, stop);
  if (!generic)
    return std::nullopt;
  MutableModule module = readMutableModule(*generic, source);
  module.keepsLocations = true;
  return module;
} catch (const UserError &) {
  return std::nullopt;
}

Lowered Routes::leaveForeignDialect(const StepText &text, Route route, const std::stop_token &stop) const {
  const DialectInfo *dialect = foreignDialectOf(text.ir);
  if (!dialect)
    return {text.ir};
  std::optional<Stage> tool = toolFor(*dialect, text, stop);
  if (!tool) {
    auto compiler = std::ranges::find(compilers(), routeOf(*dialect).compiler, &CompilerInfo::name);
    return {"", concat(dialect->name, " steps need ",
                       compiler == compilers().end() || compiler->tools.empty() ? routeOf(*dialect).compiler
                                                                                : compiler->tools[0],
                       ", which is not on PATH")};
  }
  std::optional<std::string> withBarriers;
  Lowered result{"", concat(dialect->name, " has no such route")};
  for (const RouteAttempt &attempt : planRoute(*dialect, text.ir, route)) {
    if (std::string refusal = refusalOf(*dialect, attempt.pipeline); !refusal.empty())
      return {"", refusal};
    if (attempt.hasBarriers && !withBarriers) {
      std::optional<MutableModule> module = mutableModuleOf(text, nullptr, stop);
      withBarriers = module && addBarriers(*module) ? module->text() : "";
    }
    std::string ir = attempt.hasBarriers   ? withBarriers.value_or("")
                     : !attempt.hasWeights ? text.ir
                     : weights.bytes > 0   ? weights.attachedTo(text.ir)
                                           : "";
    if (ir.empty())
      continue;
    ProcessResult run = runPasses(ir, *tool, attempt.pipeline, stop);
    if (run.status.succeeded() && !dialect->occursIn(run.output))
      return {std::move(run.output)};
    result.problem = concat(std::filesystem::path(tool->tool).filename().string(),
                            " cannot lower it: ", firstComplaint(run));
  }
  return result;
}

Lowered Routes::staticCopy(const StepText &text, std::string_view entry, const Shapes &shapes,
                           const std::stop_token &stop) const {
  const DialectInfo *dialect = shapeSensitiveDialectOf(text.ir);
  std::optional<MutableModule> module = dialect && refusalOf(*dialect, routeOf(*dialect).staticShapes).empty()
                                            ? mutableModuleOf(text, nullptr, stop)
                                            : std::nullopt;
  if (!module || !writeShapes(*module, entry, shapes))
    return {"", "no copy of it with static shapes can be made"};
  ProcessResult refined =
      runPasses(module->text(), readerOf(text, stop), routeOf(*dialect).staticShapes, stop);
  if (!refined.status.succeeded())
    return {"", "these shapes cannot be written into it: " + firstComplaint(refined)};
  return leaveForeignDialect({std::move(refined.output), text.stage}, Route::StaticCopy, stop);
}

std::shared_ptr<const Lowered> Routes::lower(const StepText &text, Route route, std::string_view entry,
                                             const Shapes &shapes, const std::stop_token &stop) const {
  if (text.lacksWeights)
    return std::make_shared<const Lowered>(
        Lowered{"", "its large constants were left out of its dump, and no pipeline stops at it"});
  std::string key = concat(int(route), ' ', entry, ' ', join(shapes | std::views::transform(shapeText), " "));
  return lowered.get(hashText(text.ir, hashText(key)), [&] {
    return std::make_shared<const Lowered>(route == Route::StaticCopy
                                               ? staticCopy(text, entry, shapes, stop)
                                               : leaveForeignDialect(text, route, stop));
  });
}

std::optional<std::string> Routes::translate(const StepText &text, int attempt,
                                             const std::stop_token &stop) const {
  // Generic form outlives most changes of syntax between versions. A high-level dialect may have changed its
  // very operands, and is then lowered by the step's own tool.
  constexpr int withLowering = 4;
  std::string passes;
  for (const auto &[name, pipeline] : runnerPipelines())
    if (dialectInfo(name).isHighLevel && dialectInfo(name).occursIn(text.ir))
      passes = pipeline;
  if (attempt > (passes.empty() ? 0 : withLowering))
    return std::nullopt;
  return lowered
      .get(hashText(text.ir, hashText(concat("translation ", attempt))),
           [&] {
             if (attempt == 0)
               return std::make_shared<const Lowered>(Lowered{inGenericForm(text, stop).value_or("")});
             std::optional<MutableModule> module =
                 attempt <= withLowering / 2 ? mutableModuleOf(text, nullptr, stop) : std::nullopt;
             ProcessResult result = runPasses(module && addBarriers(*module) ? module->text() : text.ir,
                                              readerOf(text, stop), passes, stop, attempt % 2 == 0);
             return std::make_shared<const Lowered>(
                 Lowered{result.status.succeeded() ? std::move(result.output) : ""});
           })
      ->ir;
}

} // namespace lowerscope
