#include "passes/analysis/ToolReplayer.h"

#include "core/support/Error.h"
#include "passes/driver/StageRecorder.h"

namespace lowerscope {
namespace {

/// The pass ended once. If it does not end again in this time, its links are inferred instead.
constexpr Seconds budget{300};

std::optional<IrText> print(const Stage &stage, const IrText &input, const std::string &request,
                            const std::stop_token &stop) {
  TempFolder folder;
  Command command = probeTool(stage.tool, stop)
                        ->command(folder.add("step.mlir", input.text), stage,
                                  {request, "--mlir-print-debuginfo", "--mlir-print-local-scope",
                                   "--mlir-disable-threading"});
  ProcessResult result = runToEnd(command, stop, budget);
  if (!result.status.succeeded())
    return std::nullopt;
  LocationPool locations;
  return normalizePrinted(result.output, locations);
}

/// A pass that fails prints no result, so it is recorded like any pipeline.
std::optional<Replay> replayFailure(const Stage &stage, const IrText &before, const std::stop_token &stop) {
  TempFolder folder;
  Trace again{.steps = {Step{.ir = verbatim("")}}};
  StageRecorder(probeTool(stage.tool, stop), {folder.add("step.mlir", before.text)}, stage)
      .record(again, 0, verbatim(before.text), {.passTimeout = budget}, stop);
  throwIfStopped(stop);
  if (again.failedStep() == none)
    return std::nullopt;
  return Replay{*again.steps.back().ir, std::move(again.diagnostics)};
}

class ToolReplayer : public Replayer {
public:
  std::optional<Replay> replay(const Trace &trace, const Step &step,
                               const std::stop_token &stop) const override try {
    Stage stage = trace.recipe.stages[step.stage];
    ToolPtr tool = probeTool(stage.tool, stop);
    if (!tool->runsPipelines() || step.isInput())
      return std::nullopt;
    stage = {stage.tool, singlePassPipeline(step.pass, step.options, step.anchors), tool->otherFlags(stage)};
    const IrText &before = *trace.steps[step.before].ir;
    if (step.status != StepStatus::Done)
      return step.status == StepStatus::Failed ? replayFailure(stage, before, stop) : std::nullopt;
    std::optional<IrText> after =
        print(stage, before, "--pass-pipeline=" + tool->spell(stage.pipeline), stop);
    return after ? std::optional(Replay{std::move(*after)}) : std::nullopt;
  } catch (const UserError &) { // The pass has no name to ask for it by, or the tool is gone.
    return std::nullopt;
  }

  std::optional<IrText> genericForm(const Trace &trace, const Step &step,
                                    const std::stop_token &stop) const override try {
    const Stage &stage = trace.recipe.stages[step.stage];
    return probeTool(stage.tool, stop)->runsPipelines()
               ? print(stage, *step.ir, "--mlir-print-op-generic", stop)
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
