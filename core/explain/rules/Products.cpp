// Explains a matrix product whose inner sizes differ.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::optional<Explanation> explainProducts(const Snapshot &snapshot, OpId op) {
  std::string_view name = snapshot.ops[op].name;
  bool isTransposed = snapshot.ops[op].is(Trait::TransposedProduct);
  if ((!isTransposed && !snapshot.ops[op].is(Trait::Product)) || snapshot.operands(op).size() < 2)
    return std::nullopt;
  Type left = parseType(snapshot.operands(op)[0].type), right = parseType(snapshot.operands(op)[1].type);
  if (left.dims.empty() || right.dims.empty())
    return std::nullopt;
  int inner = right.rank() - (isTransposed || right.rank() == 1 ? 1 : 2);
  if (!left.dims.back().conflictsWith(right.dims[inner]))
    return std::nullopt;
  return Explanation{.kind = FindingKind::Product,
                     .headline = concat("This ", name, " sums over a size that is ", left.dims.back().size,
                                        " in operand 0 and ", right.dims[inner].size, " in operand 1."),
                     .table = shapeTable({{"operand 0", left}, {"operand 1", right, true}}, true),
                     .advice = concat("The last size of operand 0 must equal size ", inner,
                                      " of operand 1. One of them may need a transpose."),
                     .operands = {1}};
}

const Registered<Explainer> explainer({"products", explainProducts, Explainer::Shapes});

} // namespace
} // namespace lowerscope
