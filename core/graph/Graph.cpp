#include "core/graph/Graph.h"

#include "core/graph/Focus.h"
#include "core/graph/FoldParts.h"
#include "core/graph/Labels.h"
#include "core/graph/SideGraph.h"
#include "core/graph/SourceGroups.h"
#include "core/ir/OpTraits.h"

#include <algorithm>
#include <numeric>

namespace lowerscope {
namespace {

/// The function on the other side of the diff.
OpId otherSide(const StepDiff &diff, OpId function, bool fromLater) {
  std::span<const Link> links =
      fromLater ? diff.lineage->sourcesOf(function) : diff.lineage->targetsOf(function);
  if (links.empty())
    return none;
  return fromLater ? enclosingFunction(*diff.before, links[0].before)
                   : enclosingFunction(*diff.after, links[0].after);
}

/// Lets an op of the side that is not drawn be found at the node of what it was or became.
void findAcross(Graph &graph, const StepDiff &diff, bool drawsLater) {
  if (!drawsLater) {
    for (OpId to = 0; to < diff.after->ops.size(); ++to)
      if (std::span<const Link> sources = diff.lineage->sourcesOf(to); !sources.empty())
        graph.nodeOfAfter[to] = graph.nodeOfBefore[sources[0].before];
    return;
  }
  std::vector<OpId> heirs;
  for (OpId from = 0; from < diff.before->ops.size(); ++from) {
    std::span<const Link> targets = diff.lineage->targetsOf(from);
    heirs.clear();
    for (const Link &link : targets)
      if (link.kind == targets[0].kind)
        heirs.push_back(link.after);
    if (!heirs.empty())
      graph.nodeOfBefore[from] = graph.nodeOfAfter[principalOp(*diff.after, heirs)];
  }
}

/// Adds the nodes of `earlier` whose ops are gone, each after the node that preceded it.
void addRemovedOps(Graph &graph, const Graph &earlier, const StepDiff &diff) {
  std::vector<int> counterpart(earlier.nodes.size(), none);
  std::vector<int> follows(graph.nodes.size());
  std::iota(follows.begin(), follows.end(), 0);
  std::vector<int> arguments;
  for (const GraphNode &node : graph.nodes)
    if (node.kind == NodeKind::Argument)
      arguments.push_back(node.id);

  int kept = graph.nodes.size(), previous = none;
  for (const GraphNode &node : earlier.nodes) {
    int change = node.kind == NodeKind::Op ? diff.changeOfBefore[node.op.op] : none;
    if (change != none && diff.changes[change].status == ChangeStatus::Removed) {
      counterpart[node.id] = graph.nodeOfBefore[node.op.op] = graph.nodes.size();
      GraphNode &ghost = graph.nodes.emplace_back(node);
      ghost.cluster = none;
      ghost.folding = Folding::None;
      follows.push_back(previous);
    } else if (node.kind == NodeKind::Argument) {
      auto same = std::ranges::find_if(
          arguments, [&](int id) { return graph.nodes[id].lines[0][0].text == node.lines[0][0].text; });
      counterpart[node.id] = same == arguments.end() ? none : *same;
      previous = std::max(previous, counterpart[node.id]);
    } else {
      counterpart[node.id] = graph.nodeOfBefore[node.op.op];
      if (counterpart[node.id] != none && counterpart[node.id] < kept)
        previous = counterpart[node.id];
    }
  }
  for (OpId from = 0; from < earlier.nodeOfBefore.size(); ++from)
    if (graph.nodeOfBefore[from] == none && earlier.nodeOfBefore[from] != none)
      graph.nodeOfBefore[from] = counterpart[earlier.nodeOfBefore[from]];
  for (const GraphEdge &edge : earlier.edges) {
    int from = counterpart[edge.from], to = counterpart[edge.to];
    if (edge.kind != EdgeKind::Order && from != none && to != none && from != to &&
        std::max(from, to) >= kept)
      graph.edges.push_back({.from = from, .to = to, .kind = EdgeKind::Former});
  }
  std::vector<int> order(graph.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int node) { return follows[node]; });
  graph.rearrange(order);
  // These start at an op that has become a helper, and so is now drawn inside its user.
  std::erase_if(graph.edges,
                [](const GraphEdge &edge) { return edge.kind == EdgeKind::Former && edge.from > edge.to; });
}

/// Compilers hoist weights and their casts to the top. Each is drawn just before its first user.
void sinkSources(Graph &graph) {
  std::vector<int> place(graph.nodes.size(), int(graph.nodes.size()));
  std::vector<bool> hasInput(graph.nodes.size());
  for (const GraphEdge &edge : graph.edges) {
    hasInput[edge.to] = true;
    place[edge.from] = std::min(place[edge.from], edge.to);
  }
  auto sinks = [&](int id) {
    const GraphNode &node = graph.nodes[id];
    return node.kind == NodeKind::Op && node.folding != Folding::Open && !hasInput[id] &&
           place[id] < graph.nodes.size();
  };
  std::vector<int> order(graph.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int id) { return sinks(id) ? 2 * place[id] - 1 : 2 * id; });
  graph.rearrange(order);
}

void keepFocus(Graph &graph, const GraphFocus &focus) {
  std::vector<bool> kept = nodesInFocus(graph, focus);
  std::vector<int> order;
  for (int id = 0; id < kept.size(); ++id)
    if (kept[id])
      order.push_back(id);
  if (!kept.empty())
    graph.rearrange(order);
}

