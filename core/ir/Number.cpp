#include "core/ir/Number.h"

#include "core/support/Text.h"

namespace lowerscope {

Number parseNumber(std::string_view type) {
  if (type == "index")
    return {Number::Index, 0};
  size_t digits = type.find_first_of("0123456789");
  if (digits == npos)
    return {};
  std::string_view prefix = type.substr(0, digits), rest = type.substr(digits);
  int bits = parseInteger(rest.substr(0, rest.find_first_not_of("0123456789"))).value_or(0);
  constexpr int bitsOfTf32 = 19;
  if (prefix == "f" || prefix == "bf" || prefix == "tf")
    return {Number::Float, prefix == "tf" ? bitsOfTf32 : bits};
  return {prefix == "i" || prefix == "si" || prefix == "ui" ? Number::Integer : Number::Other, bits,
          prefix == "ui"   ? Number::Unsigned
          : prefix == "si" ? Number::Signed
                           : Number::Signless};
}

} // namespace lowerscope
