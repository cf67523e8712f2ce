// Turns one of IREE's early steps back into a function from tensors to tensors, which the reference lowering
// can run. It only takes away the ABI, and so shares no code with the compiler that it is to check.
#pragma once

#include "core/trace/Trace.h"

namespace lowerscope::hal {

/// Whether the program still computes on tensors, so that `iree-compile` takes it as an input.
bool isBeforeScheduling(const Step &step);

/// For a pass that widens or narrows this element type in the whole program, its flag. Otherwise empty.
std::string flagThatRetypes(std::string_view pass, std::string_view element);

/// Nothing where the step has ops that only IREE can lower, such as outlined dispatches.
std::optional<std::string> hostProgramOf(const Snapshot &snapshot, std::string_view entry);

} // namespace lowerscope::hal
