// Splits a command as a POSIX shell would. No shell is ever started.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

/// What stands between two pipes.
struct ShellStage {
  std::vector<std::string> words; ///< Never empty.
  std::string input;              ///< After `<`.
  std::string output;             ///< After `>`.
  std::string errors;             ///< After `2>`.
};
using ShellPipe = std::vector<ShellStage>;

/// The pipes between `&&`, split as a POSIX shell would. Throws UserError for anything else that a shell
/// would expand or run, and for an empty command.
std::vector<ShellPipe> splitShellWords(std::string_view command);

/// The words of a response file, by the rules of LLVM's tools.
std::vector<std::string> splitResponseFile(std::string_view text);

} // namespace lowerscope
