// Frames the nodes that come from one part of the model. Every step gets the same parts.
#pragma once

#include "core/graph/Graph.h"

namespace lowerscope {

/// Puts frames around the nodes that come from one call in the model's source, such as a layer or its
/// attention. What is a group, and its name, is decided on `input`, so that every step has the same ones.
void groupBySource(Graph &graph, const StepDiff &diff, const GraphOptions &options);

} // namespace lowerscope
