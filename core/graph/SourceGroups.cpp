#include "core/graph/SourceGroups.h"

#include "core/ir/Location.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// A line of the model, under the calls that lead to it.
struct Call {
  std::string place;
  std::map<std::string, int> children;
  std::vector<int> path; ///< From the outermost call to itself.
  int turn = 0;          ///< Among its siblings, by when it first ran.
  int ops = 0, visits = 0;
  std::set<std::string_view> kinds;

  int opsPerVisit() const { return ops / std::max(visits, 1); }
};

/// A location holds no function's name, so a call is named for what it computes.
std::string_view nameOf(const Call &call) {
  auto has = [&](std::string_view kind) { return call.kinds.contains(kind); };
  if (has("attention") || (has("softmax") && has("linear")))
    return "attention";
  if (has("linear") && has("activation") && !has("convolution"))
    return "MLP";
  for (std::string_view kind : {"convolution", "embedding", "linear", "norm", "pooling", "softmax"})
    if (has(kind))
      return kind;
  return {};
}

class Grouper {
public:
  Grouper(Graph &graph, const StepDiff &diff, const GraphOptions &options)
      : graph(graph), diff(diff), options(options), calls(1) {}

  void run(const Snapshot &input) {
    survey(input);
    gatherPieces();
    group({0, int(pieces.size())}, 0, none);
  }

private:
  /// A node or a frame that is in no other frame.
  struct Piece {
    int node = none, cluster = none;
    int call = 0;
  };

  /// The innermost call of a location, or 0.
  int callAt(std::string_view location, bool adds) {
    auto [known, isNew] = callOfLocation.try_emplace(location, 0);
    int &call = known->second;
    std::vector<SourcePoint> frames = isNew ? options.framesAt(location) : std::vector<SourcePoint>();
    for (const SourcePoint &frame : frames | std::views::reverse) {
      std::string key = concat(frame.file, ':', frame.line);
      if (contains(frame.file, ".mlir") || frame.file.ends_with("input") ||
          (!adds && !calls[call].children.contains(key)))
        break;
      auto [child, isFirst] = calls[call].children.try_emplace(key, calls.size());
      int found = child->second;
      if (isFirst) {
        calls.push_back({.place = shortPlace(frame),
                         .children = {},
                         .path = calls[call].path,
                         .turn = int(calls[call].children.size()) - 1});
        calls.back().path.push_back(found);
      }
      call = found;
    }
    return call;
  }

  void survey(const Snapshot &input) {
    int previous = 0;
    for (OpId op = 0; op < input.ops.size(); ++op) {
      int call =
          isAuxiliary(input, op) || input.ops[op].hasRegions() ? 0 : callAt(input.ops[op].location, true);
      std::string_view kind = call == 0 ? std::string_view() : input.ops[op].info->computes;
      for (size_t depth = 0; depth < calls[call].path.size(); ++depth) {
        Call &outer = calls[calls[call].path[depth]];
        ++outer.ops;
        outer.visits += at(previous, depth) != calls[call].path[depth];
        outer.kinds.insert(kind);
      }
      previous = call == 0 ? previous : call;
    }
  }

  int at(int call, size_t depth) const {
    return depth < calls[call].path.size() ? calls[call].path[depth] : none;
  }

  void gatherPieces() {
    std::vector<int> rootOf(graph.nodes.size(), none), lastOf(graph.clusters.size());
    std::vector<bool> isFed(graph.nodes.size()), frameIsFed(graph.clusters.size());
    for (const GraphNode &node : graph.nodes)
      for (int cluster = node.cluster; cluster != none; cluster = graph.clusters[cluster].parent)
        lastOf[rootOf[node.id] = cluster] = node.id;
    for (const GraphEdge &edge : graph.edges)
      if (rootOf[edge.to] == none)
        isFed[edge.to] = true;
      else if (rootOf[edge.from] != rootOf[edge.to])
        frameIsFed[rootOf[edge.to]] = true;
    for (const GraphNode &node : graph.nodes) {
      int root = rootOf[node.id];
      if (root != none && lastOf[root] != node.id)
        continue;
      OpRef op = root == none ? node.op : graph.clusters[root].op;
      const Snapshot &snapshot = op.step == diff.to ? *diff.after : *diff.before;
      // Weights and casts are shared and moved about, so their own locations say little.
      bool isPlaced = (root == none ? isFed[node.id] : frameIsFed[root]) && !isCast(snapshot.ops[op.op]);
      pieces.push_back(
          {root == none ? node.id : none, root, isPlaced ? callAt(snapshot.ops[op.op].location, false) : 0});
    }
    for (int i = int(pieces.size()) - 2; i >= 0; --i)
      if (pieces[i].call == 0)
        pieces[i].call = pieces[i + 1].call;
  }

