// Searches for the smallest candidate that passes a test. The result does not depend on how the threads are
// timed.
#pragma once

#include "core/reduce/Reductions.h"

#include <stop_token>

namespace lowerscope {

struct ReductionProgress {
  int ops = 0, passes = 0, attempts = 0;
  std::string_view reduction; ///< What is being taken away.
};

struct ReducerSetup {
  /// Whether a candidate still fails in the same way. Called from several threads at once.
  std::function<bool(const Candidate &, const std::string &text)> test;
  std::function<void(const ReductionProgress &)> onProgress;
  std::set<OpId> focus; ///< The ops under suspicion, as `MutableOp::source` names them.
  bool keepsPipeline = false;
};

struct Reduced {
  Candidate best;
  int attempts = 0;
  bool isMinimal = false; ///< No reduction has a single place left. False after a stop.
};

/// `start` must pass the test. A stop is no error: the best so far is returned.
Reduced reduce(Candidate start, const ReducerSetup &setup, const std::stop_token &stop);

} // namespace lowerscope
