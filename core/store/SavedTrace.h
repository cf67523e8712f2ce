// Reads and writes `.lscope` files, which docs/trace-format.md describes. Every released format must go on
// opening.
#pragma once

#include "core/analysis/Analysis.h"
#include "core/support/DataFile.h"

/// `.lscope` files. docs/trace-format.md describes them; every released format must go on opening.
namespace lowerscope {

struct SavedFacts {
  bool holdsWeights = false;
};

/// Asks the analysis's replayer for every step's types and links, so that the file needs no compiler.
/// Throws UserError.
/// Without `results`, those that the trace was opened with are kept.
SavedFacts saveTrace(const Analysis &analysis, const std::string &path, const std::stop_token &stop,
                     const Execution *results = nullptr);

struct SavedTrace {
  Trace trace;
  /// Answers from the file. It runs nothing, unless the trace is trusted.
  std::shared_ptr<const Replayer> replayer;
  std::vector<DataFile> dialectFiles; ///< Those of its author that it needs.
};

/// `tool` is asked about the ops that the file has no answer for, once the trace is trusted. Throws
/// UserError.
SavedTrace loadTrace(const std::string &path, const std::string &shownName,
                     std::shared_ptr<const Replayer> tool);

} // namespace lowerscope
