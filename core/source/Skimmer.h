// Reads a large file in blocks, and keeps only a hash of each huge constant.
#pragma once

#include "core/support/Text.h"

#include <memory>

struct XXH3_state_s;

namespace lowerscope {

/// Gathers a file's text block by block. Of a long hexadecimal string it keeps only a hash.
class Skimmer {
public:
  /// How such a string then starts, after its quote.
  static constexpr std::string_view placeholder = "0x(elided ";

  Skimmer();
  void feed(std::string_view block);

  std::string text;
  size_t skipped = 0;
  /// A constant that was skipped starts like a splat. If it is one, a tool prints it as one number.
  bool maySkipSplat = false;

private:
  void skip(std::string_view digits);

  std::shared_ptr<XXH3_state_s> hash;
  std::string folded;
  size_t lastQuote = npos;
  bool skipping = false;
};

} // namespace lowerscope
