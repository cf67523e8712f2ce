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
/// The op of `arith` that turns the one into the other, or empty where no single op does. `arith` takes no
/// integer that has a sign, so for those it is a phrase with the casts around that op.
std::string conversionBetween(std::string_view from, std::string_view to);

} // namespace lowerscope
