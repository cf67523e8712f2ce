#include "core/ir/Liveness.h"

#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

namespace lowerscope {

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
    if (contains(snapshot.ops[op].mnemonic(), "call") ||
        (snapshot.results(op).empty() && !isTerminator(snapshot, op)))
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
    std::string_view holder = snapshot.ops[snapshot.ops[op].parent].name;
    if (snapshot.blocks[snapshot.ops[op].block].index > 0)
      return true;
    for (std::string_view ending : {".if", "_if", ".If", "switch", ".case", "while", "while_loop", ".Loop"})
      if (holder.ends_with(ending))
        return true;
  }
  return false;
}

} // namespace lowerscope
