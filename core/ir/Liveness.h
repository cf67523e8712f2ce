// Says which ops matter to a program's behaviour, and which of them are sure to run.
#pragma once

#include "core/ir/Snapshot.h"

#include <vector>

namespace lowerscope {

/// Of its own, and not through the ops in it.
bool hasEffect(const Snapshot &snapshot, OpId op);

/// By op: whether it has an effect, or a result that something with an effect needs. An op whose effects
/// nothing describes is taken to have one if it has no result, or is given a buffer or a reference.
std::vector<bool> liveOps(const Snapshot &snapshot);

/// Whether a branch decides if the op runs. Counted loops are taken to run.
bool isConditional(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
