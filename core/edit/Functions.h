// Edits functions so that their types, arguments and returns stay in step.
#pragma once

#include "core/edit/MutableModule.h"

#include <set>

namespace lowerscope {

std::vector<MutableOp *> functionsOf(MutableModule &module);
std::vector<MutableOp *> returnsOf(MutableOp &function);
inline std::vector<ValueId> &argumentsOf(MutableOp &function) {
  return function.regions[0][0].arguments;
}

void dropArgument(MutableOp &function, int index);
void dropResult(MutableOp &function, int index);

/// Makes each use of a key a use of its value, through any chain of them.
void replaceUses(MutableOp &within, const std::map<ValueId, ValueId> &replacements);

std::set<ValueId> usedValues(const MutableOp &within);

/// Ends every edit: values that have lost their definition become arguments, blocks that nothing
/// reaches go, and each function's type is written afresh.
void mend(MutableModule &module);

} // namespace lowerscope
