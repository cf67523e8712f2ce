// Finds ops that a pass does lower and that are like one which it does not, as models for a new pattern.
#pragma once

#include "core/why/Why.h"

namespace lowerscope {

/// Each was put in the op's place and lowered, and comes with its pattern and the IR before and after. `op`
/// is in the step before. None where the pass cannot be run by itself.
std::vector<Reason> findSimilarOps(const Trace &trace, const Step &step, OpId op,
                                   const std::stop_token &stop);

} // namespace lowerscope
