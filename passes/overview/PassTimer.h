// Times each pass of a trace by the tool's own clock.
#pragma once

#include "core/trace/Trace.h"

#include <functional>
#include <stop_token>

namespace lowerscope {

/// Runs each pass that ended well once more, alone and on one thread, and hands over the time that the tool
/// gives for it, without reading, verifying and printing. A pass that cannot be run by name is left out.
/// Throws UserError.
void timePasses(const Trace &trace, const std::function<void(int step, double seconds)> &take,
                const std::stop_token &stop);

} // namespace lowerscope
