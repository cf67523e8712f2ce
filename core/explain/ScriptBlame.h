// Narrows the blame on a pass that ran a transform script to one op of that script, and words its handles.
#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// The steps of the script that this step ran, in order. None for any other step.
std::vector<int> scriptStepsOf(const Trace &trace, int step);

/// `isWrong` tells the steps that are known to show the fault. Where it tells none, the op is the last that
/// touched the finding's. The cause stays the pass.
void blameScriptOp(const Analysis &analysis, Finding &finding, const std::function<bool(int step)> &isWrong,
                   const std::stop_token &stop);

/// The payload ops that could be found in their step.
std::vector<OpRef> payloadOf(const Analysis &analysis, int step, const Handle &handle);
/// Such as "Takes %g: linalg.generic. Gives %loops: 2 scf.for." Empty unless the step is an op of a script.
std::string describeHandles(const Analysis &analysis, int step);

} // namespace lowerscope
