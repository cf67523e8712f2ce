#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lowerscope {

/// A word as a POSIX shell must be given it. Lowerscope itself runs no shell.
std::string shellQuote(std::string_view word);

std::string shellCommand(const std::vector<std::string> &words);

} // namespace lowerscope
