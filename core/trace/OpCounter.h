// Counts the ops of one step after another. Most passes leave most of a large module as it was, so only the
// ops directly in it that have changed are read again.
#pragma once

#include "core/trace/Trace.h"

namespace lowerscope {

class OpCounter {
public:
  /// `module` is as a tool printed it.
  OpCounts count(const IrTextPtr &module);

private:
  std::unordered_map<uint64_t, OpCounts> known; ///< By the hash of a text in the last step.
};

} // namespace lowerscope
