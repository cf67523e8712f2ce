// Lists the ops that a pipeline cannot lower, by running the compiler on each alone.
#pragma once

#include "core/unsupported/Unsupported.h"

namespace lowerscope {

/// Lowers each op by itself, from the step before the pass that is to blame, and lists those that fail.
/// Throws UserError where the tools cannot or may not be run.
UnsupportedOps findUnsupported(const Analysis &analysis, const std::stop_token &stop);

} // namespace lowerscope
