// Explains a branch whose operands are not what its successor takes.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/Accessors.h"
#include "core/ir/Constants.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

std::optional<Explanation> explainBranches(const Snapshot &snapshot, OpId op) {
  std::span<const BlockId> successors = snapshot.successors(op);
  bool chooses = snapshot.ops[op].is(Trait::Fork);
  if ((!chooses && !snapshot.ops[op].is(Trait::Jump)) || successors.size() != (chooses ? 2 : 1))
    return std::nullopt;
  std::span<const Operand> operands = snapshot.operands(op);
  size_t begin = chooses ? 1 : 0;
  for (size_t edge = 0; edge < successors.size(); ++edge) {
    if (successors[edge] == none || begin > operands.size())
      return std::nullopt;
    size_t count = operands.size() - begin;
    if (chooses && edge == 0)
      count = std::min(count, countOfFirstSuccessor(snapshot, op));
    if (std::optional<Explanation> fault =
            explainHandover({.kind = FindingKind::BranchType,
                             .giver = "The branch passes",
                             .taker = concat(snapshot.blocks[successors[edge]].label, " takes"),
                             .given = typesOf(snapshot, operands.subspan(begin, count)),
                             .expected = argumentTypes(snapshot, successors[edge]),
                             .firstOperand = int(begin)}))
      return fault;
    begin += count;
  }
  return std::nullopt;
}

const Registered<Explainer> explainer({"branches", explainBranches, Explainer::Handovers});

} // namespace
} // namespace lowerscope
