// Checks warn of faults in IR that verifies. Each registers itself, as an explainer does, and reads the text
// alone until it has a suspect, so that a healthy run seldom needs its tool again.
#pragma once

#include "core/explain/Findings.h"
#include "core/support/Registered.h"

namespace lowerscope {

/// An op that is wrong in itself, if it ever runs.
struct Suspect {
  OpId op = none;
  Explanation explanation;
};

/// It looks at one step. Dead ops, and those under a branch, are then dropped from its suspects.
struct StepCheck {
  std::string_view name;
  std::vector<Suspect> (*find)(const Snapshot &snapshot);
};

/// It looks at a whole run that ended well.
struct RunCheck {
  std::string_view name;
  std::vector<Finding> (*find)(const Analysis &analysis, const std::stop_token &stop);
};

/// What the step checks find in the steps that ended well, each fault in the first step that shows it.
std::vector<Finding> findFaultyOps(const Analysis &analysis, const std::stop_token &stop);
/// Those, and what the run checks find.
std::vector<Finding> findSilentFaults(const Analysis &analysis, const std::stop_token &stop);

/// The first step that has IR, and those that changed it on the way to the last.
std::vector<int> changingSteps(const Trace &trace);
/// A warning whose cause is its own step and op.
Finding warningAt(const Analysis &analysis, OpRef op, Explanation explanation, const std::stop_token &stop);

} // namespace lowerscope
