#include "core/graph/Focus.h"

#include "core/analysis/Ancestry.h"
#include "core/support/Text.h"

#include <utility>

namespace lowerscope {

std::vector<bool> nodesInFocus(const Graph &graph, const GraphFocus &focus) {
  std::vector<int> reached;
  std::vector<bool> kept(graph.nodes.size());
  for (OpRef op : focus.ops)
    if (int node = graph.nodeOf(op); node != none && !kept[node]) {
      kept[node] = true;
      reached.push_back(node);
    }
  if (focus.kind == FocusKind::None || reached.empty())
    return {};
  std::vector<std::vector<int>> next(graph.nodes.size());
  for (const GraphEdge &edge : graph.edges) {
    if (edge.kind != EdgeKind::Order && focus.kind != FocusKind::Producers)
      next[edge.from].push_back(edge.to);
    if (edge.kind != EdgeKind::Order && focus.kind != FocusKind::Users)
      next[edge.to].push_back(edge.from);
  }
  int hops = focus.kind == FocusKind::Became   ? 0
             : focus.kind == FocusKind::Around ? focus.hops
                                               : int(graph.nodes.size());
  for (; hops > 0 && !reached.empty(); --hops)
    for (int node : std::exchange(reached, {}))
      for (int other : next[node])
        if (!kept[other]) {
          kept[other] = true;
          reached.push_back(other);
        }
  return kept;
}

GraphFocus focusOn(const Analysis &analysis, const StepDiff &diff, FocusKind kind, OpRef op, int hops,
                   const std::stop_token &stop) {
  if (kind == FocusKind::None || !op)
    return {};
  GraphFocus focus{.kind = kind,
                   .ops = {op},
                   .hops = hops,
                   .subject = std::string((op.step == diff.to ? diff.after : diff.before)->ops[op.op].name)};
  std::optional<Origin> origin = kind == FocusKind::Became ? originOf(analysis, op, stop) : std::nullopt;
  if (!origin)
    return focus;
  focus.subject = concat(origin->input.name, " on line ", origin->input.where.line);
  focus.ops.clear();
  LineagePtr lineage = analysis.lineage(0, diff.to, stop);
  for (const Link &link : lineage->targetsOf(origin->input.op))
    focus.ops.push_back({diff.to, link.after});
  focus.ops.push_back(op);
  return focus;
}

GraphOptions groupedByModel(GraphOptions options, const Analysis &analysis) {
  options.input = analysis.plainSnapshot(0);
  options.framesAt = [analysis](std::string_view location) { return analysis.framesAt(location); };
  return options;
}

std::string describeFocus(const GraphFocus &focus) {
  switch (focus.kind) {
  case FocusKind::None:
    break;
  case FocusKind::Producers:
    return "the producers of " + focus.subject;
  case FocusKind::Users:
    return "the users of " + focus.subject;
  case FocusKind::Around:
    return concat(counted(focus.hops, "hop"), " around ", focus.subject);
  case FocusKind::Became:
    return concat("what ", focus.subject, " became");
  }
  return {};
}

} // namespace lowerscope
