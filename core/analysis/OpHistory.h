// Gathers all that `lowerscope history` and the inspector tell of an op: its ancestry, its types and its
// casts.
#pragma once

#include "core/analysis/Ancestry.h"
#include "core/analysis/TypeHistory.h"
#include "core/diff/CastChain.h"

namespace lowerscope {

struct CastsInStep {
  int step = 0;
  CastChain chain;
};

/// All that is told of some ops: by `lowerscope history`, and by the inspector.
struct OpHistory {
  int step = 0;
  std::vector<OpId> ops;
  Ancestry ancestry;
  std::vector<TypeStage> types;   ///< Of a value of the first op.
  std::vector<CastsInStep> casts; ///< Those at the first op, then the new ones at what it was and became.
};

/// The history alone, which is quick.
OpHistory beginHistory(const Analysis &analysis, int step, std::vector<OpId> ops,
                       const std::stop_token &stop);
/// Adds the types and casts, which need every step's generic form. See `typeHistoryOf` for `value`.
void addTypes(OpHistory &history, const Analysis &analysis, int value, const std::stop_token &stop);

} // namespace lowerscope
