#include "core/export/Paths.h"

#include "core/support/Text.h"

#include <filesystem>

namespace lowerscope {

static bool startsPath(std::string_view text, size_t at) {
  if (at > 0 && !contains(" \t\n\"'`=(:,{[<", text.substr(at - 1, 1)))
    return false;
  size_t second = text.find_first_of("/ \n\"", at + 1);
  if (second == npos || text[second] != '/' || second == at + 1)
    return false;
  std::string_view top = text.substr(at, second - at);
  std::error_code unreadable;
  // A saved trace may come from another machine.
  return isOneOf(top, {"/home", "/Users"}) || std::filesystem::is_directory(top, unreadable);
}

std::string withoutPaths(std::string_view text) {
  std::string out;
  size_t copied = 0;
  for (size_t at = 0; (at = text.find('/', at)) != npos; ++at) {
    if (!startsPath(text, at))
      continue;
    // A folder's name may have spaces, where the path is quoted or the folder can be seen to exist.
    bool isQuoted = at > 0 && (text[at - 1] == '"' || text[at - 1] == '\'');
    size_t end = text.find_first_of(isQuoted ? concat(text[at - 1], '\n') : " \t\n\"'`),:}]>", at);
    size_t slash = text.rfind('/', std::min(end, text.size()) - 1), lineEnd = text.find('\n', at);
    std::error_code unreadable;
    for (size_t next = slash; (next = text.find('/', next + 1)) < lineEnd &&
                              std::filesystem::is_directory(text.substr(at, next - at), unreadable);)
      slash = next;
    out += text.substr(copied, at - copied);
    copied = slash + 1;
    at = slash;
  }
  return out.append(text.substr(copied));
}

} // namespace lowerscope
