// Explains an op whose operands and result must have one element type, and do not.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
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
  if (int moved = isReshape(op) ? 1 : op.info->moves; moved > 0)
    return {{0, moved == allOperands ? op.operands.size() : moved}, true, "only moves elements"};
  if (op.is(Trait::Promotes) || op.is(Trait::Conversion))
    return {};
  return {{op.is(Trait::Select) ? 1 : 0, countElementwiseOperands(op)},
          !op.is(Trait::Comparison) && !op.is(Trait::Widens)};
}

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
    std::string conversion = op.info->dialect->elementConversion.empty()
                                 ? howToConvert(rows[0].type, first, other)
                                 : " with " + op.info->dialect->elementConversion;
    bool isResult = row == rule.operands.size();
    return Explanation{.kind = FindingKind::ElementType,
                       .headline = concat("This ", op.name, " has ", first, " in ", rows[0].label, " and ",
                                          other, " in ", rows[row].label, ", but it ", rule.reason, '.'),
                       .table = shapeTable(rows),
                       .advice = concat("Nothing converts numbers implicitly. Turn ", first, " into ", other,
                                        conversion, " first, or use ", first, " throughout."),
                       .operands = {rule.operands.begin + (isResult ? 0 : row)}};
  }
  return std::nullopt;
}

const Registered<Explainer> explainer({"element-types", explainElementTypes, Explainer::Elements});

} // namespace
} // namespace lowerscope
