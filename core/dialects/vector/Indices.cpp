// How far a vector transfer reaches, for the check of its bounds.
#include "core/explain/Accesses.h"
#include "core/ir/Accessors.h"
#include "core/ir/Strides.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// A transfer reaches further than its index, unless a mask or padding holds it back.
std::vector<Access> readAccesses(const Snapshot &snapshot, OpId op) {
  std::string_view name = snapshot.ops[op].mnemonic();
  bool writes = name == "transfer_write";
  if ((!writes && name != "transfer_read") || snapshot.operands(op).size() < 2)
    return {};
  std::vector<Access> accesses = elementAccesses(snapshot, op, writes ? 1 : 0);
  std::span<const Value> results = snapshot.results(op);
  Type vector = parseType(writes ? snapshot.operands(op)[0].type : results.empty() ? "" : results[0].type);
  OpId parent = snapshot.ops[op].parent;
  if (!hasKeyword(snapshot, op, "in_bounds") || hasKeyword(snapshot, op, "false") ||
      hasKeyword(snapshot, op, "permutation_map") || snapshot.operands(op).size() != accesses.size() + 2 ||
      (parent != none && snapshot.ops[parent].name == "vector.mask"))
    return {};
  // Where the elements are vectors, the last dimensions are theirs.
  int rank = vector.rank() - parseType(parseType(snapshot.operands(op)[writes ? 1 : 0].type).element).rank();
  for (int dim = 0; dim < rank && rank <= accesses.size(); ++dim) {
    MixedIntegers &indices = accesses[accesses.size() - rank + dim].indices;
    indices.push_back(plus(indices[0], vector.dims[dim].size - 1));
  }
  return accesses;
}

const Registered<AccessReader> accesses({"vector", readAccesses});

} // namespace
} // namespace lowerscope
