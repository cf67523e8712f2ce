// What an op is for where it stands. Each answer joins the op's OpInfo with its operands, results and
// regions, so it also holds for IR that does not verify.
#pragma once

#include "core/ir/Accessors.h"

namespace lowerscope {

bool isConstant(const Op &op);
/// The same data under another type. Conversions of numbers, such as `arith.index_cast`, are not casts.
inline bool isCast(const Op &op) {
  return op.is(Trait::Cast);
}
/// A cast that a conversion puts between converted and unconverted ops. It has one operand and one result.
bool isMaterialization(const Op &op);
/// The value that `value` is cast from, through any number of casts; or `value`.
ValueId behindCasts(const Snapshot &snapshot, ValueId value);
/// Whether `op` has a result of `definingOp` as an operand.
bool consumes(const Snapshot &snapshot, OpId op, OpId definingOp);
/// Whether it only gathers its operands into a list or a tuple.
bool isAggregate(const Snapshot &snapshot, OpId op);
/// A constant, an aggregate or a materialization is there only for the sake of other ops.
bool isAuxiliary(const Snapshot &snapshot, OpId op);
/// Whether it gives the elements of its first operand another shape, which it names as a whole.
bool isReshape(const Op &op);
/// How many of the op's first operands it combines element by element, or 0.
inline int countElementwiseOperands(const Op &op) {
  return std::min(op.info->elementwise, op.operands.size());
}
/// Whether it makes a tensor or a buffer whose content does not matter yet.
bool isAllocation(const Op &op);
/// Whether the op ends its block and hands values or control on.
bool isTerminator(const Snapshot &snapshot, OpId op);
/// Whether it is a terminator that hands values to its function's caller.
bool isReturn(const Snapshot &snapshot, OpId op);

/// The outermost function that `op` is, or is in. An op with a body that stands outside every function, and
/// holds none, is taken for one too, so that all code is in some function. None for a module of functions.
OpId enclosingFunction(const Snapshot &snapshot, OpId op);
/// Every such op that has a body, in the order of the text.
std::vector<OpId> functionsOf(const Snapshot &snapshot);
bool isInKernelModule(const Snapshot &snapshot, OpId op);

/// Whether one of those only stands beside a kernel, as the region that counts its workgroups does.
inline bool servesKernel(const Snapshot &snapshot, OpId function) {
  return !snapshot.ops[function].is(Trait::Function) && isInKernelModule(snapshot, function);
}

/// Such as `@inner::@f`. An op without a symbol, and so each around it, is named by its line.
std::string qualifiedName(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
