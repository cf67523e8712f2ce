// Explains a transpose whose permutation does not fit its operand or its result.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/OpTraits.h"
#include "core/opinfo/Registry.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// A placeholder goes by what is known of the op that it stands for.
bool has(const Op &op, Trait trait) {
  return op.is(trait) || (op.is(Trait::Placeholder) && opInfo(op.name).is(trait));
}

/// Where the operand's own type is what is wrong, since its reshape asks for as many sizes as the permutation
/// has.
std::string doubtOperand(const Snapshot &snapshot, OpId op, const Type &type, size_t axes) {
  OpId reshape = snapshot.definer(snapshot.operands(op)[0].value);
  Type shape = parseType(reshape != none && has(snapshot.ops[reshape], Trait::Reshape) &&
                                 snapshot.operands(reshape).size() == 2
                             ? snapshot.operands(reshape)[1].type
                             : "");
  return shape.rank() == 1 && shape.dims[0].size == axes
             ? concat(" The operand is the result of ", snapshot.ops[reshape].name, " to ",
                      counted(axes, "size"), ", which is typed as rank ", type.rank(),
                      ": that type is wrong.")
             : "";
}

std::optional<Explanation> explainTransposes(const Snapshot &snapshot, OpId op) {
  if (!has(snapshot.ops[op], Trait::Transpose) || snapshot.operands(op).empty() ||
      snapshot.results(op).size() != 1)
    return std::nullopt;
  std::optional<Integers> order;
  for (const Attribute &attribute : snapshot.attributes(op))
    order = order ? order : parseIntegers(attribute.value);
  Type from = parseType(snapshot.operands(op)[0].type), to = parseType(snapshot.results(op)[0].type);
  if (!order || !from.ranked)
    return std::nullopt;
  std::string named = concat("The permutation [", join(*order, ", "), ']');
  Explanation out{.kind = FindingKind::Transpose,
                  .table = shapeTable({{"operand", from, true}, {"result", to}}),
                  .advice = "A permutation names each dimension of the operand once.",
                  .operands = {0}};
  if (order->size() != from.rank()) {
    out.headline = concat(named, " has ", counted(order->size(), "axis", "axes"), "; the operand of this ",
                          snapshot.ops[op].name, " has rank ", from.rank(), '.');
    out.advice += doubtOperand(snapshot, op, from, order->size());
    return out;
  }
  // ONNX counts a negative axis from the end.
  for (int64_t &axis : *order)
    axis += axis < 0 && snapshot.ops[op].is(Trait::Placeholder) ? from.rank() : 0;
  if (!std::ranges::is_permutation(*order, std::views::iota(0, from.rank()))) {
    out.headline = concat(named, " is none of ", counted(from.rank(), "dimension"), '.');
    return out;
  }
  std::vector<Dim> expected;
  std::ranges::transform(*order, std::back_inserter(expected), [&](int64_t axis) { return from.dims[axis]; });
  if (!to.ranked || std::ranges::equal(expected, to.dims, [](Dim a, Dim b) { return !a.conflictsWith(b); }))
    return std::nullopt;
  out.headline = concat(named, " makes ", join(expected | std::views::transform(&Dim::text), "×"),
                        " of the operand; the result is ", shortType(to.text), '.');
  out.advice = "Dimension i of the result is dimension permutation[i] of the operand.";
  suggestType(out, "So the result is:", to, withDims(to, expected));
  return out;
}

const Registered<Explainer> explainer({"transposes", explainTransposes, Explainer::Shapes});

} // namespace
} // namespace lowerscope
