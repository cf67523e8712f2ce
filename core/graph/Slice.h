// Cuts a graph into pieces that can be laid out, and ends the edges that are too long to follow in stubs.
#pragma once

#include "core/graph/Graph.h"

namespace lowerscope {

/// A graph or a piece of it, ready to be laid out. Edges to other pieces, and long edges
/// within it, end in stubs. Edges and clusters use the slice's own numbering.
struct GraphSlice {
  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;
  std::vector<GraphCluster> clusters;
  double width = 0, height = 0;
  std::string_view engine; ///< That laid it out.

  /// The node that is not a stub and has this id in the whole graph, or none.
  int find(int id) const;
};

/// Whether it goes against the text. Rows follow the text, so an engine takes it from its end to its start.
bool leadsUpwards(const GraphSlice &slice, const GraphEdge &edge);

/// Consecutive ranges of nodes, cut where few edges cross.
std::vector<Span> cutIntoSlices(const Graph &graph);

/// The node to look at first in a graph that is not empty: that of `op`, or else the first that changed.
int focusOf(const Graph &graph, OpRef op);

int partWith(const std::vector<Span> &parts, int node);

GraphSlice sliceOf(const Graph &graph, Span nodes);
/// Each node has the same place in it as in the graph.
GraphSlice sliceOf(const Graph &graph);

} // namespace lowerscope
