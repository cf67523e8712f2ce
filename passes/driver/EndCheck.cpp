#include "passes/driver/EndCheck.h"

#include "core/edit/Weights.h"
#include "core/ir/SameIr.h"
#include "core/source/ToolFlags.h"
#include "core/support/Text.h"
#include "core/trace/Pipeline.h"
#include "core/trace/Wording.h"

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
  if (result->empty()) {
    trace.endingDetail = "it exited with 0, but wrote no result to the file that -o named.";
    return Ending::Mismatch;
  }
  LocationPool locations;
  IrTextPtr last = trace.steps.size() > firstStep ? trace.steps.back().ir : base;
  auto printed = std::make_shared<const IrText>(normalizePrinted(*result, locations));
  // A tool prints IR that does not verify in generic form, so its lines cannot be held against the step's.
  if (printed->text.starts_with('"') && !base->text.starts_with('"')) {
    trace.notices.push_back({FindingKind::InvalidResult, "The tool's result does not verify.",
                             "No verifier ran after the passes. Run them without --verify-each=false to see "
                             "which one broke the IR."});
    trace.endingDetail = "its result does not verify, so it cannot be compared with the last step.";
    return Ending::Mismatch;
  }
  std::optional<int> line = firstDifference(last, printed);
  if (!line)
    return Ending::Finished;
  trace.endingDetail = concat("on line ", *line, " the last step has ", quoteLine(*last, *line),
                              ", and the tool's result has ", quoteLine(*printed, *line), '.');
  return Ending::Mismatch;
}

bool isRewrapped(const Tool &tool, const Stage &stage) {
  return !stage.pipeline.empty() && !hasFlag(stage, "no-implicit-module") &&
         wrapperOf(stage.pipeline) != wrapperOf(tool.spell(stage.pipeline));
}

std::optional<std::string> failureAsTyped(const Tool &tool, const Stage &stage, const std::string &input,
                                          const std::stop_token &stop) {
  std::vector<std::string> flags = tool.pipelineFlags(stage);

  if (isRewrapped(tool, stage) && !passesOf(stage).empty())
    flags.back() = "--pass-pipeline=" + stage.pipeline;
  for (const std::string &flag : tool.usableFlags(stage))
    if (shapesOutput(flag) && contains(flagName(flag), "bytecode"))
      flags.push_back(flag);
  for (const std::string &flag : stage.flags)
    if (flagName(flag) == "verify-diagnostics" ||
        ((shapesOutput(flag) || observesRun(flag)) && !tool.has(flagName(flag))))
      flags.push_back(flag);
  if (flags == tool.pipelineFlags(stage))
    return std::nullopt;

  flags.insert(flags.end(), {"-o", "/dev/null"});
  ProcessResult result = runToEnd(tool.command(input, stage, flags), stop);
  if (result.status.succeeded())
    return std::nullopt;
  std::string_view said = trim(result.errors), first = wording::afterErrorMark(takeLine(said));
  return concat("with the parts of the command that were left out, ", tool.name, " ends with ",
                result.status.text(), ": ", shorten(first, 300));
}

} // namespace lowerscope
