#include "core/graph/Slice.h"

#include "core/graph/Labels.h"

#include "core/support/Text.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace lowerscope {
namespace {

constexpr int shortestSlice = 70, longestSlice = 120;
/// No eye can follow an edge over more nodes than this, unless it is one of few from its source, as a
/// residual connection is.
constexpr int longestEdge = 48, longestLoneEdge = 240, fewUsers = 3;

class Slicer {
public:
  Slicer(const Graph &graph, Span range) : graph(graph), range(range) {}

  GraphSlice run() {
    for (int id : range.ids()) {
      slice.nodes.push_back(graph.nodes[id]);
      slice.nodes.back().cluster = adoptCluster(graph.nodes[id].cluster);
    }
    std::map<int, std::vector<const GraphEdge *>> leaving;
    std::vector<int> users(graph.nodes.size());
    for (const GraphEdge &edge : graph.edges)
      ++users[edge.from];
    for (const GraphEdge &edge : graph.edges) {
      bool isLone = users[edge.from] <= fewUsers && edge.kind != EdgeKind::Former &&
                    graph.nodes[edge.from].kind != NodeKind::Argument;
      bool near =
          std::abs(edge.to - edge.from) <= (isLone ? longestLoneEdge : longestEdge) || !edge.fault.empty();
      if (has(edge.from) && has(edge.to) && near) {
        addEdge(edge, edge.from - range.begin, edge.to - range.begin);
        continue;
      }
      if (edge.kind == EdgeKind::Order)
        continue;
      if (has(edge.to))
        addEdge(edge, addStub(edge.from, edge.to, describe(edge.from), true), edge.to - range.begin);
      if (has(edge.from))
        leaving[edge.from].push_back(&edge);
    }
    for (const auto &[from, edges] : leaving) {
      const GraphEdge &first = **std::ranges::min_element(edges, {}, &GraphEdge::to);
      std::string text = edges.size() == 1 ? describe(first.to) : counted(edges.size(), "more user");
      addEdge({.kind = first.kind}, from - range.begin, addStub(first.to, from, text, false));
    }
    colourFrames();
    return std::move(slice);
  }

private:
  bool has(int id) const { return id >= range.begin && id < range.end; }

  std::string describe(int id) const { return shorten(graph.nodes[id].lines[0][0].text, 30); }

  void colourFrames() {
    std::vector<std::map<std::string_view, int>> counts(slice.clusters.size());
    for (const GraphNode &node : slice.nodes)
      for (int cluster = node.cluster; cluster != none && !node.dialect.empty();
           cluster = slice.clusters[cluster].parent)
        if (slice.clusters[cluster].isSource())
          ++counts[cluster][node.dialect];
    for (size_t i = 0; i < counts.size(); ++i)
      if (!counts[i].empty())
        slice.clusters[i].dialect =
            std::ranges::max_element(counts[i], {}, [](const auto &entry) { return entry.second; })->first;
  }

  int adoptCluster(int cluster) {
    if (cluster == none)
      return none;
    if (auto known = clusters.find(cluster); known != clusters.end())
      return known->second;
    GraphCluster copy = graph.clusters[cluster];
    copy.parent = adoptCluster(copy.parent);
    slice.clusters.push_back(std::move(copy));
    return clusters[cluster] = int(slice.clusters.size()) - 1;
  }

  int addStub(int target, int beside, const std::string &text, bool showsType) {
    const GraphNode &far = graph.nodes[target];
    GraphNode stub{.kind = NodeKind::Stub,
                   .op = far.op,
                   .dialect = far.dialect,
                   .cluster = slice.nodes[beside - range.begin].cluster,
                   .id = target};
    stub.lines.push_back({{concat(target < beside ? "↑ " : "↓ ", text), TextRole::Type}});
    if (showsType && far.kind != NodeKind::Block && far.lines.back().back().role >= TextRole::Type)
      stub.lines.push_back(far.lines.back());
    measure(stub);
    slice.nodes.push_back(std::move(stub));
    return int(slice.nodes.size()) - 1;
  }

  void addEdge(GraphEdge edge, int from, int to) {
    edge.from = from;
    edge.to = to;
    slice.edges.push_back(std::move(edge));
  }

  const Graph &graph;
  Span range;
  GraphSlice slice;
  std::map<int, int> clusters;
};

} // namespace

int GraphSlice::find(int id) const {
  auto found = std::ranges::find_if(
      nodes, [&](const GraphNode &node) { return node.id == id && node.kind != NodeKind::Stub; });
  return found == nodes.end() ? none : found - nodes.begin();
}

bool leadsUpwards(const GraphSlice &slice, const GraphEdge &edge) {
  return edge.from > edge.to && slice.nodes[edge.from].kind != NodeKind::Stub;
}

std::vector<Span> cutIntoSlices(const Graph &graph) {
  int count = graph.nodes.size();
  // crossing[i] is the cost of a cut before node i.
  std::vector<int> crossing(count + 2);
  for (const GraphEdge &edge : graph.edges) {
    if (std::abs(edge.to - edge.from) > longestEdge)
      continue;
    int weight = edge.fault.empty() ? 1 : 100;
    crossing[std::min(edge.from, edge.to) + 1] += weight;
    crossing[std::max(edge.from, edge.to) + 1] -= weight;
  }
  std::partial_sum(crossing.begin(), crossing.end(), crossing.begin());
  for (int i = 1; i < count; ++i)
    if (graph.nodes[i].cluster != none && graph.nodes[i].cluster == graph.nodes[i - 1].cluster)
      crossing[i] += 4;

  std::vector<Span> slices;
  for (int begin = 0; begin < count;) {
    int end = count;
    if (count - begin > longestSlice) {
      int latest = std::min(begin + longestSlice, count - shortestSlice / 2);
      end = std::min_element(crossing.begin() + begin + shortestSlice, crossing.begin() + latest + 1) -
            crossing.begin();
    }
    slices.push_back({begin, end});
    begin = end;
  }
  return slices;
}

int focusOf(const Graph &graph, OpRef op) {
  if (int node = graph.nodeOf(op); node != none)
    return node;
  auto changed =
      std::ranges::find_if(graph.nodes, [](const GraphNode &node) { return node.mark != NodeMark::Same; });
  return changed == graph.nodes.end() ? 0 : changed->id;
}

int partWith(const std::vector<Span> &parts, int node) {
  return std::ranges::upper_bound(parts, node, {}, &Span::end) - parts.begin();
}

GraphSlice sliceOf(const Graph &graph) {
  return sliceOf(graph, {0, int(graph.nodes.size())});
}

GraphSlice sliceOf(const Graph &graph, Span nodes) {
  return Slicer(graph, nodes).run();
}

} // namespace lowerscope
