#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// An op that is wrong in itself, if it ever runs.
struct Suspect {
  OpId op = none;
  Explanation explanation;
};

/// These look at one step.
std::vector<Suspect> findImpossibleCasts(const Snapshot &snapshot);
std::vector<Suspect> findBadIndices(const Snapshot &snapshot);

/// These look at the whole run.
using RunCheck = std::vector<Finding>(const Analysis &analysis, const std::stop_token &stop);
RunCheck findAssumedSizes;
RunCheck findLostSizes;
RunCheck findLeftovers;

/// The first step that has IR, and those that changed it on the way to the last.
std::vector<int> changingSteps(const Trace &trace);
/// A warning whose cause is its own step and op.
Finding warningAt(const Analysis &analysis, OpRef op, Explanation explanation, const std::stop_token &stop);

} // namespace lowerscope
