#include "core/graph/FoldParts.h"

#include "core/graph/Labels.h"

#include <numeric>
#include <utility>

namespace lowerscope {
namespace {

class PartFolder {
public:
  PartFolder(Graph &graph, const GraphOptions &options)
      : graph(graph), options(options), members(graph.clusters.size()), shownAs(graph.nodes.size()),
        copyOfNode(graph.nodes.size()), isHidden(graph.clusters.size()), inputs(graph.nodes.size()) {
    std::iota(shownAs.begin(), shownAs.end(), 0);
    for (const GraphNode &node : graph.nodes)
      for (int frame = node.cluster; frame != none; frame = graph.clusters[frame].parent)
        if (graph.clusters[frame].isSource())
          members[frame].push_back(node.id);
    for (const GraphEdge &edge : graph.edges)
      inputs[edge.to].push_back(edge.from);
  }

  void run() {
    if (options.folding != ModelFolding::None)
      foldCopies();
    for (auto [isCopied, nodeOf] :
         {std::pair(&graph.isCopiedBefore, &graph.nodeOfBefore), {&graph.isCopiedAfter, &graph.nodeOfAfter}})
      for (int node : *nodeOf)
        isCopied->push_back(node != none && shownAs[node] != node);
    foldToNodes();
    reconnect();
  }

private:
  bool holds(int frame, int node) const { return std::ranges::binary_search(members[frame], node); }

  /// Its place in the frame, or none.
  int placeIn(int frame, int node) const {
    return holds(frame, node) ? int(std::ranges::lower_bound(members[frame], node) - members[frame].begin())
                              : none;
  }

  bool areAlike(int one, int other) const {
    return std::ranges::equal(members[one], members[other], [&](int a, int b) {
      const GraphNode &first = graph.nodes[a], &second = graph.nodes[b];
      // Each layer has arguments of its own for its weights.
      auto shown = [](const GraphNode &node) {
        return node.lines | std::views::drop(node.kind == NodeKind::Argument) | std::views::join;
      };
      return first.kind == second.kind && first.mark == second.mark && !first.isFailing &&
             !second.isFailing &&
             std::ranges::equal(shown(first), shown(second),
                                [](const LabelPiece &x, const LabelPiece &y) {
                                  return x.text == y.text && x.role == y.role;
                                }) &&
             std::ranges::equal(inputs[a], inputs[b],
                                [&](int x, int y) { return placeIn(one, x) == placeIn(other, y); });
    });
  }

  void foldCopies() {
    // By the frame around them, since the frames within a layer stand between it and the next.
    std::map<int, std::vector<int>> runs;
    for (int frame = 0; frame < graph.clusters.size(); ++frame) {
      const GraphCluster &layer = graph.clusters[frame];
      if (layer.round == 0)
        continue;
      std::vector<int> &run = runs[layer.parent];
      if (!run.empty() &&
          (graph.clusters[run.back()].round + 1 != layer.round || !areAlike(run.back(), frame)))
        copies.push_back(std::exchange(run, {}));
      run.push_back(frame);
    }
    std::ranges::move(runs | std::views::values, std::back_inserter(copies));
    std::erase_if(copies, [](const std::vector<int> &run) { return run.size() < 2; });
    // Outer layers first: what lies in a hidden one is gone.
    std::ranges::sort(copies);
    for (const std::vector<int> &run : copies)
      if (int first = members[run[0]][0]; shownAs[first] == first)
        drawOnce(run);
  }

  void drawOnce(const std::vector<int> &run) {
    auto chosen =
        std::ranges::find_if(run, [&](int frame) { return holds(frame, graph.nodeOf(options.selected)); });
    int drawn = chosen == run.end() ? run[0] : *chosen;
    for (int frame : run) {
      isHidden[frame] = frame != drawn;
      for (size_t i = 0; i < members[frame].size(); ++i) {
        shownAs[members[frame][i]] = members[drawn][i];
        copyOfNode[members[frame][i]].emplace_back(run[0], frame);
      }
    }
    GraphCluster &frame = graph.clusters[drawn];
    frame.copies = int(run.size());
    std::string name = concat("blocks ", graph.clusters[run[0]].round, "–", graph.clusters[run.back()].round,
                              " ×", run.size());
    frame.label = concat(name, drawn == run[0] ? "" : ", shown by " + frame.name,
                         frame.label.substr(frame.name.size()));
    frame.name = name;
  }

