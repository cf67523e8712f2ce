// Collects inputs on which the reference is defined, within the time budget.
#pragma once

#include "passes/execute/Oracle.h"
#include <set>

namespace lowerscope {

/// The inputs on which a reference is defined.
struct Sample {
  /// Of the first input, without checks. Where it was not run, nothing else is filled in.
  ProgramRun probe;
  Inputs probed;
  std::vector<Trial> trials; ///< The plainest first.
  int discarded = 0;
  /// Why the first input was discarded; and the first that was for a fault with memory.
  std::optional<ProgramRun> firstStop, memoryFault;
  std::vector<Shapes> shapes, refusedShapes;
  std::vector<Branch> branches; ///< Over all trials.
  bool isHeavy = false;         ///< The budget leaves no time for checks.
};

/// Runs the reference on the input that was given; or else on as many as a share of the budget allows.
Sample sampleInputs(Oracle &reference, const ProgramConstants &constants);

} // namespace lowerscope
