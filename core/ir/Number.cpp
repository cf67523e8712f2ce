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

static std::string_view signlessConversion(Number a, Number b) {
  auto goes = [&](Number::Kind source, Number::Kind target) { return a.kind == source && b.kind == target; };
  bool isUnsigned = a.sign == Number::Unsigned || (a.kind == Number::Integer && a.bits == 1);
  if (goes(Number::Float, Number::Float) && a.bits != b.bits)
    return a.bits < b.bits ? "arith.extf" : "arith.truncf";
  if (goes(Number::Integer, Number::Integer) && a.bits != b.bits)
    return a.bits > b.bits ? "arith.trunci" : isUnsigned ? "arith.extui" : "arith.extsi";
  if (goes(Number::Integer, Number::Float))
    return isUnsigned ? "arith.uitofp" : "arith.sitofp";
  if (goes(Number::Float, Number::Integer))
    return b.sign == Number::Unsigned ? "arith.fptoui" : "arith.fptosi";
  if (goes(Number::Index, Number::Integer) || goes(Number::Integer, Number::Index))
    return isUnsigned || b.sign == Number::Unsigned ? "arith.index_castui" : "arith.index_cast";
  return "";
}

std::string conversionBetween(std::string_view from, std::string_view to) {
  Number a = parseNumber(from), b = parseNumber(to);
  std::string_view op = signlessConversion(a, b);
  if (op.empty())
    return a.kind == Number::Integer && b.kind == Number::Integer && a.sign != b.sign
               ? "builtin.unrealized_conversion_cast"
               : "";
  return concat(a.sign == Number::Signless ? "" : concat("a cast to the signless i", a.bits, " and then "),
                op, b.sign == Number::Signless ? "" : concat(" and then a cast from i", b.bits, " to ", to));
}

} // namespace lowerscope
