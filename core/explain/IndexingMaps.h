#pragma once

#include "core/explain/Explanation.h"

namespace lowerscope {

/// Checks a linalg op's maps against its loops and operands, in the order in which MLIR does.
std::optional<Explanation> explainIndexingMaps(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
