#include "core/ir/Liveness.h"

#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

namespace lowerscope {

static bool hasEffect(const Snapshot &snapshot, OpId id) {
  const Op &op = snapshot.ops[id];
  std::string_view mnemonic = op.mnemonic();
  if (op.results.size() == 0)
    return !isTerminator(snapshot, id) || contains(mnemonic, "call");
  if (containsAny(mnemonic, {"call", "invoke", "atomic", "cmpxchg", "launch", "inline_asm", "realloc"}))
    return true;
  if (op.name == "llvm.load")
    return containsAny(snapshot.text(op.span), {"volatile", "atomic"});
  if (isOneOf(op.dialect(), {"affine", "arith", "bufferization", "builtin", "llvm", "memref", "scf",
                             "torch_c", "vector"}) ||
      op.hasRegions() ||
      containsAny(mnemonic, {"load", "read", "dim", "size", "cast", "view", "ptr", "to_vtensor"}))
    return false;
  return std::ranges::any_of(snapshot.operands(id), [](const Operand &operand) {
    return startsWithAny(operand.type, {"memref<", "!torch.tensor", "!llvm.ptr"});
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
