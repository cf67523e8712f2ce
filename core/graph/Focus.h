// Narrows a graph to what is connected with some ops.
#pragma once

#include "core/analysis/Analysis.h"
#include "core/graph/Graph.h"

namespace lowerscope {

/// By node: whether the focus keeps it. Empty where it keeps all.
std::vector<bool> nodesInFocus(const Graph &graph, const GraphFocus &focus);

/// The focus of this kind on an op of the diff.
GraphFocus focusOn(const Analysis &analysis, const StepDiff &diff, FocusKind kind, OpRef op, int hops,
                   const std::stop_token &stop);

/// The options, with all that is needed to group a graph by the model's call stacks.
GraphOptions groupedByModel(GraphOptions options, const Analysis &analysis);

/// Such as "the producers of linalg.matmul". Empty without a focus.
std::string describeFocus(const GraphFocus &focus);

} // namespace lowerscope
