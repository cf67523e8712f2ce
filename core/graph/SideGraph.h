// Builds the graph of one side of a diff, with edges through values, buffers and branches.
#pragma once

#include "core/graph/Graph.h"

namespace lowerscope {

/// The graph of `function` in the earlier or the later step of a diff, marked with what changed.
/// Only that side's `nodeOf` table is filled.
Graph buildSideGraph(const StepDiff &diff, bool later, OpId function, const GraphOptions &options);

} // namespace lowerscope
