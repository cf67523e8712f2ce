#pragma once

#include "core/edit/Draft.h"

#include <set>

namespace lowerscope {

/// Edits that keep a function's type, its arguments and its returns in step.

std::vector<DraftOp *> functionsOf(Draft &draft);
std::vector<DraftOp *> returnsOf(DraftOp &function);
inline std::vector<ValueId> &argumentsOf(DraftOp &function) {
  return function.regions[0][0].arguments;
}

void dropArgument(DraftOp &function, int index);
void dropResult(DraftOp &function, int index);

/// Makes each use of a key a use of its value, through any chain of them.
void replaceUses(DraftOp &within, const std::map<ValueId, ValueId> &replacements);

std::set<ValueId> usedValues(const DraftOp &within);

/// Ends every edit: values that have lost their definition become arguments, blocks that nothing
/// reaches go, and each function's type is written afresh.
void mend(Draft &draft);

} // namespace lowerscope
