// Words why an op was not vectorized. Each dialect checks its own conditions, and all share the rest.
#pragma once

#include "core/ir/Constants.h"
#include "core/why/Why.h"

namespace lowerscope {

/// The condition that fails, and the op that it is about if that is another.
struct VectorObstacle {
  std::string words; ///< Empty where all that is known allows it.
  OpId op = none;
};

struct Vectorizer {
  const Step &step;
  MixedIntegers sizes;  ///< Those that the op of a script asks for.
  bool areKnown = true; ///< False for a pass that chooses its own, and for a script in a library.
};

/// Nothing where no pass was to vectorize, or where the op is gone or has vectors after it.
std::vector<Reason>
explainNotVectorized(const Question &question,
                     const std::function<VectorObstacle(const Snapshot &, OpId, const Vectorizer &)> &check);

} // namespace lowerscope
