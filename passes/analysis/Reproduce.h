#pragma once

#include "core/export/Reproducer.h"
#include "core/trace/Trace.h"
#include "passes/driver/Process.h"

namespace lowerscope {

/// The smallest ready-made thing that is seen to do what the step did: the IR before it with its one
/// pass, or else with the pass that ran it, or else the whole input and pipeline. If none does, the
/// first, marked as not verified. A hang is given `hangLimit`. Throws UserError.
Reproducer makeReproducer(const Trace &trace, int step, std::optional<Seconds> hangLimit,
                          const std::stop_token &stop);

/// Throws UserError if writing to `output` would replace the input.
void requireNotTheInput(const Trace &trace, const std::string &output);

} // namespace lowerscope
