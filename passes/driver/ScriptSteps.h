// Gives each op of a transform script a child step, by running the script once more with prints in it.
#pragma once

#include "core/trace/Trace.h"
#include "passes/driver/Process.h"

namespace lowerscope {

/// The later steps get other numbers. A script stays one step where the tool cannot run it so, or where that
/// run does not end in the recorded IR. Throws Cancelled.
void addScriptSteps(Trace &trace, std::optional<Seconds> limit, const std::stop_token &stop);

} // namespace lowerscope