  void foldToNodes() {
    std::vector<bool> hasParts(graph.clusters.size());
    for (const GraphCluster &frame : graph.clusters)
      if (frame.isSource() && frame.parent != none)
        hasParts[frame.parent] = true;
    // A part comes after the one around it.
    for (int id = 0; id < graph.clusters.size(); ++id) {
      const GraphCluster &frame = graph.clusters[id];
      if (!frame.isSource() || members[id].size() < 2)
        continue;
      isHidden[id] = isHidden[id] || (frame.parent != none && isHidden[frame.parent]);
      auto toggled = options.toggledParts.find(frame.part);
      bool isToggled = toggled != options.toggledParts.end();
      if (isHidden[id] ||
          (isToggled ? toggled->second == none : options.folding != ModelFolding::Parts || hasParts[id]))
        continue;
      int changed =
          std::ranges::count_if(members[id], [&](int node) { return graph.nodes[node].hasChanged(); });
      if (changed > 0 && (!isToggled || toggled->second != graph.to))
        continue;
      isHidden[id] = true;
      foldToNode(frame, members[id], changed);
    }
  }

  /// The part takes the place of its last node, which gives its result.
  void foldToNode(const GraphCluster &frame, const std::vector<int> &nodes, int changed) {
    GraphNode &last = graph.nodes[nodes.back()];
    GraphNode part{.kind = NodeKind::Part,
                   .mark = changed > 0 ? NodeMark::Changed : NodeMark::Same,
                   .isFailing =
                       std::ranges::any_of(nodes, [&](int node) { return graph.nodes[node].isFailing; }),
                   .folding = Folding::Folded,
                   .op = last.op,
                   .dialect = last.dialect,
                   .lines = {{{frame.label, TextRole::Title}},
                             {{concat("▸ ", counted(nodes.size(), "node"),
                                      changed > 0 ? concat(", ", changed, " changed") : "")}}},
                   .cluster = frame.parent,
                   .id = last.id,
                   .part = frame.part};
    if (last.lines.back().back().role >= TextRole::Type)
      part.lines.push_back(last.lines.back());
    measure(part);
    last = std::move(part);
    for (int node : nodes)
      shownAs[node] = shownAs[node] == node ? last.id : shownAs[node];
  }

  void reconnect() {
    for (int &node : shownAs)
      while (shownAs[node] != node)
        node = shownAs[node];
    std::set<std::pair<int, int>> joined;
    std::vector<GraphEdge> edges;
    for (GraphEdge &edge : graph.edges) {
      // One from a copy to the next would close a circle.
      auto [own, other] = std::ranges::mismatch(copyOfNode[edge.from], copyOfNode[edge.to]);
      bool joinsCopies = own != copyOfNode[edge.from].end() && other != copyOfNode[edge.to].end() &&
                         own->first == other->first;
      bool isLoop = edge.from == edge.to && graph.nodes[shownAs[edge.from]].kind != NodeKind::Part;
      std::tie(edge.from, edge.to) = std::pair(shownAs[edge.from], shownAs[edge.to]);
      if (!joinsCopies && (edge.from != edge.to || isLoop) && joined.emplace(edge.from, edge.to).second)
        edges.push_back(std::move(edge));
    }
    graph.edges = std::move(edges);
    for (std::vector<int> *nodeOf : {&graph.nodeOfBefore, &graph.nodeOfAfter})
      for (int &node : *nodeOf)
        node = node == none ? none : shownAs[node];
    std::vector<int> kept;
    for (int node = 0; node < shownAs.size(); ++node)
      if (shownAs[node] == node)
        kept.push_back(node);
    graph.rearrange(kept);
  }

  Graph &graph;
  const GraphOptions &options;
  std::vector<std::vector<int>> members; ///< By part, its nodes in order.
  std::vector<int> shownAs;
  std::vector<std::vector<int>> copies; ///< Runs of identical layers.
  /// By node, the runs that it is in, from the outermost: each as its first layer, and the node's.
  std::vector<std::vector<std::pair<int, int>>> copyOfNode;
  std::vector<bool> isHidden;
  std::vector<std::vector<int>> inputs;
};

} // namespace

void foldParts(Graph &graph, const GraphOptions &options) {
  if ((options.folding != ModelFolding::None || !options.toggledParts.empty()) &&
      std::ranges::any_of(graph.clusters, &GraphCluster::isSource))
    PartFolder(graph, options).run();
}

} // namespace lowerscope
