#pragma once

#include "core/ir/Snapshot.h"

#include <vector>

namespace lowerscope {

/// By op: whether it has an effect, or a result that something with an effect needs. An op is taken to have
/// an effect if it has no result, is named like one that has, or is given a buffer and is not known to only
/// read it.
std::vector<bool> liveOps(const Snapshot &snapshot);

/// Whether a branch decides if the op runs. Counted loops are taken to run.
bool isConditional(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
