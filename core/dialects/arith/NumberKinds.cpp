// Explains an op for floats that is given integers, such as arith.addf on i32, and the reverse.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/Number.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::optional<Explanation> explainKind(const Snapshot &snapshot, OpId id) {
  const Op &op = snapshot.ops[id];
  bool wantsFloat = op.name.ends_with('f');
  if (op.dialect() != "arith" || op.is(Trait::Conversion) || op.operands.size() == 0 ||
      (!wantsFloat && !op.name.ends_with('i')))
    return std::nullopt;
  std::string_view element = elementOf(parseType(snapshot.operands(id)[0].type));
  if (Number::Kind kind = parseNumber(element).kind;
      kind == Number::Other || wantsFloat == (kind == Number::Float))
    return std::nullopt;
  return Explanation{.kind = FindingKind::ElementType,
                     .headline = concat(op.name, " takes ", wantsFloat ? "floats" : "integers",
                                        ", and is given ", element, '.'),
                     .advice = "arith has one op for floats, ending in f, and one for integers, ending in i. "
                               "Choose by the element type, or convert the operands first.",
                     .operands = {0}};
}

const Registered<Explainer> explainer({"arith-kinds", explainKind, Explainer::NumberKinds});

} // namespace
} // namespace lowerscope
