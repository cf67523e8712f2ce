#include "app/commands/Reduce.h"

#include "app/commands/Judging.h"
#include "app/commands/Progress.h"
#include "app/commands/Source.h"
#include "core/store/SavedTrace.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/analysis/ToolReplayer.h"
#include "passes/driver/Recorder.h"
#include "passes/export/Exports.h"
#include "passes/export/Reproduce.h"

#include <iostream>

namespace lowerscope {

const Finding *chosenFinding(const Options &options, const Report &report) {
  if (options.finding > std::max<int>(report.findings.size(), 1))
    throw UserError(
        concat("There is no finding ", options.finding, ": the run has ", report.findings.size(), '.'));
  return report.findings.empty() ? nullptr : &report.findings[options.finding - 1];
}

ReducedCase reduceAsAsked(const Options &options, const Analysis &analysis, const Report &report,
                          const std::stop_token &stop) {
  ProgressLine line;
  std::string last;
  auto onProgress = [&](const ReductionProgress &progress) {
    std::string size = concat(counted(progress.ops, "op"), ", ", counted(progress.passes, "pass", "passes"));
    if (line.isShown())
      line.show(concat(size, "; attempt ", progress.attempts, ": ", progress.reduction));
    else if (std::exchange(last, size) != size)
      std::cerr << size << '\n';
  };

  return reduceFinding(analysis, report, chosenFinding(options, report),
                       {passTimeoutFrom(options), options.test, onProgress}, stop);
}

Analysis recordReduced(const Options &options, const ReducedCase &reduced, const std::string &name,
                       const std::stop_token &stop) {
  return {std::make_shared<const Trace>(
              record(recipeOf(reduced, name), {passTimeoutFor(reduced, passTimeoutFrom(options))}, stop)),
          toolReplayer()};
}

std::string reduceSource(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  requireNotTheInput(analysis.trace(), options.output);
  // Minutes of work must not end at a typing mistake.
  if (std::filesystem::path folder = std::filesystem::absolute(options.output).parent_path();
      !std::filesystem::is_directory(folder))
    throw UserError(
        concat("Cannot write '", options.output, "': there is no folder '", folder.string(), "'."));
  throwIfStopped(stop);
  ReducedCase reduced = reduceAsAsked(options, analysis, reportFor(options, analysis, stop), stop);
  std::string name = std::filesystem::path(options.output).filename();
  writeExport(analysis.trace(), options.output, reproducerText(reduced.reproducer, name));
  if (!options.save.empty() && !stop.stop_requested()) {
    requireNotTheInput(analysis.trace(), options.save);
    saveTrace(recordReduced(options, reduced, name, stop), options.save, stop);
  }
  return options.json ? reductionJson(analysis, reduced, options.output)
                      : reductionText(analysis, reduced, options.output);
}

} // namespace lowerscope
