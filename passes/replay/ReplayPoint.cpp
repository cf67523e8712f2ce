#include "passes/replay/ReplayPoint.h"

#include "core/ir/Metadata.h"
#include "core/source/CommandLine.h"
#include "core/source/InputFile.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "passes/driver/PlainRun.h"
#include "passes/driver/Tool.h"
#include "passes/replay/Rerunnable.h"

namespace lowerscope {
namespace {

/// Nothing where a tool cannot run single passes.
std::optional<ReplayPoint> replayPointBefore(const Trace &trace, int first, int last,
                                             const std::stop_token &stop) {
  ReplayPoint start{first == 0 ? 0 : trace.steps[first].before};
  std::vector<int> route = last == 0 ? std::vector{0} : trace.route(start.step, last);
  if (route.empty() || trace.steps[start.step].isMissing)
    return std::nullopt;
  int current = none;
  for (int number : route) {
    const Step &step = trace.steps[number];
    const Stage &stage = trace.recipe.stages[step.stage];
    ToolPtr tool = probeTool(stage, stop);
    if (!tool->runsPipelines())
      return std::nullopt;
    // How a stage prints matters only to the next.
    if (std::exchange(current, step.stage) != step.stage)
      start.stages.push_back({withPasses(stage.with(stage.pipeline, step.stage == trace.steps[last].stage
                                                                        ? tool->otherFlags(stage)
                                                                        : tool->flagsBesidePasses(stage)),
                                         {})});
    if (!step.isInput())
      std::ranges::move(step.passes(), std::back_inserter(start.stages.back().passes));
  }
  return start;
}

} // namespace

std::vector<ReplayPoint> replayPointsFor(const Trace &trace, int first, int last,
                                         const std::stop_token &stop) {
  std::vector<ReplayPoint> starts;
  // A child step may not do alone what it did under the pass that ran it.
  for (std::pair range(first, last), tried(none, none); range != tried;) {
    if (std::optional<ReplayPoint> start = replayPointBefore(trace, range.first, range.second, stop))
      starts.push_back(std::move(*start));
    tried = range;
    for (int *step : {&range.first, &range.second})
      *step = trace.steps[*step].parent == none ? *step : trace.steps[*step].parent;
  }
  if (std::optional<ReplayPoint> whole = wholeRun(trace, stop))
    starts.push_back(std::move(*whole));
  return starts;
}

std::optional<ReplayPoint> wholeRun(const Trace &trace, const std::stop_token &stop) {
  if (!trace.source)
    return std::nullopt;
  ReplayPoint start{.isWholeInput = true};
  for (const Stage &stage : trace.recipe.stages) {
    ToolPtr tool = probeTool(stage, stop);
    // Passes that were given as flags nest themselves, so they stay flags.
    start.stages.push_back(
        {withPasses(stage.with(stage.pipeline, tool->usableFlags(stage)), {}), passesOf(stage)});
    if (tool->pipelineFlags(stage) != tool->pipelineFlags(stagesOf(start.stages).back()))
      start.stages.back() = {stage.with(stage.pipeline, tool->usableFlags(stage))};
    if (&stage == &trace.recipe.stages.back())
      std::erase_if(start.stages.back().stage.flags, shapesOutput);
  }
  return start;
}

std::string textOf(const Trace &trace, const ReplayPoint &start) {
  return (start.isWholeInput ? trace.source : trace.steps[start.step].ir)->text;
}

std::optional<std::string> textWithWeights(const Trace &trace, const ReplayPoint &start) {
  std::string text = textOf(trace, start);
  if (!trace.source || !contains(text, "dense_resource"))
    return std::nullopt;
  Recipe recipe = trace.provenance == Provenance::Live ? trace.recipe : recipeToRerun(trace);
  InputFile file = readInputFile(recipe);
  TempFolder folder;
  copyInput(recipe, file, folder.path() / "input");
  std::string input = readFile(folder.path() / "input");
  if (!file.source) // Bytecode cannot take a comment.
    input = reprint(input, recipe.stages[0], {}, {}).value_or("");
  if (start.isWholeInput)
    return input;
  std::vector<std::string_view> resources = findMetadata(input);
  return resources.empty() ? std::nullopt : std::optional(concat(text, '\n', join(resources, "\n"), '\n'));
}

} // namespace lowerscope
