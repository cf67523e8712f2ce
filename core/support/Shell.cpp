#include "core/support/Shell.h"

#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {

static bool isPlain(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](char c) {
    return isLetter(c) || isDigit(c) || contains("-+=.,/:@%", {&c, 1});
  });
}

std::string shellQuote(std::string_view word) {
  if (isPlain(word))
    return std::string(word);
  // --flag='value' reads better than '--flag=value'.
  size_t equals = word.starts_with('-') ? word.find('=') : npos;
  size_t plain = equals != npos && isPlain(word.substr(0, equals)) ? equals + 1 : 0;
  return concat(word.substr(0, plain), '\'', replaceAll(word.substr(plain), "'", "'\\''"), '\'');
}

std::string shellCommand(const std::vector<std::string> &words) {
  std::vector<std::string> quoted;
  quoted.reserve(words.size());
  for (const std::string &word : words)
    quoted.push_back(shellQuote(word));
  return join(quoted, " ");
}

} // namespace lowerscope
