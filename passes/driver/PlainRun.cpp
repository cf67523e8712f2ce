#include "passes/driver/PlainRun.h"

#include "core/compilers/Compilers.h"
#include "core/source/CommandLine.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "passes/driver/Tool.h"

namespace lowerscope {

std::vector<Stage> spelled(std::vector<Stage> stages, const std::stop_token &stop) {
  for (Stage &stage : stages) {
    ToolPtr tool = probeTool(stage, stop);
    std::vector<std::string> flags = tool->pipelineFlags(stage);
    stage.flags = tool->usableFlags(stage);
    std::string_view last = flags.empty() ? std::string_view() : flags.back();
    stage.pipeline = consume(last, "--pass-pipeline=") ? last : "";
  }
  return stages;
}

ProcessResult runPlainly(std::string_view ir, const std::vector<Stage> &stages, std::optional<Seconds> limit,
                         const std::stop_token &stop) {
  TempFolder folder;
  ProcessResult result;
  for (const Stage &stage : stages) {
    std::string file =
        folder.add("input.mlir", &stage == stages.data() ? ir : result.chatter + result.output);
    result = runForResult(probeTool(stage, stop)->plainCommand(file, stage), stop, limit);
    result.errors = replaceAll(result.errors, file, &stage == stages.data() ? "input.mlir" : standardInput);
    if (!result.status.succeeded())
      break;
  }
  return result;
}

Stage readerFor(const Stage &stage, const std::stop_token &stop) {
  ToolPtr tool = probeTool(stage, stop);
  if (tool->runsPipelines())
    return stage.with("", tool->otherFlags(stage));
  const CompilerInfo *compiler = compilerOfDriver(stage.tool);
  if (!compiler)
    throw UserError(concat(
        stage.tool, " cannot print IR without compiling it, and no compiler file names its opt tool."));
  Stage reader = stage.with("", compiler->readerFlags);
  reader.tool = findProgram(std::filesystem::path(tool->path).replace_filename(compiler->tools[0]));
  if (reader.tool.empty())
    reader.tool = findProgram(compiler->tools[0]);
  if (reader.tool.empty())
    throw UserError(concat("This needs ", compiler->tools[0],
                           " to read the IR, and that is neither on PATH nor beside ", stage.tool, '.'));
  return reader;
}

std::optional<std::string> reprint(std::string_view ir, const Stage &stage,
                                   const std::vector<std::string> &flags, const std::stop_token &stop) {
  TempFolder folder;
  Stage reader = readerFor(stage, stop);
  ProcessResult result =
      runForResult(probeTool(reader, stop)->command(folder.add("input.mlir", ir), reader, flags), stop);
  return result.status.succeeded() ? std::optional(std::move(result.output)) : std::nullopt;
}

} // namespace lowerscope
