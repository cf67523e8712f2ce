#include "passes/overview/PassTimer.h"

#include "core/source/PrintOptions.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"
#include "passes/driver/Tool.h"
#include "passes/replay/Rerunnable.h"

#include <charconv>

namespace lowerscope {
namespace {

/// The total of a timing report, less what is not the pass's.
std::optional<double> passSeconds(std::string_view report) {
  std::optional<double> total;
  double besides = 0;
  for (std::string_view line : splitLines(report)) {
    line = trim(line);
    size_t share = line.rfind("%)");
    double seconds = 0;
    if (share == npos || std::from_chars(line.begin(), line.end(), seconds).ec != std::errc())
      continue;
    std::string_view name = trim(line.substr(share + 2));
    if (name == "Total")
      total = seconds;
    besides += wording::isOverheadRow(name) ? seconds : 0;
  }
  return total ? std::optional(std::max(0.0, *total - besides)) : std::nullopt;
}

} // namespace

void timePasses(const Trace &trace, const std::function<void(int, double)> &take,
                const std::stop_token &stop) {
  requireRerunnable(trace, 0, "Timing a pass runs it again");
  TempFolder folder;
  for (const Step &step : trace.steps) {
    if (step.isInput() || step.status != StepStatus::Done || trace.steps[step.before].isMissing)
      continue;
    const Stage &stage = trace.recipe.stages[step.stage];
    ToolPtr tool = probeTool(stage, stop);

    if (!tool->runsPipelines() || step.passes().empty())
      continue;
    ProcessResult result =
        runToEnd(tool->command(folder.add("step.mlir", trace.steps[step.before].ir->text), stage,
                               printFlags({.generic = true, .oneThread = true},
                                          {tool->pipelineFlag(stage, step.passes()), "--mlir-timing",
                                           "--verify-each=false", "-o", "/dev/null"})),
                 stop);
    if (std::optional<double> seconds = passSeconds(result.errors); seconds && result.status.succeeded())
      take(step.number, *seconds);
  }
}

} // namespace lowerscope