/// Keeps what changed, and its direct neighbours for context.
void keepChanges(Graph &graph) {
  auto changed = [&](int id) { return graph.nodes[id].hasChanged(); };
  std::vector<bool> shown(graph.nodes.size());
  for (const GraphEdge &edge : graph.edges)
    if (edge.kind != EdgeKind::Order && (changed(edge.from) || changed(edge.to)))
      shown[edge.from] = shown[edge.to] = true;
  std::vector<int> order;
  for (int id = 0; id < graph.nodes.size(); ++id)
    if (shown[id] || changed(id))
      order.push_back(id);
  graph.rearrange(order);
}

} // namespace

int Graph::nodeOf(OpRef op) const {
  return !op ? none : op.step == to ? nodeOfAfter[op.op] : op.step == from ? nodeOfBefore[op.op] : none;
}

bool Graph::isInHiddenCopy(OpRef op) const {
  const std::vector<bool> &isCopied = op.step == to ? isCopiedAfter : isCopiedBefore;
  return nodeOf(op) != none && !isCopied.empty() && isCopied[op.op];
}

void Graph::rearrange(const std::vector<int> &order) {
  std::vector<int> place(nodes.size(), none);
  std::vector<GraphNode> kept;
  kept.reserve(order.size());
  for (int old : order) {
    kept.push_back(std::move(nodes[old]));
    place[old] = kept.back().id = int(kept.size()) - 1;
  }
  nodes = std::move(kept);
  for (GraphEdge &edge : edges) {
    edge.from = place[edge.from];
    edge.to = place[edge.to];
  }
  std::erase_if(edges, [](const GraphEdge &edge) { return edge.from == none || edge.to == none; });
  for (std::vector<int> *table : {&nodeOfBefore, &nodeOfAfter})
    for (int &node : *table)
      node = node == none ? none : place[node];
}

bool GraphNode::hasChanged() const {
  return mark != NodeMark::Same || isFailing || std::ranges::any_of(lines, [](const LabelLine &line) {
           return std::ranges::count(line, TextRole::ChangedType, &LabelPiece::role) > 0;
         });
}

void GraphEdge::measure() {
  auto [left, right] = std::ranges::minmax(spline | std::views::transform(&Point::x));
  auto [top, bottom] = std::ranges::minmax(spline | std::views::transform(&Point::y));
  bounds = {.x = left - 10, .y = top - 10, .width = right - left + 20, .height = bottom - top + 20};
}

static void markRoles(Graph &graph, const std::vector<GraphRole> &roles) {
  for (int last = none; const GraphRole &role : roles) {
    int node = graph.nodeOf(role.op);
    if (node != none) {
      GraphNode &marked = graph.nodes[node];
      marked.lines.push_back({{shorten(role.name, 40), TextRole::ChangedType}});
      measure(marked);
    }
    if (!role.link.empty() && last != none && node != none && node != last) {
      std::erase_if(graph.edges, [&](const GraphEdge &edge) { return edge.from == last && edge.to == node; });
      graph.edges.push_back({.from = last, .to = node, .fault = role.link});
    }
    last = node;
  }
}

Graph buildGraph(const StepDiff &diff, const GraphOptions &options) {
  bool givenLater = options.function.step == diff.to;
  OpId given = options.function.op, other = given == none ? none : otherSide(diff, given, givenLater);
  OpId earlier = givenLater ? other : given, later = givenLater ? given : other;

  bool drawsLater = options.mode != GraphMode::Before || diff.from == diff.to;
  Graph graph = buildSideGraph(diff, drawsLater, drawsLater ? later : earlier, options);
  findAcross(graph, diff, drawsLater);
  bool merges = options.mode == GraphMode::Both || options.mode == GraphMode::Changes;
  if (merges && std::ranges::count(diff.changes, ChangeStatus::Removed, &OpChange::status) > 0)
    addRemovedOps(graph, buildSideGraph(diff, false, earlier, options), diff);
  markRoles(graph, options.roles);
  sinkSources(graph);
  if (constexpr size_t needsGroups = 100; options.input && graph.nodes.size() > needsGroups)
    groupBySource(graph, diff, options);
  if (options.focus.kind == FocusKind::None && options.roles.empty())
    foldParts(graph, options);
  keepFocus(graph, options.focus);
  if (options.mode != GraphMode::Changes)
    return graph;
  keepChanges(graph);
  if (!graph.nodes.empty() || !options.foldsHelpers || diff.changes.empty())
    return graph;
  GraphOptions unfolded = options; // Only helpers changed, so they are what there is to show.
  unfolded.foldsHelpers = false;
  return buildGraph(diff, unfolded);
}

OpRef chooseFunction(const StepDiff &diff, OpRef focus, const Snapshot *input) {
  if (focus && (focus.step == diff.to || focus.step == diff.from))
    if (OpId around = enclosingFunction(focus.step == diff.to ? *diff.after : *diff.before, focus.op);
        around != none)
      return {focus.step, around};
  std::vector<OpId> functions = functionsOf(*diff.after);
  std::set<std::string_view> written;
  if (input)
    for (OpId function : functionsOf(*input))
      written.insert(input->ops[function].symbol);
  auto interest = [&](OpId function) {
    Span ops{function, diff.after->ops[function].end};
    bool changed = std::ranges::any_of(ops.ids(), [&](OpId op) { return diff.changeOfAfter[op] != none; });
    return std::tuple(!servesKernel(*diff.after, function), changed,
                      written.contains(diff.after->ops[function].symbol), changed ? 0 : ops.size());
  };
  return {diff.to, functions.empty() ? none : *std::ranges::max_element(functions, {}, interest)};
}

} // namespace lowerscope
