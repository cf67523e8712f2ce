// Names the op that a pass got wrong, by comparing the values that both sides of the pass computed.
#pragma once

#include "core/diff/StepDiff.h"
#include "core/execute/Execution.h"
#include "core/execute/Instrument.h"

namespace lowerscope {

using Observations = std::map<Watch, Watched>;

/// Fills in the op that a pass got wrong, from the values that both sides of it computed on the same inputs.
/// Either side may have none.
void nameWrongOp(const StepDiff &diff, const Observations &before, const Observations &after,
                 Diagnosis &diagnosis);

} // namespace lowerscope
