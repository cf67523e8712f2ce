#pragma once

#include "core/ir/Snapshot.h"

/// What an op is for, by the naming conventions that dialects share.
namespace lowerscope {

/// By the name alone, for ops that are in no snapshot.
bool namesConstant(std::string_view op);
bool namesAggregate(std::string_view op);
bool namesTerminator(std::string_view op);

bool isConstant(const Op &op);

/// The same data under another type. Conversions of numbers, such as `arith.index_cast`, are not.
bool isCast(const Op &op);

/// A cast that a conversion puts between converted and unconverted ops. It has one operand and one result.
bool isMaterialization(const Op &op);
/// The value that `value` is cast from, through any number of casts; or `value`.
ValueId behindCasts(const Snapshot &snapshot, ValueId value);
/// Whether `op` has a result of `maker` as an operand.
bool consumes(const Snapshot &snapshot, OpId op, OpId maker);
/// Only gathers its operands into a list or a tuple.
bool isAggregate(const Snapshot &snapshot, OpId op);
/// A constant, an aggregate or a materialization: it is there only for the sake of other ops.
bool isAuxiliary(const Snapshot &snapshot, OpId op);
/// Gives the elements of its first operand another shape, which it names as a whole.
bool isReshape(const Op &op);
/// How many of the op's first operands it combines element by element, or 0.
int countElementwiseOperands(const Op &op);
/// The symbol that a call names, or empty.
std::string calleeOf(const Snapshot &snapshot, OpId op);
/// Makes a tensor or buffer whose content does not matter yet.
bool isAllocation(const Op &op);

/// Whether the op ends its block and hands values or control on.
bool isTerminator(const Snapshot &snapshot, OpId op);

/// The outermost op with a body that `op` is, or is in, and that is not merely a holder of symbols.
/// None for the holders themselves.
OpId enclosingFunction(const Snapshot &snapshot, OpId op);

/// Every such op, in the order of the text.
std::vector<OpId> functionsOf(const Snapshot &snapshot);

/// Such as `@inner::@f`. An op without a symbol, and so each around it, is named by its line.
std::string qualifiedName(const Snapshot &snapshot, OpId op);

/// How many of the op's last operands are its `outs`, or 0.
int countOutputs(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
