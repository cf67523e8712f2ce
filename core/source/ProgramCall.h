// Sorts the words of one program in a command by what they mean to an MLIR tool.
#pragma once

#include "core/source/ShellWords.h"
#include "core/trace/Recipe.h"

namespace lowerscope {

/// One program of a command, with its words sorted by what they mean to an MLIR tool.
struct ProgramCall {
  Stage stage;
  std::string input, output; ///< Empty for the pipe.
  std::string splitMarker;
  bool isProgram = false; ///< A script or a driver, whose words are all left as they are.
  std::vector<std::string> leftOut, responseFiles;

  /// Without its folder.
  std::string name() const;
};

/// Looks through launchers such as `env`, `timeout` and `not`, and reads response files. Throws UserError.
ProgramCall readCall(const ShellStage &shell);

/// Whether the program only edits text, as `sed` does.
bool filtersText(std::string_view name);
/// Whether the program only looks at or uses a tool's result. Filters count.
bool consumesResult(std::string_view name);
/// By its name alone, such as `mlir-opt-22` or `iree-compile`.
bool isNamedLikeTool(std::string_view name);

/// Whether the program may change a file that it is given. Tools and checkers only read theirs.
bool mayEditFiles(std::string_view name);

} // namespace lowerscope
