#include "app/commands/Reduce.h"

#include "app/commands/Judging.h"
#include "app/commands/Progress.h"
#include "app/commands/Source.h"

#include "app/commands/Outputs.h"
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

int reduceSource(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  throwIfStopped(stop);
  ReducedCase reduced = reduceAsAsked(options, analysis, reportFor(options, analysis, stop), stop);
  std::string name = outputName(options);
  writeExport(analysis.trace(), options.output, reproducerText(reduced.reproducer, name));
  if (!options.save.empty() && !stop.stop_requested())
    saveAsAsked(options, recordReduced(options, reduced, name, stop), stop);
  std::cout << (options.json ? reductionJson(analysis, reduced, options.output)
                             : reductionText(analysis, reduced, options.output));
  return reduced.reproducer.verified ? 0 : 1;
}

} // namespace lowerscope
