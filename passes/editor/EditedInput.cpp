#include "passes/editor/EditedInput.h"

#include "core/reduce/Candidate.h"
#include "core/source/InputFile.h"
#include "core/source/ToolFlags.h"
#include "core/support/Error.h"
#include "core/trace/DumpLog.h"
#include "passes/driver/Tool.h"
#include "passes/replay/Rerunnable.h"

namespace lowerscope {

std::vector<Diagnostic> checkEditedText(std::string_view text, const Recipe &recipe,
                                        const std::stop_token &stop) {
  ToolPtr tool = probeTool(recipe.stages[0], stop);
  if (!tool->runsPipelines())
    return {};
  Recipe edited = withText(recipe, text);
  std::string copy = edited.spool->path() / "checked.mlir";
  copyInput(edited, readInputFile(edited), copy);
  std::vector<Diagnostic> found =
      diagnosticsIn(runToEnd(tool->command(copy, recipe.stages[0], {"-o", "/dev/null"}), stop).errors);
  for (Diagnostic &diagnostic : found)
    if (diagnostic.where.file != copy) // The op has a location of its own, in a model's source.
      diagnostic.where = {};
  return found;
}

std::vector<Stage> stagesAfter(const Trace &trace, int step, const std::stop_token &stop) {
  requireRerunnable(trace, 0, "To go on from a step is to run the compiler");
  std::vector<PlannedStage> stages;
  stages.reserve(trace.recipe.stages.size());
  for (const Stage &stage : trace.recipe.stages)
    stages.push_back(
        {withPasses(stage.with(stage.pipeline, probeTool(stage, stop)->flagsBesidePasses(stage)), {})});
  for (const Step &later : trace.steps | std::views::drop(step + 1))
    if (later.parent == none && !later.isInput())
      std::ranges::move(later.passes(), std::back_inserter(stages[later.stage].passes));
  for (const PlannedPass &pass : trace.notRun)
    stages[pass.stage].passes.push_back(pass);
  int first = trace.steps[step].stage;
  first += stages[first].passes.empty() && first + 1 < stages.size();
  for (int stage = first; stage < stages.size(); ++stage)
    if (ToolPtr tool = probeTool(stages[stage].stage, stop);
        !tool->runsPipelines() && stage == trace.steps[step].stage)
      throw UserError(tool->name + " runs its own pipeline, and cannot start in the middle of it.");
  stages.erase(stages.begin(), stages.begin() + first);
  return stagesOf(stages);
}

} // namespace lowerscope
