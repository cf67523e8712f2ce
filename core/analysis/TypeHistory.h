// Follows the type of one value through the steps, also where the value becomes a buffer.
#pragma once

#include "core/analysis/Analysis.h"

namespace lowerscope {

/// A value in the step that gave it a type.
struct TypeStage {
  int step = 0;
  OpId op = none; ///< It makes the value, has it as an argument, or writes to it.
  std::string type;
  TypeVerdict verdict = TypeVerdict::Same; ///< Against the stage before.
  bool isGuessed = false;
  AliasNamesPtr aliasNames;
};

/// The types that one of an op's values has on its way: the first, and each change. `index` counts the
/// op's results; or failing those the buffers that it writes, its arguments, or its operands.
std::vector<TypeStage> typeHistoryOf(const Analysis &analysis, OpRef op, int index,
                                     const std::stop_token &stop);

/// The values that `index` counts.
std::vector<ValueId> valuesOf(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
