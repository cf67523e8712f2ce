// Blames a crash or a hang, which names no op, on the ops that a reduction has left.
#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// The line with which a reduced file says that it is one.
std::string describeReduction(int opsBefore, int opsAfter);
/// That line of the trace's input; or empty, also where the input has been edited since.
std::string reductionNoteOf(const Trace &trace);

/// A crash or a hang names no op. Makes those that a reduction left of a step its cause.
void blameCrashOnRemainingOps(Finding &finding, const Analysis &analysis, int step,
                              const std::vector<OpId> &ops, const std::stop_token &stop);

} // namespace lowerscope
