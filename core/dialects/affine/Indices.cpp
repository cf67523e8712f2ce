// The indices of affine loads and stores that are written as numbers, for the check of their bounds.
#include "core/explain/Accesses.h"
#include "core/ir/Accessors.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::vector<Access> readAccesses(const Snapshot &snapshot, OpId op) {
  std::string_view name = snapshot.ops[op].mnemonic();
  int indexed = name == "store" ? 1 : 0;
  if (!isOneOf(name, {"load", "store"}) || indexed >= snapshot.operands(op).size())
    return {};
  Type type = parseType(snapshot.operands(op)[indexed].type);
  std::vector<Access> accesses;
  for (std::optional<int64_t> index : bracketedIndices(snapshot, op))
    if (int dim = accesses.size(); dim < type.rank())
      accesses.push_back({.operand = indexed, .dim = dim, .size = type.dims[dim], .indices = {index}});
  return accesses;
}

const Registered<AccessReader> accesses({"affine", readAccesses});

} // namespace
} // namespace lowerscope
