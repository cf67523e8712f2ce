// Explains a conversion of numbers that uses the wrong op of arith, and names the right one.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/Number.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::string_view signlessConversion(Number a, Number b) {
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

/// The op of `arith` that turns the one into the other, or empty where no single op does. `arith` takes no
/// integer that has a sign, so for those it is a phrase with the casts around that op.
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

const Registered<NumberConverter> converter({"arith", conversionBetween});

/// What the conversion is for, if it cannot go from `a` to `b`; otherwise empty.
std::string_view brokenRule(std::string_view mnemonic, Number a, Number b) {
  bool floats = a.kind == Number::Float && b.kind == Number::Float;
  bool integers = a.kind == Number::Integer && b.kind == Number::Integer;
  if (mnemonic == "extf" && (!floats || a.bits >= b.bits))
    return "makes a float wider";
  if (mnemonic == "truncf" && (!floats || a.bits <= b.bits))
    return "makes a float narrower";
  if (isOneOf(mnemonic, {"extsi", "extui"}) && (!integers || a.bits >= b.bits))
    return "makes an integer wider";
  if (mnemonic == "trunci" && (!integers || a.bits <= b.bits))
    return "makes an integer narrower";
  if (isOneOf(mnemonic, {"sitofp", "uitofp"}) && (a.kind != Number::Integer || b.kind != Number::Float))
    return "turns an integer into a float";
  if (isOneOf(mnemonic, {"fptosi", "fptoui"}) && (a.kind != Number::Float || b.kind != Number::Integer))
    return "turns a float into an integer";
  if (mnemonic.starts_with("index_cast") &&
      (std::min(a.kind, b.kind) != Number::Integer || std::max(a.kind, b.kind) != Number::Index))
    return "goes between index and an integer";
  return mnemonic == "bitcast" && a.bits != b.bits ? "keeps the number of bits" : "";
}

std::optional<Explanation> explainNumberCasts(const Snapshot &snapshot, OpId op) {
  const Op &cast = snapshot.ops[op];
  if (cast.dialect() != "arith" || cast.operands.size() != 1 || cast.results.size() != 1)
    return std::nullopt;
  Type source = parseType(snapshot.operands(op)[0].type), result = parseType(snapshot.results(op)[0].type);
  std::string_view from = elementOf(source), to = elementOf(result);
  Number a = parseNumber(from), b = parseNumber(to);
  std::string_view rule =
      a.kind == Number::Other || b.kind == Number::Other ? "" : brokenRule(cast.mnemonic(), a, b);
  if (rule.empty())
    return std::nullopt;
  std::string conversion = conversionBetween(from, to), right = contains(conversion, " ") ? "" : conversion;
  // The op that was written says how the user reads a signless integer.
  if (contains(cast.mnemonic(), "ui"))
    right = right == "arith.index_cast" ? right + "ui" : replaceAll(right, "si", "ui");
  return Explanation{
      .kind = FindingKind::Cast,
      .headline = concat(cast.name, ' ', rule, ", so it cannot go from ", from, " to ", to, '.'),
      .table = shapeTable({{"operand", source}, {"result", result, true}}),
      .advice = from == to ? "The types are equal: use the operand as it is."
                : contains(conversion, " ")
                    ? concat("arith takes only signless integers. Convert it with ", conversion, '.')
                : right.empty() ? "No one op converts between these. Go through a third type."
                : cast.mnemonic() == "bitcast"
                    ? "To keep the bits, choose a type of the same width. To keep the value instead:"
                    : "This op does:",
      .wrong = right.empty() ? "" : std::string(cast.name),
      .right = right,
      .operands = {0}};
}

const Registered<Explainer> explainer({"arith-conversions", explainNumberCasts});

} // namespace
} // namespace lowerscope
