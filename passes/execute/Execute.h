// Runs the steps of a trace, to find the pass that changes the program's result.
#pragma once

#include "core/execute/Execution.h"
#include "core/explain/Findings.h"

namespace lowerscope {

/// Called with each step that has been run, the number of those, and of all that there are. A later call may
/// overrule an earlier one.
using ExecuteProgress = std::function<void(int step, const StepResult &result, int done, int total)>;

/// Runs the steps, and returns `examined` with the execution and with what it found in front. Throws
/// UserError for a bad request, and where no step can be run.
Report execute(const Analysis &analysis, Report examined, const ExecutionRequest &request,
               const ExecuteProgress &onProgress, const std::stop_token &stop);

} // namespace lowerscope
