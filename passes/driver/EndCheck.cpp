#include "passes/driver/EndCheck.h"

#include "core/edit/Weights.h"
#include "core/ir/SameIr.h"
#include "core/support/Text.h"

namespace lowerscope {

static std::string quoteLine(const IrText &ir, int number) {
  std::vector<std::string_view> lines = splitLines(ir.text);
  return number > lines.size() ? "nothing"
                               : concat('\'', shorten(elideWeights(trim(lines[number - 1])), 160), '\'');
}

Ending checkEnd(Trace &trace, size_t firstStep, const IrTextPtr &base,
                const std::optional<std::string> &result) {
  for (const Step &step : trace.steps | std::views::drop(firstStep)) {
    if (step.status == StepStatus::Done || (step.status == StepStatus::Failed && step.parent != none))
      continue;
    trace.endingDetail =
        concat("it exited with 0, though its dumps show that ", step.pass, " did not end well.");
    return Ending::Mismatch;
  }
  if (!result)
    return Ending::Finished;
  LocationPool locations;
  IrTextPtr last = trace.steps.size() > firstStep ? trace.steps.back().ir : base;
  auto printed = std::make_shared<const IrText>(normalizePrinted(*result, locations));
  // A tool prints IR that does not verify in generic form, so its lines cannot be held against the step's.
  if (printed->text.starts_with('"') && !base->text.starts_with('"')) {
    trace.notices.push_back({"invalid-result", "The tool's result does not verify.",
                             "No verifier ran after the passes. Run them without --verify-each=false to see "
                             "which one broke the IR."});
    return Ending::Finished;
  }
  std::optional<int> line = firstDifference(last, printed);
  if (!line)
    return Ending::Finished;
  trace.endingDetail = concat("on line ", *line, " the last step has ", quoteLine(*last, *line),
                              ", and the tool's result has ", quoteLine(*printed, *line), '.');
  return Ending::Mismatch;
}

} // namespace lowerscope
