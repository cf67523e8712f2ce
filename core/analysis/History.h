#pragma once

#include "core/analysis/Analysis.h"

namespace lowerscope {

/// The ops of one step that an op was, or became.
struct HistoryEntry {
  int step = 0;
  std::vector<OpId> ops;
  OpId principal = none; ///< None once the op is gone.
  std::string name, type;
  Evidence evidence = Evidence::Exact; ///< Of the whole way from the op that was asked about.
};

/// The step in which the op first is, and each later step that touched it.
std::vector<HistoryEntry> historyOf(const Analysis &analysis, OpRef op, const std::stop_token &stop);

/// The op that stands for `op` in another step, or none.
OpId followOp(const Analysis &analysis, OpRef op, int step, const std::stop_token &stop);

struct Origin {
  InputOp input;
  Evidence evidence = Evidence::Exact;
};

/// The op of the user's file that `op` was chiefly made from.
std::optional<Origin> originOf(const Analysis &analysis, OpRef op, const std::stop_token &stop);

} // namespace lowerscope
