#include "core/graph/SideGraph.h"

#include "core/graph/Helpers.h"
#include "core/graph/Labels.h"
#include "core/ir/Buffers.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>
#include <map>

namespace lowerscope {
namespace {

class SideBuilder {
public:
  SideBuilder(const StepDiff &diff, bool later, OpId function, const GraphOptions &options)
      : diff(diff), later(later), snapshot(later ? *diff.after : *diff.before),
        step(later ? diff.to : diff.from), function(function), options(options),
        failing(options.failing.step == step ? options.failing.op : none),
        nodeOfOp(later ? graph.nodeOfAfter : graph.nodeOfBefore), nodeOfValue(snapshot.values.size(), none) {}

  Graph run() {
    nodeOfOp.assign(snapshot.ops.size(), none);
    helpers = options.foldsHelpers ? findHelpers(snapshot, function, keptOps())
                                   : std::vector<bool>(snapshot.ops.size());
    if (!later)
      for (ValueId value = 0; value < diff.formerValue.size(); ++value)
        laterValue[diff.formerValue[value]] = value;
    // A long list of arguments is spread out, each before its first use.
    constexpr int fewArguments = 8;
    if (Span arguments = snapshot.entryArguments(function); arguments.size() <= fewArguments)
      for (ValueId argument : arguments.ids())
        addArgument(argument);
    addBody(function, none);
    for (const Drawn &drawn : drawnRanges)
      connect(drawn);
    keepOrder();
    keepExitsBelowLoops();
    hostHelpers();
    return std::move(graph);
  }

private:
  /// A node, and the ops whose operands are its inputs.
  struct Drawn {
    int node;
    Span ops;
  };

  std::vector<OpId> keptOps() const {
    if (failing == none)
      return {};
    std::vector<OpId> kept{failing};
    for (int operand : options.faultyOperands)
      if (operand < snapshot.operands(failing).size())
        kept.push_back(snapshot.definer(snapshot.operands(failing)[operand].value));
    return kept;
  }

  bool holdsFailure(Span ops) const { return failing >= ops.begin && failing < ops.end; }

  /// A body that is new or gone as a whole is itself the change, and its label says what it computes. Helpers
  /// and terminators have no more to show in an open one.
  bool wouldHideChange(Span inside) const {
    constexpr int smallFunction = 400;
    bool hasChange = false, hasOther = false;
    for (OpId op : inside.ids())
      if (!helpers[op] && !isTerminator(snapshot, op))
        (markOf(op) == NodeMark::Same ? hasOther : hasChange) = true;
    if (!hasChange || hasOther)
      return hasChange;
    OpId parent = snapshot.ops[inside.begin].parent;
    return snapshot.ops[parent].is(Trait::ScalarBody)
               ? markOf(parent) != (later ? NodeMark::Added : NodeMark::Removed)
               : snapshot.ops[function].end - function <= smallFunction;
  }

  Folding foldingOf(FoldKey key, Span inside, bool openByDefault) const {
    bool open =
        (openByDefault || holdsFailure(inside) || wouldHideChange(inside)) != options.toggled.contains(key);
    return open ? Folding::Open : Folding::Folded;
  }

  /// Control flow is opened where the picture stays small, or where it is all there is to see.
  bool opensByDefault(OpId id) const {
    const Op &op = snapshot.ops[id];
    bool hasScalarBody = op.is(Trait::ScalarBody);
    int functionSize = snapshot.ops[function].end - function;
    constexpr int smallFunction = 60;
    return !hasScalarBody && (functionSize <= smallFunction || 4 * (op.end - id) > 3 * functionSize);
  }

  NodeMark markOf(OpId op) const {
    int change = (later ? diff.changeOfAfter : diff.changeOfBefore)[op];
    if (change == none)
      return NodeMark::Same;
    if ((later ? diff.lineage->formerSelfOf(op) : diff.lineage->survivorOf(op)) == none)
      return later ? NodeMark::Added : NodeMark::Removed;
    return diff.changes[change].status == ChangeStatus::Moved ? NodeMark::Moved : NodeMark::Changed;
  }

  /// A folded node shows that something in it changed.
  NodeMark markOf(NodeMark own, Span inside) const {
    bool changedInside =
        std::ranges::any_of(inside.ids(), [&](OpId op) { return markOf(op) != NodeMark::Same; });
    return own == NodeMark::Same && changedInside ? NodeMark::Changed : own;
  }

