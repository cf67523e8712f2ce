// Makes a model's graph smaller: identical layers are drawn once, and a part may be one node.
#pragma once

#include "core/graph/Graph.h"

namespace lowerscope {

/// For a graph that is grouped by source. A layer is a copy of the one before only if the step did the same
/// to both. A part with a change or a failure is folded only in the step in which that was asked for.
void foldParts(Graph &graph, const GraphOptions &options);

} // namespace lowerscope
