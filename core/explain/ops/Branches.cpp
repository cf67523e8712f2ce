#include "core/explain/Explainers.h"
#include "core/explain/Parts.h"
#include "core/ir/Constants.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {

/// How many of a conditional branch's operands go to its first successor.
static size_t countOfFirstEdge(const Snapshot &snapshot, OpId op) {
  for (std::string_view name : {"operandSegmentSizes", "operand_segment_sizes"})
    if (std::optional<Integers> sizes = integersAttribute(snapshot, op, name); sizes && sizes->size() > 1)
      return (*sizes)[1];
  std::string own = snapshot.ownText(op);
  size_t first = std::min(own.find('^'), own.size());
  return std::ranges::count(own.substr(first, own.find('^', first + 1) - first), '%');
}

std::optional<Explanation> explainBranches(const Snapshot &snapshot, OpId op) {
  std::span<const BlockId> successors = snapshot.successors(op);
  std::string_view mnemonic = snapshot.ops[op].mnemonic();
  bool chooses = mnemonic == "cond_br";
  if ((!chooses && mnemonic != "br") || successors.size() != (chooses ? 2 : 1))
    return std::nullopt;
  std::span<const Operand> operands = snapshot.operands(op);
  size_t begin = chooses ? 1 : 0;
  for (size_t edge = 0; edge < successors.size(); ++edge) {
    if (successors[edge] == none || begin > operands.size())
      return std::nullopt;
    size_t count = operands.size() - begin;
    if (chooses && edge == 0)
      count = std::min(count, countOfFirstEdge(snapshot, op));
    if (std::optional<Explanation> fault = explainHandover(
            {"branch-type", "The branch passes", concat(snapshot.blocks[successors[edge]].label, " takes"),
             typesOf(snapshot, operands.subspan(begin, count)), argumentTypes(snapshot, successors[edge]),
             int(begin)}))
      return fault;
    begin += count;
  }
  return std::nullopt;
}

} // namespace lowerscope
