#include "core/source/Skimmer.h"

#include <xxhash.h>

namespace lowerscope {

Skimmer::Skimmer() : hash(XXH3_createState(), XXH3_freeState) {}

void Skimmer::skip(std::string_view digits) {
  skipped += digits.size();
  folded.resize(digits.size());
  std::ranges::transform(digits, folded.begin(), [](char c) { return char(c | ' '); });
  XXH3_64bits_update(hash.get(), folded.data(), folded.size());
}

void Skimmer::feed(std::string_view block) {
  constexpr size_t longestKept = 8192, widestElement = 32;
  while (!block.empty()) {
    if (skipping) {
      size_t end = std::min(block.find('"'), block.size());
      skip(block.substr(0, end));
      block.remove_prefix(end);
      skipping = block.empty();
      if (!skipping)
        text += concat(XXH3_64bits_digest(hash.get()), ')');
      continue;
    }
    std::string_view piece = block.substr(0, longestKept);
    // A string is measured at its end too, so that where it lies in the file does not decide.
    bool isOpenHex = lastQuote != npos && std::string_view(text).substr(lastQuote).starts_with("\"0x");
    if (size_t quote = piece.find('"'); isOpenHex && quote != 0)
      piece = piece.substr(0, quote);
    block.remove_prefix(piece.size());
    text += piece;
    if (contains(piece, "\""))
      lastQuote = text.rfind('"');
    if (lastQuote == npos || text.size() - lastQuote <= longestKept ||
        !std::string_view(text).substr(lastQuote).starts_with("\"0x"))
      continue;
    std::string_view digits = std::string_view(text).substr(lastQuote + 3);
    maySkipSplat |=
        lastQuote > 0 && text[lastQuote - 1] == '<' && digits.starts_with(digits.substr(widestElement));
    XXH3_64bits_reset(hash.get());
    skip(digits);
    text.resize(lastQuote + 1);
    text += placeholder;
    lastQuote = npos;
    skipping = true;
  }
}

} // namespace lowerscope
