// Checks text that the user has edited, and finds the passes that are left to run on it.
#pragma once

#include "core/trace/Trace.h"

#include <stop_token>

namespace lowerscope {

/// What the tool says against some text as its input, by the lines of that text. The recipe gives the tool,
/// its flags and the chunk. Throws UserError.
std::vector<Diagnostic> checkEditedText(std::string_view text, const Recipe &recipe,
                                        const std::stop_token &stop);

/// The stages that are left after a step, run or not. After a child step, its parent runs again. Throws
/// UserError.
std::vector<Stage> stagesAfter(const Trace &trace, int step, const std::stop_token &stop);

} // namespace lowerscope
