// Records a whole recipe, stage by stage, into a trace.
#pragma once

#include "passes/driver/StageRecorder.h"

namespace lowerscope {

/// Runs a recipe pass by pass. A failing compiler makes a trace that says so, and a stop makes one
/// with the steps so far. Throws UserError where there is nothing to record, and Cancelled when
/// stopped before the input was read.
Trace record(const Recipe &recipe, const RecordOptions &options, const std::stop_token &stop);

} // namespace lowerscope
