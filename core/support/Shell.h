// Quotes the commands that Lowerscope prints, so that a shell reads each word back as it was.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

/// A word as a POSIX shell must be given it. Lowerscope itself runs no shell.
std::string shellQuote(std::string_view word);

std::string shellCommand(const std::vector<std::string> &words);

} // namespace lowerscope
