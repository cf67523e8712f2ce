// Says whether a trace can be run again, and from which input. One that was recorded elsewhere may lack the
// command, the input or the user's trust.
#pragma once

#include "core/trace/Trace.h"

namespace lowerscope {

/// What makes a saved trace again: on its input file where that is unchanged, and otherwise on the
/// saved text. Throws UserError for dumps, which do not say how they were made.
Recipe recipeToRerun(const Trace &trace);

/// Throws UserError unless the step's pass may be run on the step before. `why` starts the message.
void requireRerunnable(const Trace &trace, int step, std::string_view why);

} // namespace lowerscope
