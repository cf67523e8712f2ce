// Answers "why?" for one op, or for a step. It asks the compiler where that may be run, and says what it
// could not ask.
#pragma once

#include "core/patterns/Definitions.h"
#include "core/why/Why.h"

namespace lowerscope {

/// Without an op it gives the step's remarks, and what the handles of its script hold.
Answer askWhy(const Analysis &analysis, OpRef op, const SourceRoots &roots, const std::stop_token &stop);

} // namespace lowerscope
