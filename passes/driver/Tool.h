// Learns what an opt tool can do from its own `--help`, and builds the commands that it is run with.
#pragma once

#include "core/docs/HelpText.h"
#include "core/trace/Pipeline.h"
#include "core/trace/Recipe.h"
#include "passes/driver/Process.h"
#include "passes/driver/Programs.h"

namespace lowerscope {

/// An opt-style driver, and what its `--help` says it can do.
struct Tool {
  using Names = HelpText::Names;

  std::string name; ///< As the user gave it.
  std::string path;
  std::string version;
  Names flags; ///< Without their dashes.
  Names passes, pipelines, dialects;
  Docs docs; ///< Of the passes and the pipelines.

  Names valueFlags, writingFlags; ///< As in HelpText.

  bool has(std::string_view flag) const { return flags.contains(flag); }

  /// The pipeline as this version needs it. Throws UserError.
  std::string spell(std::string_view pipeline) const;

  /// The stage's pipeline likewise, with these in place of its passes.
  std::string spell(const Stage &stage, const std::vector<PlannedPass> &others) const;
  std::string pipelineFlag(const Stage &stage, const std::vector<PlannedPass> &others) const {
    return "--pass-pipeline=" + spell(stage, others);
  }
  /// False for a compiler such as iree-compile, which has one pipeline of its own.
  bool runsPipelines() const { return !passes.empty() || has("pass-pipeline"); }

  /// The stage's flags, each joined to its value, without those that only observe the run.
  std::vector<std::string> usableFlags(const Stage &stage) const;
  /// The flags that are not passed on as the user gave them.
  std::vector<std::string> leftOut(const Stage &stage) const;

  /// The stage's passes as they were written, in its flags or its pipeline. Throws UserError.
  std::vector<PlannedPass> plan(const Stage &stage) const;
  /// The flags that ask for them.
  std::vector<std::string> pipelineFlags(const Stage &stage) const;
  std::vector<std::string> flagsBesidePasses(const Stage &stage) const;
  /// The stage's flags that are neither passes nor about printing, such as plugins.
  std::vector<std::string> otherFlags(const Stage &stage) const;

  /// The tool on a file with those other flags, and then `more`. What a flag would write goes to a temporary
  /// file.
  Command command(const std::string &input, const Stage &stage, const std::vector<std::string> &more) const;
  /// The same with the stage's passes and its flags for printing, as the user's shell would run it.
  Command plainCommand(const std::string &input, const Stage &stage) const;
};

using ToolPtr = std::shared_ptr<const Tool>;

/// Throws UserError for a tool that is missing or is no MLIR driver. Each binary is probed once.
ToolPtr probeTool(const Stage &stage, const std::stop_token &stop, std::optional<Seconds> limit = {});
/// Where the stage's program is, by a PATH in its command or else as `findProgram` has it. Empty if nowhere.
std::string findTool(const Stage &stage);
inline ToolPtr probeTool(const std::string &name, const std::stop_token &stop) {
  return probeTool(Stage{.tool = name}, stop);
}

} // namespace lowerscope
