#include "passes/driver/PlainRun.h"

#include "core/support/Files.h"
#include "core/support/Text.h"
#include "passes/driver/Tool.h"

namespace lowerscope {

std::vector<Stage> spelled(std::vector<Stage> stages, const std::stop_token &stop) {
  for (Stage &stage : stages) {
    std::vector<std::string> flags = probeTool(stage.tool, stop)->pipelineFlags(stage);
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
    std::string file = folder.add("input.mlir", &stage == stages.data() ? ir : result.output);
    Command command{probeTool(stage.tool, stop)->path, {file}};
    command.arguments.insert(command.arguments.end(), stage.flags.begin(), stage.flags.end());
    if (!stage.pipeline.empty())
      command.arguments.push_back("--pass-pipeline=" + stage.pipeline);
    result = runToEnd(command, stop, limit);
    result.errors = replaceAll(result.errors, file, &stage == stages.data() ? "input.mlir" : standardInput);
    if (!result.status.succeeded())
      break;
  }
  return result;
}

std::optional<std::string> reprint(std::string_view ir, const Stage &stage,
                                   const std::vector<std::string> &flags, const std::stop_token &stop) {
  TempFolder folder;
  ProcessResult result =
      runToEnd(probeTool(stage.tool, stop)->command(folder.add("input.mlir", ir), stage, flags), stop);
  return result.status.succeeded() ? std::optional(std::move(result.output)) : std::nullopt;
}

} // namespace lowerscope
