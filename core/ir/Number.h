// Classifies the builtin scalar types by kind, width and sign.
#pragma once

#include <string>
#include <string_view>

namespace lowerscope {

/// A scalar type, as far as conversions care.
struct Number {
  enum Kind { Other, Float, Integer, Index } kind = Other;
  int bits = 0;
  enum Sign { Signless, Signed, Unsigned } sign = Signless;
};

Number parseNumber(std::string_view type);
} // namespace lowerscope
