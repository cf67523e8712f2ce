// Writes the man page and the shells' completions from the declared flags, so that they cannot drift apart.
#pragma once

#include <string>
#include <vector>

namespace lowerscope {

struct FlagHelp {
  std::vector<std::string> names; ///< With their dashes. None for an argument that is given by its place.
  std::string value;              ///< What it takes, or empty.
  std::string summary;
  std::vector<std::string> choices;
};

struct CommandHelp {
  std::string name, summary, footer;
  std::vector<FlagHelp> flags;
};

/// `kind` is man, bash or zsh. The first command is the program itself.
std::string shellFile(const std::string &kind, const std::vector<CommandHelp> &commands);

} // namespace lowerscope
