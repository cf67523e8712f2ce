#include "core/ir/Metadata.h"

#include "core/ir/Scan.h"
#include "core/support/Text.h"

namespace lowerscope {

std::vector<std::string_view> findMetadata(std::string_view text) {
  std::vector<std::string_view> blocks;
  for (size_t at = 0, open; (open = text.find("{-#", at)) != npos;) {
    if (size_t line = text.substr(at, open - at).rfind('\n'); line != npos)
      at += line;
    while (at < open)
      at = text[at] == '"'                     ? skipString(text, at)
           : text.substr(at).starts_with("//") ? text.find('\n', at)
                                               : at + 1;
    if (at > open) // It is in a string or a comment.
      continue;
    size_t close = text.find("#-}", open);
    at = close == npos ? text.size() : close + 3;
    blocks.push_back(text.substr(open, at - open));
  }
  return blocks;
}

} // namespace lowerscope
