// Decides which ops are drawn inside their users, and not as nodes of their own.
#pragma once

#include "core/ir/Snapshot.h"

namespace lowerscope {

/// By op: whether it is drawn inside its users. These are constants, lists, fills, allocations,
/// casts that change nothing and index arithmetic, within `function`. `kept` ops never are.
std::vector<bool> findHelpers(const Snapshot &snapshot, OpId function, std::span<const OpId> kept);

/// Whether data flows through a helper, so that its users get edges from its operands.
bool carriesData(const Op &helper);

} // namespace lowerscope