  LabelLine typeOf(ValueId value) const {
    auto became = laterValue.find(value);
    std::string_view other = later                        ? diff.formerType(value)
                             : became == laterValue.end() ? ""
                                                          : diff.after->values[became->second].type;
    LabelLine line = typeLine(snapshot.values[value].type, other, later, snapshot.aliasNames,
                              (later ? diff.before : diff.after)->aliasNames);
    if (snapshot.values[value].isGuessed)
      line.push_back({std::string(guessMark), TextRole::Detail});
    return line;
  }

  int addNode(GraphNode node) {
    measure(node);
    node.id = graph.nodes.size();
    graph.nodes.push_back(std::move(node));
    return graph.nodes.back().id;
  }

  int addCluster(GraphCluster cluster) {
    graph.clusters.push_back(std::move(cluster));
    return int(graph.clusters.size()) - 1;
  }

  void addArgument(ValueId argument) {
    GraphNode node{.kind = NodeKind::Argument, .op = {step, function}};
    node.lines = {{{shorten(snapshot.values[argument].name, 32), TextRole::Title}}, typeOf(argument)};
    nodeOfValue[argument] = addNode(std::move(node));
  }

  void addArgumentsUsedIn(Span ops) {
    Span arguments = snapshot.entryArguments(function);
    for (OpId op : ops.ids())
      for (const Operand &operand : snapshot.operands(op))
        if (operand.value >= arguments.begin && operand.value < arguments.end &&
            nodeOfValue[operand.value] == none)
          addArgument(operand.value);
  }

  /// Makes `node` stand for all of `ops` and for every value that they define.
  void cover(int node, Span ops) {
    drawnRanges.push_back({node, ops});
    for (OpId op : ops.ids()) {
      nodeOfOp[op] = node;
      for (ValueId result : snapshot.ops[op].results.ids())
        nodeOfValue[result] = helpers[op] ? none : node;
    }
  }

  void addBody(OpId parent, int cluster) {
    std::vector<BlockId> blocks = snapshot.blocksOf(parent);
    bool branches =
        std::ranges::any_of(blocks, [&](BlockId block) { return snapshot.blocks[block].index > 0; });
    for (BlockId block : blocks) {
      if (branches) {
        addBlock(block, cluster);
        continue;
      }
      if (parent != function)
        for (ValueId argument : snapshot.blocks[block].arguments.ids())
          nodeOfValue[argument] = nodeOfOp[parent];
      addOps(snapshot.blocks[block].ops, cluster);
    }
  }

  void addBlock(BlockId id, int cluster) {
    const Block &block = snapshot.blocks[id];
    constexpr int smallFunction = 30;
    GraphNode node{.kind = NodeKind::Block, .op = {step, block.ops.begin}, .cluster = cluster};
    node.folding =
        foldingOf(node.foldKey(), block.ops, snapshot.ops[function].end - function <= smallFunction);
    bool open = node.folding == Folding::Open;
    std::string_view label = block.label.empty() ? "entry" : block.label;
    node.lines.push_back(
        {{shorten(label, 32), TextRole::Title}, {concat("  ", counted(block.ops.size(), "op"))}});
    if (open) {
      node.cluster = addCluster({.parent = cluster, .label = {}, .op = node.op});
      node.lines.push_back({{"▾ open"}});
    } else {
      OpId last = block.ops.begin;
      while (snapshot.ops[last].end < block.ops.end)
        last = snapshot.ops[last].end;
      node.dialect = snapshot.ops[last].dialect();
      node.mark = markOf(NodeMark::Same, block.ops);
      node.isFailing = holdsFailure(block.ops);
      node.lines.push_back(
          {{"▸ " + (last == block.ops.begin ? "" : summarizeBody(snapshot, {block.ops.begin, last}))}});
      node.lines.push_back({{std::string(snapshot.ops[last].name), TextRole::Type}});
    }
    int inner = node.cluster;
    int index = nodeOfBlock[id] = addNode(std::move(node));
    for (ValueId argument : block.arguments.ids())
      if (block.parent != function || block.index > 0)
        nodeOfValue[argument] = index;
    if (open)
      addOps(block.ops, inner);
    else
      cover(index, block.ops);
  }

  void addOps(Span ops, int cluster) {
    for (OpId op = ops.begin; op < ops.end; op = snapshot.ops[op].end) {
      if (!helpers[op])
        addOp(op, cluster);
      else if (carriesData(snapshot.ops[op]))
        addArgumentsUsedIn({op, op + 1});
    }
  }

