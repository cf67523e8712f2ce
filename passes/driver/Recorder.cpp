#include "passes/driver/Recorder.h"

#include "core/support/Error.h"
#include "core/support/Text.h"
#include "core/trace/InputFile.h"
#include "passes/driver/Refusal.h"

namespace lowerscope {
namespace {

/// The tool was given a copy of the input, which the user should not hear of.
void renameFile(Trace &trace, const std::string &copy) {
  trace.output = replaceAll(trace.output, copy, trace.recipe.input);
  for (Diagnostic &diagnostic : trace.diagnostics) {
    diagnostic.text = replaceAll(diagnostic.text, copy, trace.recipe.input);
    if (diagnostic.where.file == copy && diagnostic.step <= 0)
      diagnostic.where.file = trace.recipe.input;
  }
}

void refuseInput(Trace &trace, const Tool &tool, const ProcessResult &parsed, const std::stop_token &stop) {
  trace.output = stripLocations(parsed.errors);
  trace.diagnostics = diagnosticsIn(trace.output);
  if (trace.diagnostics.empty() && parsed.status.signal == 0)
    throw UserError(explainRefusal(tool, trace.output, stop));
  for (Diagnostic &diagnostic : trace.diagnostics)
    diagnostic.step = 0;
  trace.steps.push_back(inputStep(trace.source));
  trace.steps[0].status = StepStatus::Failed;
  trace.ending = parsed.status.signal == 0 ? Ending::BadInput : Ending::Crashed;
  trace.endingDetail = parsed.status.text();
}

} // namespace

Trace record(const Recipe &recipe, const RecordOptions &options, const std::stop_token &stop) {
  const Stage &stage = recipe.stages.at(0);
  InputFile file = readInputFile(recipe.input);
  Trace trace{.recipe = recipe, .source = file.source, .notRun = listPasses(stage.pipeline)};
  ToolPtr tool = probeTool(stage.tool, stop);
  trace.toolVersions.push_back(tool->version);

  TempFolder folder;
  std::string input =
      file.hasByteOrderMark ? folder.add("input.mlir", readFile(recipe.input).substr(3)) : recipe.input;
  std::optional<StageRecorder> recorder;
  if (!trace.notRun.empty())
    recorder.emplace(tool, input, stage, !contains(file.source->text, "loc("));

  ProcessResult parsed =
      runToEnd(tool->command(input, stage, {"--mlir-print-local-scope", "--mlir-print-debuginfo"}), stop);
  if (parsed.status.succeeded()) {
    LocationPool locations;
    IrTextPtr base = std::make_shared<const IrText>(normalizePrinted(parsed.output, locations));
    trace.steps.push_back(inputStep(base));
    if (options.onProgress)
      options.onProgress(trace, {});
    trace.ending = recorder ? recorder->record(trace, 0, base, options, stop) : Ending::Finished;
  } else {
    refuseInput(trace, *tool, parsed, stop);
  }
  renameFile(trace, input.starts_with('-') ? "./" + input : input);
  return trace;
}

} // namespace lowerscope
