// Finds the steps of a recording from which its later passes can be run again.
#pragma once

#include "core/reduce/Candidate.h"
#include "core/trace/Trace.h"

#include <stop_token>

namespace lowerscope {

/// A step of a recording, and the passes from there on.
struct ReplayPoint {
  int step = 0;
  std::vector<PlannedStage> stages;
  bool isWholeInput = false; ///< The user's own text and command, in place of step 0 and the passes that ran.
};

/// The places from which steps `first` to `last` can be run again, the latest first. A `first` of 0 is the
/// input.
std::vector<ReplayPoint> replayPointsFor(const Trace &trace, int first, int last,
                                         const std::stop_token &stop);

/// The input with every stage, as the user gave them. Nothing for dumps, which lack both.
std::optional<ReplayPoint> wholeRun(const Trace &trace, const std::stop_token &stop);

/// The start's IR. Dumps leave out the weights, which some failures need; without any, `withWeights` gives
/// nothing.
std::string textOf(const Trace &trace, const ReplayPoint &start);
std::optional<std::string> textWithWeights(const Trace &trace, const ReplayPoint &start);

} // namespace lowerscope