  /// In the merged picture, the ops that replaced an op sit together under its name.
  int rewriteCluster(OpId op, int cluster) {
    int index = later && options.mode != GraphMode::After ? diff.changeOfAfter[op] : none;
    if (index == none || diff.changes[index].status != ChangeStatus::Rewritten)
      return cluster;
    for (int outer = cluster; outer != none; outer = graph.clusters[outer].parent)
      if (auto found = rewriteClusters.find({index, graph.clusters[outer].parent});
          found != rewriteClusters.end() && found->second == outer)
        return cluster;
    auto [entry, isNew] = rewriteClusters.try_emplace({index, cluster});
    if (isNew) {
      const OpChange &change = diff.changes[index];
      OpId replaced = principalOp(*diff.before, change.before);
      int others = std::ranges::count_if(change.before,
                                         [&](OpId other) { return !diff.before->encloses(replaced, other); });
      std::string label = concat(diff.lineage->survivorOf(replaced) == none ? "− " : "~ ",
                                 shorten(diff.before->ops[replaced].name, 48),
                                 others > 0 ? concat(" and ", others, " more") : "",
                                 change.evidence == Evidence::Inferred ? " (inferred)" : "");
      entry->second = addCluster({.parent = cluster, .label = std::move(label), .op = {diff.from, replaced}});
    }
    return entry->second;
  }

  void addOp(OpId id, int cluster) {
    const Op &op = snapshot.ops[id];
    Span inside{id + 1, op.end};
    GraphNode node{.mark = markOf(id),
                   .op = {step, id},
                   .dialect = std::string(op.dialect()),
                   .cluster = rewriteCluster(id, cluster)};
    if (inside.size() > 0)
      node.folding = foldingOf(node.foldKey(), inside, opensByDefault(id));
    bool open = node.folding == Folding::Open;
    Span shown{id, open ? id + 1 : op.end};
    node.isFailing = holdsFailure(shown);
    if (open)
      node.cluster = addCluster({.parent = node.cluster, .label = {}, .op = node.op});
    else
      node.mark = markOf(node.mark, inside);

    node.lines.push_back({{shorten(op.name, 48), TextRole::Title}});
    if (node.folding != Folding::None)
      node.lines.push_back({{open ? "▾ open" : "▸ " + summarizeBody(snapshot, inside)}});
    if (std::string details = summarizeDetails(snapshot, id, helpers); !details.empty())
      node.lines.push_back({{std::move(details)}});
    addTypeLines(node, shown);

    addArgumentsUsedIn(shown);
    int inner = node.cluster;
    cover(addNode(std::move(node)), shown);
    if (!open)
      return;
    addBody(id, inner);
    // The results leave at the bottom of the region, if it has only one.
    if (OpId last = op.end - 1;
        op.regions.size() == 1 && snapshot.ops[last].parent == id && nodeOfOp[last] != none)
      for (ValueId result : op.results.ids())
        nodeOfValue[result] = nodeOfOp[last];
  }

  void addTypeLines(GraphNode &node, Span shown) const {
    constexpr size_t mostLines = 7;
    Span results = snapshot.ops[shown.begin].results;
    for (ValueId result : results.ids())
      if (!snapshot.values[result].type.empty() && node.lines.size() < mostLines)
        node.lines.push_back(typeOf(result));
    std::vector<ValueId> seen;
    for (OpId op : shown.ids()) {
      for (ValueId buffer : writtenBuffers(snapshot, op)) {
        if (std::ranges::count(seen, buffer) > 0 || node.lines.size() >= mostLines)
          continue;
        seen.push_back(buffer);
        node.lines.push_back(typeOf(buffer));
        node.lines.back().insert(node.lines.back().begin(), {"writes "});
      }
    }
  }

  void addEdge(int from, int to, EdgeKind kind, std::string fault = {}) {
    if (from == none || (from == to && kind != EdgeKind::Control))
      return;
    auto [entry, isNew] = edgeIndex.try_emplace({from, to}, graph.edges.size());
    if (isNew)
      graph.edges.push_back({.from = from, .to = to, .kind = kind});
    if (!fault.empty())
      graph.edges[entry->second].fault = std::move(fault);
  }

  void connectValue(ValueId value, int user, const std::string &fault, int depth = 0) {
    constexpr int longestChain = 64;
    if (value == none || depth > longestChain)
      return;
    OpId definer = snapshot.definer(value);
    int source = nodeOfValue[value];
    if (isBuffer(snapshot.values[value].type)) {
      auto writer = lastWriter.find(underlyingBuffer(snapshot, value));
      if (writer != lastWriter.end() && writer->second > source) {
        addEdge(writer->second, user, EdgeKind::Buffer, fault);
        if (underlyingBuffer(snapshot, value) == value)
          return;
      }
    }
    if (definer != none && helpers[definer] && carriesData(snapshot.ops[definer]))
      for (const Operand &operand : snapshot.operands(definer))
        connectValue(operand.value, user, fault, depth + 1);
    // Between folded blocks, control flow is the picture. Values would bury it.
    else if (source != none && (graph.nodes[user].kind != NodeKind::Block ||
                                (graph.nodes[source].kind == NodeKind::Argument && !hasEdgeFrom(source))))
      addEdge(source, user, EdgeKind::Value, fault);
  }

