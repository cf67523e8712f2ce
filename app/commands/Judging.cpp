#include "app/commands/Judging.h"

#include "app/commands/Progress.h"
#include "app/commands/Source.h"
#include "core/report/ComparisonReport.h"
#include "core/source/SourceKind.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/execute/Execute.h"

namespace lowerscope {

Report reportFor(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  ExecutionRequest request = options.execution;
  request.limits.mayCallAnything = options.trust;
  Report report = examine(analysis, stop);
  if (options.command != "execute" && !options.execute && request.entry.empty() && request.inputs.empty() &&
      request.expected.empty() && request.shapes.empty())
    return report;
  ProgressLine progress;
  return execute(
      analysis, std::move(report), request,
      [&](int, const StepResult &, int done, int total) {
        progress.show(concat("ran ", done, " of ", counted(total, "step")));
      },
      stop);
}

std::string compareSources(const Options &options, const std::stop_token &stop) {
  const Options::Other &other = options.other;
  if (options.sources.size() < 2 && other.tool.empty() && !other.pipeline && !other.commandLine)
    throw UserError("Give two recordings or inputs; or one input, and how B differs from A: --tool-b, "
                    "--pipeline-b or --command-b.");
  Options a = options, b = options;
  a.sources.resize(std::min<size_t>(options.sources.size(), 1));
  if (options.sources.size() == 2)
    b.sources = {options.sources[1]};
  if (other.commandLine)
    b = {.command = options.command,
         .sources = b.sources,
         .commandLine = other.commandLine,
         .passTimeout = options.passTimeout,
         .trust = options.trust};
  if (other.pipeline)
    std::tie(b.pipeline, b.preset) = std::pair(other.pipeline, "");
  if (!other.tool.empty())
    b.tool = other.tool;
  // A recording brings its own passes, so a run can be compared with a log or a saved trace.
  for (Options *side : {&a, &b})
    if (!side->sources.empty() && side->sources[0] != "-" &&
        kindOfSource({side->sources[0]}) != SourceKind::Input)
      std::tie(side->pipeline, side->preset) = std::pair(std::nullopt, "");
  Analysis first = loadSource(a, stop);
  Comparison runs = compareRuns(std::move(first), loadSource(b, stop), stop);
  return options.json ? comparisonJson(runs, stop) : comparisonText(runs, stop);
}

} // namespace lowerscope
