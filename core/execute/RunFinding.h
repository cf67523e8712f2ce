// Turns an execution into findings, in the same form as those of the compiler's failures.
#pragma once

#include "core/execute/Execution.h"
#include "core/explain/Findings.h"

namespace lowerscope {

/// Such as "the result differs in 2 of 6 values".
std::string describeMismatch(const Mismatch &mismatch);

/// The op on a line that a run of this step has named, or none.
OpId opOnLine(const Analysis &analysis, int step, int line);

/// Puts the execution into the report, with its findings and its outcome.
void addResults(Report &report, const Analysis &analysis, std::shared_ptr<const Execution> execution,
                const std::stop_token &stop);

} // namespace lowerscope