  bool hasEdgeFrom(int node) const {
    auto first = edgeIndex.lower_bound({node, 0});
    return first != edgeIndex.end() && first->first.first == node;
  }

  void connect(const Drawn &drawn) {
    bool isBlock = graph.nodes[drawn.node].kind == NodeKind::Block;
    for (OpId op : drawn.ops.ids()) {
      for (BlockId successor : snapshot.successors(op))
        if (auto target = nodeOfBlock.find(successor); target != nodeOfBlock.end())
          addEdge(drawn.node, target->second, EdgeKind::Control);
      for (int i = 0; i < snapshot.operands(op).size() && !helpers[op]; ++i) {
        bool faulty = op == failing && std::ranges::count(options.faultyOperands, i) > 0;
        connectValue(snapshot.operands(op)[i].value, drawn.node, faulty ? concat("operand ", i) : "");
      }
    }
    for (OpId op : drawn.ops.ids())
      for (ValueId buffer : isBlock ? std::vector<ValueId>() : writtenBuffers(snapshot, op))
        lastWriter[underlyingBuffer(snapshot, buffer)] = drawn.node;
  }

  void keepOrder() {
    std::vector<int> latestInput(graph.nodes.size(), none);
    for (const GraphEdge &edge : graph.edges)
      latestInput[edge.to] = std::max(latestInput[edge.to], edge.from);
    for (const GraphNode &node : graph.nodes) {
      if (node.kind != NodeKind::Op)
        continue;
      const Op &op = snapshot.ops[node.op.op];
      auto block = nodeOfBlock.find(op.block);
      int header = block != nodeOfBlock.end() ? block->second : nodeOfOp[op.parent];
      if (latestInput[node.id] == none && node.id > 0 && isTerminator(snapshot, node.op.op))
        addEdge(node.id - 1, node.id, EdgeKind::Order);
      else if (latestInput[node.id] < header)
        addEdge(header, node.id, EdgeKind::Order);
    }
  }

  /// Otherwise what follows a loop would stand beside its body, and nests would run into each other.
  void keepExitsBelowLoops() {
    for (const GraphEdge &edge : std::vector(graph.edges))
      if (int next = edge.from + 1;
          edge.kind == EdgeKind::Control && edge.to <= edge.from && next < graph.nodes.size())
        addEdge(edge.from, next, EdgeKind::Order);
  }

  /// A helper is found in its first user, or failing that in the op after it.
  void hostHelpers() {
    int following = graph.nodes.empty() ? none : graph.nodes.back().id;
    for (OpId op = snapshot.ops[function].end - 1; op > function; --op) {
      for (ValueId result : snapshot.ops[op].results.ids())
        if (nodeOfOp[op] == none && !snapshot.uses(result).empty())
          nodeOfOp[op] = nodeOfOp[snapshot.uses(result)[0].op];
      if (nodeOfOp[op] == none)
        nodeOfOp[op] = following;
      else if (!helpers[op])
        following = nodeOfOp[op];
    }
  }

  const StepDiff &diff;
  bool later;
  const Snapshot &snapshot;
  int step;
  OpId function;
  const GraphOptions &options;
  OpId failing;

  Graph graph;
  std::vector<int> &nodeOfOp;
  std::vector<int> nodeOfValue;
  std::vector<bool> helpers;
  std::vector<Drawn> drawnRanges;
  std::unordered_map<ValueId, ValueId> laterValue;
  std::unordered_map<BlockId, int> nodeOfBlock;
  std::unordered_map<ValueId, int> lastWriter;
  std::map<std::pair<int, int>, int> rewriteClusters; ///< By change and enclosing cluster.
  std::map<std::pair<int, int>, int> edgeIndex;
};

} // namespace

Graph buildSideGraph(const StepDiff &diff, bool later, OpId function, const GraphOptions &options) {
  Graph graph = function == none ? Graph() : SideBuilder(diff, later, function, options).run();
  graph.from = diff.from;
  graph.to = diff.to;
  graph.nodeOfBefore.resize(diff.before->ops.size(), none);
  graph.nodeOfAfter.resize(diff.after->ops.size(), none);
  return graph;
}

} // namespace lowerscope
