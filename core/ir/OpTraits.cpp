#include "core/ir/OpTraits.h"

#include "core/ir/Scan.h"

#include <algorithm>

namespace lowerscope {

bool isConstant(const Op &op) {
  return op.operands.size() == 0 && op.results.size() == 1 && !op.hasRegions() && op.is(Trait::Constant);
}

bool isMaterialization(const Op &op) {
  return op.operands.size() == 1 && op.results.size() == 1 && op.is(Trait::Materialization);
}

ValueId behindCasts(const Snapshot &snapshot, ValueId value) {
  for (OpId op; (op = snapshot.definer(value)) != none && snapshot.ops[op].operands.size() == 1 &&
                isCast(snapshot.ops[op]);) {
    ValueId source = snapshot.operands(op)[0].value;
    if (source == none || snapshot.definer(source) >= op) // Invalid IR may go in circles.
      break;
    value = source;
  }
  return value;
}

bool consumes(const Snapshot &snapshot, OpId op, OpId definingOp) {
  return std::ranges::any_of(snapshot.operands(op), [&](const Operand &operand) {
    return snapshot.definer(operand.value) == definingOp;
  });
}

bool isAggregate(const Snapshot &snapshot, OpId op) {
  return snapshot.ops[op].is(Trait::Aggregate) && snapshot.ops[op].results.size() == 1;
}

bool isAuxiliary(const Snapshot &snapshot, OpId op) {
  return isConstant(snapshot.ops[op]) || isAggregate(snapshot, op) || isMaterialization(snapshot.ops[op]) ||
         snapshot.ops[op].is(Trait::UncheckedCast);
}

bool isReshape(const Op &op) {
  return op.operands.size() > 0 && op.results.size() == 1 && op.is(Trait::Reshape);
}

bool isAllocation(const Op &op) {
  return op.results.size() == 1 && op.is(Trait::Allocation);
}

bool isTerminator(const Snapshot &snapshot, OpId op) {
  const Op &candidate = snapshot.ops[op];

  return candidate.end == snapshot.blocks[candidate.block].ops.end && candidate.results.size() == 0 &&
         (candidate.successors.size() > 0 || candidate.is(Trait::Terminator));
}

bool isReturn(const Snapshot &snapshot, OpId op) {
  const Op &end = snapshot.ops[op];
  return end.is(Trait::Terminator) && !end.is(Trait::Unreachable) && end.successors.size() == 0 &&
         end.parent != none && snapshot.ops[end.parent].is(Trait::Function);
}

/// A module, or something like it: it holds definitions and nothing that computes.
static bool holdsSymbols(const Snapshot &snapshot, OpId id) {
  const Op &op = snapshot.ops[id];
  if (!op.hasRegions() || op.results.size() > 0 || op.is(Trait::Function))
    return false;
  for (OpId child = id + 1; child < op.end; child = snapshot.ops[child].end)
    if (const Op &inner = snapshot.ops[child];
        inner.hasRegions() && (!inner.symbol.empty() || inner.is(Trait::Module)))
      return true;
  return false;
}

OpId enclosingFunction(const Snapshot &snapshot, OpId op) {
  std::vector<OpId> chain;
  for (; op != none; op = snapshot.ops[op].parent)
    chain.push_back(op);
  for (OpId outer : chain | std::views::reverse)
    if (!holdsSymbols(snapshot, outer))
      return snapshot.ops[outer].hasRegions() ? outer : none;
  return none;
}

std::vector<OpId> functionsOf(const Snapshot &snapshot) {
  std::vector<OpId> functions;
  for (OpId op = 0; op < snapshot.ops.size();) {
    if (holdsSymbols(snapshot, op)) {
      ++op;
      continue;
    }
    if (snapshot.ops[op].end > op + 1)
      functions.push_back(op);
    op = snapshot.ops[op].end;
  }
  return functions;
}

bool isInKernelModule(const Snapshot &snapshot, OpId op) {
  while (op != none && !snapshot.ops[op].is(Trait::KernelModule))
    op = snapshot.ops[op].parent;
  return op != none;
}

std::string qualifiedName(const Snapshot &snapshot, OpId id) {
  const Op &op = snapshot.ops[id];
  std::string own = op.symbol.empty() ? concat(op.mnemonic(), " on line ", op.line) : concat('@', op.symbol);
  return op.parent == none || snapshot.isRoot(op.parent)
             ? own
             : concat(qualifiedName(snapshot, op.parent), "::", own);
}

} // namespace lowerscope
