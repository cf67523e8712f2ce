// Explains the error of a pass that only checks the IR. What it refuses was made by an earlier pass.
#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// Fills in the cause. For a limit that is the largest buffer or vector of the function, and the pass that
/// made it.
void explainFailedCheck(const Analysis &analysis, const Diagnostic &diagnostic, Finding &finding,
                        const std::stop_token &stop);

} // namespace lowerscope
