#pragma once

#include "core/probe/Unsupported.h"

namespace lowerscope {

/// Lowers each op by itself, from the step before the pass that is to blame, and lists those that fail.
/// Throws UserError where the tools cannot or may not be run.
UnsupportedOps findUnsupported(const Analysis &analysis, const std::stop_token &stop);

} // namespace lowerscope
