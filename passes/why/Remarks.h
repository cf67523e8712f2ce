// Finds the remarks that passes make about an op: those that were recorded, and the optimization remarks that
// a tool gives only when it is asked.
#pragma once

#include "core/why/Why.h"

namespace lowerscope {

/// Those of the passes up to the op's step. Without an op, all those of that one step.
std::vector<Reason> findRemarks(const Question &question);

} // namespace lowerscope
