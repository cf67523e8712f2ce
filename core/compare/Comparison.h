// Pairs the steps of two runs by their passes, and finds the first pair that differs.
#pragma once

#include "core/analysis/Analysis.h"

namespace lowerscope {

/// The states of two runs after a pass that one of them, or both, ran.
struct StepPair {
  int a = 0, b = 0;
  bool isInA = true,
       isInB = true; ///< Whether that run has the pass. Otherwise it is still at its step before.
  bool differs = false;
};

struct Comparison {
  Analysis a, b;
  std::vector<StepPair> pairs;
  bool weightsDiffer = false;
  bool weightsAreCompared = true; ///< False where a run lacks weights, and has no hash of them either.

  /// The first pair that differs, or null.
  const StepPair *divergence() const;
  const std::string &passOf(const StepPair &pair) const;
  /// How the two differ at a pair, in one sentence.
  std::string describe(const StepPair &pair) const;

  /// Both runs as one trace, for the views. Each step of B follows its partner in A, and is compared with
  /// that.
  Analysis merged() const;
  /// Of a pair's B side in that trace.
  int mergedStep(const StepPair &pair) const;
};

/// Aligns the top-level steps by their passes. Names of values and blocks, and locations, are no differences.
Comparison compareRuns(Analysis a, Analysis b, const std::stop_token &stop);

} // namespace lowerscope
