// Says in one plain sentence what a step did.
#pragma once

#include "core/diff/StepDiff.h"
#include "core/trace/Trace.h"

namespace lowerscope {

/// What a step did, in one plain sentence: its chief changes, and how many others there are.
std::string sentenceOf(const StepDiff &diff);
/// The same, with word of a pass that did not end well. Empty where no two steps are compared.
std::string sentenceOf(const StepDiff &diff, const Step &step);

} // namespace lowerscope
