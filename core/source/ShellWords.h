#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

/// What stands between two pipes.
struct ShellStage {
  std::vector<std::string> words; ///< Never empty.
  std::string input;              ///< After `<`.
};

/// Splits as a POSIX shell would, and drops output redirections. Throws UserError for anything that
/// a shell would expand or run on top of one pipeline, and for an empty command.
std::vector<ShellStage> splitShellWords(std::string_view command);

} // namespace lowerscope
