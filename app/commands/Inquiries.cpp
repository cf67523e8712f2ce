#include "app/commands/Inquiries.h"

#include "core/analysis/Selector.h"
#include "core/report/DocsReport.h"
#include "core/report/OverviewReport.h"
#include "core/report/PatternsReport.h"
#include "core/report/StoryReport.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/analysis/PassTimer.h"
#include "passes/analysis/PatternStepper.h"

namespace lowerscope {

std::string tellHistory(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  if (!options.line && options.op.empty() && options.sourceLine.empty())
    throw UserError("Say which op to follow, with --line, --op or --source-line.");
  std::string sourceLine = options.line && options.step.empty() ? concat(*options.line) : options.sourceLine;
  int step = options.step.empty() || !sourceLine.empty() ? 0 : analysis.trace().findStep(options.step);
  if (analysis.trace().steps[step].isMissing)
    throw UserError("The log has no dump of the input. Choose a later step with --step.");
  Story story = beginStory(analysis, step,
                           !sourceLine.empty() ? selectBySourceLine(analysis, sourceLine)
                           : options.line      ? std::vector{selectByLine(analysis, step, *options.line)}
                                               : selectByIdOrName(analysis, step, options.op),
                           stop);
  if (size_t values = valuesOf(*analysis.plainSnapshot(step), story.ops[0]).size();
      options.result > 0 && options.result >= values)
    throw UserError(
        concat("The op has ", counted(values, "value"), " to follow, so --result must be below that."));
  addTypes(story, analysis, options.result, stop);
  return options.json ? storyJson(analysis, story, stop)
                      : storyText(analysis, story,
                                  withFolderOf(analysis.trace().recipe.input,
                                               {options.sourceRoots.begin(), options.sourceRoots.end()}));
}

std::string tellMatches(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  std::vector<StepMatches> found = searchTrace(analysis, options.query, stop);
  return options.json ? searchJson(analysis, found) : searchText(analysis, found);
}

std::string tellSummary(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  return (options.json ? summaryJson : summaryText)(analysis, stop);
}

std::string tellChart(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  PassTimes times;
  if (options.time)
    timePasses(analysis.trace(), [&](int step, double seconds) { times[step] = seconds; }, stop);
  return options.json ? chartJson(analysis.trace(), times) : chartText(analysis.trace(), times);
}

std::string tellPatterns(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  if (options.step.empty() && trace.failedStep() == none)
    throw UserError("No step failed. Say which pass to look inside with --step.");
  int step = trace.findStep(options.step.empty() ? "failed" : options.step),
      before = std::max(trace.steps[step].before, 0);
  OpId only = options.line         ? selectByLine(analysis, before, *options.line)
              : options.op.empty() ? none
                                   : selectByIdOrName(analysis, before, options.op)[0];
  PassInside inside = lookInside(analysis, step, {only, Seconds(options.timeLimit)}, stop);
  Definitions definitions({options.sourceRoots.begin(), options.sourceRoots.end()}, stop);
  return (options.json ? patternsJson : patternsText)(analysis, inside, definitions);
}

} // namespace lowerscope
