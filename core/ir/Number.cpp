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
  if (prefix == "f" || prefix == "bf" || prefix == "tf")
    return {Number::Float, bits};
  return {prefix == "i" || prefix == "si" || prefix == "ui" ? Number::Integer : Number::Other, bits};
}

std::string conversionBetween(std::string_view from, std::string_view to) {
  Number a = parseNumber(from), b = parseNumber(to);
  auto goes = [&](Number::Kind source, Number::Kind target) { return a.kind == source && b.kind == target; };
  if (goes(Number::Float, Number::Float) && a.bits != b.bits)
    return a.bits < b.bits ? "arith.extf" : "arith.truncf";
  if (goes(Number::Integer, Number::Integer) && a.bits != b.bits)
    return a.bits > b.bits ? "arith.trunci" : a.bits == 1 ? "arith.extui" : "arith.extsi";
  if (goes(Number::Integer, Number::Float))
    return a.bits == 1 ? "arith.uitofp" : "arith.sitofp";
  if (goes(Number::Float, Number::Integer))
    return "arith.fptosi";
  return goes(Number::Index, Number::Integer) || goes(Number::Integer, Number::Index) ? "arith.index_cast"
                                                                                      : "";
}

} // namespace lowerscope