  /// Consecutive pieces with one call at this depth. A few strays between two runs of one call belong to it.
  std::vector<Span> runsIn(Span range, size_t depth) const {
    constexpr int mostStrays = 2;
    std::vector<Span> runs;
    auto callOf = [&](Span run) { return at(pieces[run.begin].call, depth); };
    for (int i : range.ids()) {
      if (runs.size() > 1 && runs.back().size() <= mostStrays && callOf(runs.end()[-2]) == callOf({i}) &&
          callOf(runs.back()) != callOf({i}) && callOf({i}) != none &&
          calls[callOf({i})].opsPerVisit() > 4 * mostStrays)
        runs.pop_back();
      if (runs.empty() || callOf(runs.back()) != callOf({i}))
        runs.push_back({i});
      runs.back().end = i + 1;
    }
    return runs;
  }

  /// A loop over layers is one line that is never left. Its body shows the rounds, by starting again.
  std::vector<Span> roundsOf(Span range, size_t depth, const Call &call) const {
    bool repeats = call.children.size() > 1 &&
                   std::ranges::count_if(call.children | std::views::values,
                                         [&](int child) { return calls[child].visits >= 2 * call.visits; }) *
                           2 >
                       call.children.size();
    std::vector<Span> rounds{{range.begin, range.begin}};
    int furthest = 0;
    for (Span run : repeats ? runsIn(range, depth) : std::vector{range}) {
      int child = at(pieces[run.begin].call, depth), turn = child == none ? furthest : calls[child].turn;
      if (2 * turn < furthest && 2 * furthest >= int(call.children.size())) {
        rounds.push_back({run.begin});
        furthest = 0;
      }
      furthest = std::max(furthest, turn);
      rounds.back().end = run.end;
    }
    return rounds;
  }

  int addFrame(Span range, int parent, const std::string &name, const Call &call, int round = 0) {
    std::string key = concat(parent == none ? "" : graph.clusters[parent].part, '/', call.place);
    key += concat('#', ++framesByKey[key]);
    const Piece &last = pieces[range.end - 1];
    graph.clusters.push_back(
        {.parent = parent,
         .label = name.empty() ? call.place : concat(name, " · ", call.place),
         .op = last.node == none ? graph.clusters[last.cluster].op : graph.nodes[last.node].op,
         .name = name.empty() ? call.place : name,
         .part = std::move(key),
         .round = round});
    return int(graph.clusters.size()) - 1;
  }

  void assign(Span range, int frame) {
    for (const Piece &piece : std::span(pieces).subspan(range.begin, range.size()))
      (piece.node == none ? graph.clusters[piece.cluster].parent : graph.nodes[piece.node].cluster) = frame;
  }

  void group(Span range, size_t depth, int parent) {
    constexpr int fewestOps = 6, mostOps = 70, tallestPart = 3;
    assign(range, parent);
    for (Span run : runsIn(range, depth)) {
      int id = at(pieces[run.begin].call, depth);
      if (id == none)
        continue;
      const Call &call = calls[id];
      std::string name(nameOf(call));
      std::vector<Span> rounds = roundsOf(run, depth + 1, call);
      // A frame cannot be broken into columns, so one around most of the model would only be in the way.
      auto isVast = [&](Span span) { return tallestPart * span.size() > int(pieces.size()); };
      if (rounds.size() > 1)
        for (int round = 0; round < rounds.size(); ++round)
          group(rounds[round], depth + 1,
                isVast(rounds[round])
                    ? parent
                    : addFrame(rounds[round], parent, concat("block ", round + 1), call, round + 1));
      else if (isVast(run) || call.opsPerVisit() > mostOps)
        group(run, depth + 1, parent);
      else if (call.opsPerVisit() >= fewestOps || name == "embedding" || (!name.empty() && run.size() > 2))
        assign(run, addFrame(run, parent, name, call));
    }
  }

  Graph &graph;
  const StepDiff &diff;
  const GraphOptions &options;
  std::vector<Call> calls;
  std::unordered_map<std::string_view, int> callOfLocation;
  std::vector<Piece> pieces;
  std::map<std::string, int> framesByKey;
};

} // namespace

void groupBySource(Graph &graph, const StepDiff &diff, const GraphOptions &options) {
  Grouper(graph, diff, options).run(*options.input);
}

} // namespace lowerscope
