// Explains a memref.cast that changes what a cast of a tensor does not have: the layout or the memory space.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/Strides.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::optional<Explanation> explainLayout(const Snapshot &snapshot, OpId op) {
  if (snapshot.ops[op].name != "memref.cast" || snapshot.operands(op).size() != 1 ||
      snapshot.results(op).size() != 1)
    return std::nullopt;
  Type from = parseType(snapshot.operands(op)[0].type), to = parseType(snapshot.results(op)[0].type);
  if (!from.isShaped() || !to.isShaped())
    return std::nullopt;
  auto fault = [&](std::string headline, std::string advice) {
    return Explanation{.kind = FindingKind::Cast,
                       .headline = std::move(headline),
                       .table = shapeTable({{"operand", from}, {"result", to, true}}),
                       .advice = std::move(advice),
                       .operands = {0}};
  };
  if (from.memorySpace != to.memorySpace)
    return fault("This memref.cast changes the memory space.",
                 "Use memref.memory_space_cast, or copy the data.");
  if (!from.ranked && !to.ranked)
    return fault("This memref.cast has no rank on either side.", "Use the operand as it is.");
  std::optional<Strides> has = stridesOf(from), wants = stridesOf(to);
  if (!has || !wants || !has->conflictsWith(*wants, from))
    return std::nullopt;
  return fault(concat("This memref.cast claims the layout ", wants->text(), ", but it is ", has->text(), '.'),
               "A cast moves no data: it may only turn a stride or offset into ? or back. Copy into a new "
               "buffer, or keep the layout in the result's type.");
}

// After the rule for every cast, which makes sure that the ranks agree.
const Registered<Explainer> explainer({"memref-layouts", explainLayout, Explainer::Elements});

} // namespace
} // namespace lowerscope
