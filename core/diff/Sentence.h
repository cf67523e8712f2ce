#pragma once

#include "core/diff/StepDiff.h"

namespace lowerscope {

/// What a step did, in one plain sentence: its chief changes, and how many others there are.
std::string sentenceOf(const StepDiff &diff);

} // namespace lowerscope
