// Decides which value of a step stands for which value of the step before.
#pragma once

#include "core/diff/StepDiff.h"

namespace lowerscope {

/// Fills `formerValue` and `types` of a diff whose changes are known.
void pairValues(StepDiff &diff);

} // namespace lowerscope
