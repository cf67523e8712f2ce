#include "core/explain/Accesses.h"

namespace lowerscope {

std::vector<Access> elementAccesses(const Snapshot &snapshot, OpId op, int indexed) {
  std::span<const Operand> operands = snapshot.operands(op);
  Type type = indexed < operands.size() ? parseType(operands[indexed].type) : Type();
  std::vector<Access> accesses;
  for (int dim = 0, at = indexed + 1; dim < type.rank() && at < operands.size(); ++dim, ++at)
    accesses.push_back({.operand = at,
                        .dim = dim,
                        .size = type.dims[dim],
                        .indices = {constantInteger(snapshot, operands[at].value)}});
  return accesses;
}

std::vector<Access> gatherAccess(const Snapshot &snapshot, OpId op, std::optional<int64_t> dim, int at,
                                 bool countsFromEnd) {
  std::span<const Operand> operands = snapshot.operands(op);
  if (!dim || at >= operands.size())
    return {};
  Type type = parseType(operands[0].type);
  if (*dim >= type.rank() || *dim < -type.rank())
    return {};
  int along = *dim < 0 ? *dim + type.rank() : *dim;
  return {{.operand = at,
           .dim = along,
           .size = type.dims[along],
           .indices = constantList(snapshot, operands[at].value)
                          .value_or(MixedIntegers{constantInteger(snapshot, operands[at].value)}),
           .countsFromEnd = countsFromEnd}};
}

std::vector<Access> accessesOf(const Snapshot &snapshot, OpId op) {
  if (int indexed = snapshot.ops[op].info->indexes; indexed != none)
    return elementAccesses(snapshot, op, indexed);
  const AccessReader *own = Registered<AccessReader>::find(snapshot.ops[op].dialect());
  return own ? own->read(snapshot, op) : std::vector<Access>();
}

} // namespace lowerscope
