// Says in one plain sentence what a step did.
#pragma once

#include "core/diff/StepDiff.h"
#include "core/trace/Trace.h"

namespace lowerscope {

/// What a step did, in one plain sentence: its chief changes, and how many others there are.
/// Where `isTold` is given, only of the changes that it takes.
std::string sentenceOf(const StepDiff &diff, const std::function<bool(const OpChange &)> &isTold = {});
/// The same, with word of a pass that did not end well. Empty where no two steps are compared.
std::string sentenceOf(const StepDiff &diff, const Step &step);

} // namespace lowerscope
