#include "passes/replay/ToolReplayer.h"

#include "core/patterns/ActionLog.h"
#include "core/source/InputFile.h"
#include "core/source/PrintOptions.h"
#include "core/source/ToolFlags.h"
#include "core/support/Error.h"
#include "passes/driver/PlainRun.h"
#include "passes/driver/StageRecorder.h"
#include "passes/probe/PassProbe.h"

namespace lowerscope {
namespace {

/// The pass ended once. If it does not end again in this time, its links are inferred instead.
constexpr Seconds budget{300};

std::optional<IrText> print(const Stage &stage, const IrText &input, const std::vector<std::string> &request,
                            const std::stop_token &stop) {
  TempFolder folder;
  Command command =
      probeTool(stage, stop)
          ->command(folder.add("step.mlir", input.text), stage,
                    printFlags({.locations = true, .localScope = true, .oneThread = true}, request));
  ProcessResult result = runForResult(command, stop, budget);
  if (!result.status.succeeded())
    return std::nullopt;
  LocationPool locations;
  return normalizePrinted(result.output, locations);
}

/// A pass that fails prints no result, so it is recorded like any pipeline.
std::optional<Replay> replayFailure(const Stage &stage, const IrText &before, const std::stop_token &stop) {
  TempFolder folder;
  Trace again{.steps = {Step{.ir = verbatim("")}}};
  StageRecorder(probeTool(stage, stop), {.path = folder.add("step.mlir", before.text)}, stage)
      .record(again, 0, verbatim(before.text), {.passTimeout = budget}, stop);
  throwIfStopped(stop);
  if (again.failedStep() == none)
    return std::nullopt;
  return Replay{*again.steps.back().ir, std::move(again.diagnostics)};
}

class ToolReplayer : public Replayer {
public:
  bool canReplay(const Trace &trace, const Step &step, const std::stop_token &stop) const override try {
    return probeTool(trace.recipe.stages[step.stage], stop)->runsPipelines();
  } catch (const UserError &) {
    return false;
  }

  std::optional<Replay> replay(const Trace &trace, const Step &step,
                               const std::stop_token &stop) const override try {
    Stage stage = trace.recipe.stages[step.stage];
    ToolPtr tool = probeTool(stage, stop);
    std::vector<PlannedPass> passes = step.passes();
    if (!tool->runsPipelines() || passes.empty())
      return std::nullopt;
    stage = withPasses(stage.with(stage.pipeline, tool->otherFlags(stage)), passes);
    const IrText &before = *trace.steps[step.before].ir;
    if (step.status != StepStatus::Done)
      return step.status == StepStatus::Failed ? replayFailure(stage, before, stop) : std::nullopt;
    std::optional<IrText> after = print(stage, before, {tool->pipelineFlag(stage, passes)}, stop);
    // A pass that changed no IR may have left something in the context, such as a library of transforms.
    size_t own = passes.size();
    for (int earlier = step.before;
         !after && earlier > 0 && !trace.steps[earlier].changed && trace.steps[earlier].stage == step.stage;
         earlier = trace.steps[earlier].before) {
      std::vector<PlannedPass> idle = trace.steps[earlier].passes();
      passes.insert(passes.begin(), idle.begin(), idle.end());
    }
    if (passes.size() > own)
      after = print(stage, before, {tool->pipelineFlag(stage, passes)}, stop);
    return after ? std::optional(Replay{std::move(*after)}) : std::nullopt;
  } catch (const UserError &) { // The tool does not offer the pass, or is gone.
    return std::nullopt;
  }

  OpNames opsWithConversionPatterns(const Trace &trace, const Step &step,
                                    const std::stop_token &stop) const override try {
    const Stage &stage = trace.recipe.stages[step.stage];
    ToolPtr tool = probeTool(stage, stop);
    if (!tool->runsPipelines() || !tool->has("log-actions-to") || step.passes().empty())
      return {};
    // The log is slow on a large function, and its start tells as much.
    constexpr Seconds glance{5};
    TempFolder folder;
    std::string log =
        runToEnd(
            tool->command(
                folder.add("step.mlir", trace.steps[step.before].ir->text), stage,
                printFlags(
                    {.generic = true, .localScope = true, .oneThread = true, .assumesVerified = true},
                    {tool->pipelineFlag(stage, step.passes()), "--log-actions-to=-", "-o", "/dev/null"})),
            stop, glance)
            .output;
    std::map<std::string_view, OpNames> triedOn;
    for (const Visit &visit : readActionLog(log).visits)
      for (std::string_view pattern : visit.patterns)
        if (!visit.isGreedy && !visit.op.empty())
          triedOn[pattern].insert(visit.opName());
    OpNames names;
    for (OpNames &ops : triedOn | std::views::values)
      if (ops.rbegin()->starts_with(ops.begin()->substr(0, ops.begin()->find('.') + 1)))
        names.merge(ops);
    return names;
  } catch (const UserError &) {
    return {};
  }

  Decline decline(const Trace &trace, const Step &step, OpId op, bool varies,
                  const std::stop_token &stop) const override try {
    return PassProbe(trace, step, op, stop).decline(varies);
  } catch (const UserError &) {
    return {};
  }

  /// Only the tool can read bytecode, and printing its weights is too slow to do at each recording.
  uint64_t weightsHash(const Trace &trace, const std::stop_token &stop) const override try {
    std::error_code gone;
    if (trace.weightsHash != 0 || trace.provenance != Provenance::Live ||
        std::filesystem::last_write_time(trace.recipe.inputPath(), gone) != trace.inputTime)
      return trace.weightsHash;
    const Stage &stage = trace.recipe.stages[0];
    ToolPtr tool = probeTool(stage, stop);
    TempFolder folder;
    std::string printed = folder.path() / "printed.mlir";
    return tool->runsPipelines() &&
                   runToEnd(tool->command(trace.recipe.inputPath(), stage, {"-o", printed}), stop, budget)
                       .status.succeeded()
               ? readInputFile({.input = printed}).hashOfWhatIsMissing(*trace.steps[0].ir)
               : 0;
  } catch (const UserError &) {
    return 0;
  }

  AliasNamesPtr aliasNames(const Trace &trace, const Step &step, const std::stop_token &stop) const override
      try {
    const Stage &stage = trace.recipe.stages[step.stage];
    return AliasNames::mayApplyTo(step.ir->text) && probeTool(stage, stop)->runsPipelines()
               ? AliasNames::in(reprint(step.ir->text, stage, {}, stop).value_or(""))
               : nullptr;
  } catch (const UserError &) {
    return nullptr;
  }

  std::optional<IrText> genericForm(const Trace &trace, const Step &step,
                                    const std::stop_token &stop) const override try {
    const Stage &stage = trace.recipe.stages[step.stage];
    return probeTool(stage, stop)->runsPipelines()
               ? print(stage, *step.ir, printFlags({.generic = true}), stop)
               : std::nullopt;
  } catch (const UserError &) {
    return std::nullopt;
  }
};

} // namespace

std::shared_ptr<const Replayer> toolReplayer() {
  return std::make_shared<const ToolReplayer>();
}

} // namespace lowerscope
