#include "core/ir/Liveness.h"

#include "core/ir/OpTraits.h"
#include "core/opinfo/Registry.h"
#include "core/support/Text.h"

namespace lowerscope {

bool hasEffect(const Snapshot &snapshot, OpId id) {
  const Op &op = snapshot.ops[id];
  const OpInfo &info = *op.info;
  if (op.results.size() == 0)
    return !isTerminator(snapshot, id) || op.is(Trait::Call);
  if (op.is(Trait::SideEffect) || std::ranges::any_of(info.effectWords, [&](const std::string &word) {
        return hasKeyword(snapshot, id, word);
      }))
    return true;
  if (info.writes.empty() && (op.is(Trait::Pure) || op.is(Trait::Allocation) || op.is(Trait::View) ||
                              op.hasRegions() || !info.reads.empty()))
    return false;
  // What it writes may be given as a tensor, and then it only makes a new one.
  return std::ranges::any_of(snapshot.operands(id), [](const Operand &operand) {
    const TypeInfo *type = typeInfo(operand.type);
    return type && type->memory != TypeInfo::Value;
  });
}

std::vector<bool> liveOps(const Snapshot &snapshot) {
  std::vector<bool> live(snapshot.ops.size());
  std::vector<OpId> pending;
  auto mark = [&](OpId op) {
    if (op != none && !live[op]) {
      live[op] = true;
      pending.push_back(op);
    }
  };
  for (OpId op = 0; op < snapshot.ops.size(); ++op)
    if (hasEffect(snapshot, op))
      mark(op);
  while (!pending.empty()) {
    OpId op = pending.back();
    pending.pop_back();
    mark(snapshot.ops[op].parent);
    for (const Operand &operand : snapshot.operands(op))
      mark(snapshot.definer(operand.value));
    for (OpId child : snapshot.children(op))
      if (isTerminator(snapshot, child))
        mark(child);
  }
  return live;
}

bool isConditional(const Snapshot &snapshot, OpId op) {
  for (; snapshot.ops[op].parent != none; op = snapshot.ops[op].parent) {
    if (snapshot.blocks[snapshot.ops[op].block].index > 0 ||
        snapshot.ops[snapshot.ops[op].parent].is(Trait::Conditional))
      return true;
  }
  return false;
}

} // namespace lowerscope
