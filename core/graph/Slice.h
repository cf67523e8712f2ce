#pragma once

#include "core/graph/Graph.h"

namespace lowerscope {

/// One piece of a graph, small enough to lay out at once. Edges to other pieces, and long edges
/// within it, end in stubs. Edges and clusters use the slice's own numbering.
struct GraphSlice {
  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;
  std::vector<GraphCluster> clusters;
  double width = 0, height = 0;
  std::string notice; ///< Why the layout is a plain one, if it is.

  /// The node that is not a stub and has this id in the whole graph, or none.
  int find(int id) const;
};

/// Consecutive ranges of nodes, cut where few edges cross.
std::vector<Span> cutIntoSlices(const Graph &graph);

/// The node to look at first in a graph that is not empty: that of `op`, or else the first that changed.
int focusOf(const Graph &graph, OpRef op);

int partWith(const std::vector<Span> &parts, int node);

GraphSlice sliceOf(const Graph &graph, Span nodes);

} // namespace lowerscope
