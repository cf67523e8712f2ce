#include "core/explain/Explainers.h"
#include "core/explain/Parts.h"
#include "core/ir/Number.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// The operands that must have one element type, and whether the result must have it too.
struct Rule {
  Span operands;
  bool includesResult = true;
  std::string_view reason = "computes in one type";
};

Rule ruleOf(const Op &op) {
  std::string_view mnemonic = op.mnemonic(), moves = "only moves elements";
  if (isOneOf(op.name, {"tensor.insert", "tensor.insert_slice", "tensor.parallel_insert_slice",
                        "memref.store", "memref.copy"}))
    return {{0, 2}, true, moves};
  if (isOneOf(op.name, {"tensor.concat", "tosa.concat", "tensor.from_elements"}))
    return {{0, op.operands.size()}, true, moves};
  if (isReshape(op) || isOneOf(mnemonic, {"expand_shape", "collapse_shape"}) ||
      isOneOf(op.name, {"tensor.extract",
                        "tensor.extract_slice",
                        "tensor.pad",
                        "memref.load",
                        "memref.subview",
                        "tosa.transpose",
                        "tosa.slice",
                        "tosa.tile",
                        "tosa.reverse",
                        "tosa.pad",
                        "tosa.gather",
                        "torch.aten.permute",
                        "torch.aten.transpose.int",
                        "torch.aten.unsqueeze",
                        "torch.aten.squeeze.dim",
                        "torch.aten.slice.Tensor",
                        "torch.aten.select.int",
                        "torch.aten.broadcast_to",
                        "torch.aten.expand",
                        "torch.aten.flatten.using_ints"}))
    return {{0, 1}, true, moves};

  // torch promotes, and conversions are there to change the type.
  int count = op.dialect() == "torch" ? 0 : countElementwiseOperands(op);
  if ((count == 1 && op.dialect() == "arith" && mnemonic != "negf") ||
      isOneOf(mnemonic, {"cast", "fpowi", "scaling_extf", "scaling_truncf"}))
    return {};
  bool tests = mnemonic.starts_with("cmp") || mnemonic.starts_with("greater") || mnemonic == "equal" ||
               mnemonic.starts_with("is");
  return {{mnemonic == "select" ? 1 : 0, count}, !tests && op.name != "tosa.mul"};
}

/// `arith.addf` on integers, and the like.
std::optional<Explanation> wrongKind(const Op &op, const Type &type) {
  std::string_view mnemonic = op.mnemonic();
  Number::Kind kind = parseNumber(elementOf(type)).kind;
  bool wantsFloat = mnemonic.ends_with('f');
  if (op.dialect() != "arith" || kind == Number::Other || (!wantsFloat && !mnemonic.ends_with('i')) ||
      wantsFloat == (kind == Number::Float))
    return std::nullopt;
  return Explanation{.kind = "element-type",
                     .headline = concat(op.name, " takes ", wantsFloat ? "floats" : "integers",
                                        ", and is given ", elementOf(type), '.'),
                     .advice = "arith has one op for floats, ending in f, and one for integers, ending in i. "
                               "Choose by the element type, or convert the operands first.",
                     .operands = {0}};
}

} // namespace

std::optional<Explanation> explainElementTypes(const Snapshot &snapshot, OpId id) {
  const Op &op = snapshot.ops[id];
  Rule rule = ruleOf(op);
  if (rule.operands.size() <= 0 || rule.operands.end > op.operands.size())
    return std::nullopt;
  std::vector<ShapeRow> rows;
  for (int operand : rule.operands.ids())
    rows.push_back({concat("operand ", operand), parseType(snapshot.operands(id)[operand].type)});
  if (rule.includesResult && op.results.size() == 1)
    rows.push_back({"the result", parseType(snapshot.results(id)[0].type)});

  // The elements of a tensor may be vectors, and quantized types differ in ways that ops tolerate.
  auto numberOf = [](const ShapeRow &row) {
    std::string_view element = elementOf(row.type);
    return parseNumber(element).kind == Number::Other ? std::string_view() : element;
  };
  std::string_view first = numberOf(rows[0]);
  for (int row = 1; row < rows.size() && !first.empty(); ++row) {
    std::string_view other = numberOf(rows[row]);
    if (other.empty() || other == first)
      continue;
    rows[row].isFaulty = true;
    std::string conversion =
        op.dialect() == "tosa" ? " with tosa.cast" : howToConvert(rows[0].type, first, other);
    bool isResult = row == rule.operands.size();
    return Explanation{.kind = "element-type",
                       .headline = concat("This ", op.name, " has ", first, " in ", rows[0].label, " and ",
                                          other, " in ", rows[row].label, ", but it ", rule.reason, '.'),
                       .table = shapeTable(rows),
                       .advice = concat("Nothing converts numbers implicitly. Turn ", first, " into ", other,
                                        conversion, " first, or use ", first, " throughout."),
                       .operands = {rule.operands.begin + (isResult ? 0 : row)}};
  }
  return wrongKind(op, rows[0].type);
}

} // namespace lowerscope
