// Takes one of IREE's executables out of its module, as `iree-compile` takes it by itself.
#pragma once

#include "core/dispatch/Dispatches.h"

namespace lowerscope::hal {

/// The executable around a dispatch, as it was before code generation. Nothing where no step has it so.
std::optional<std::string> executableSourceOf(const Analysis &analysis, const Dispatch &dispatch);

} // namespace lowerscope::hal
