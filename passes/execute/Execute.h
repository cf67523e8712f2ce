#pragma once

#include "core/execute/Execution.h"
#include "core/explain/Findings.h"

namespace lowerscope {

/// Called from any thread with the number of steps that have been run, and of all that will be.
using ExecuteProgress = std::function<void(int done, int total)>;

/// Runs every step, and returns `examined` with the execution and with what it found in front. Throws
/// UserError for a bad request, and where no step can be run.
Report execute(const Analysis &analysis, Report examined, const TrialRequest &request,
               const ExecuteProgress &onProgress, const std::stop_token &stop);

} // namespace lowerscope
