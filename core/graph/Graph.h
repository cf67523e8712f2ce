// Builds the picture of one function in a diff, as nodes, edges and frames. It has no geometry yet, and needs
// no font.
#pragma once

#include "core/diff/StepDiff.h"
#include "core/ir/Location.h"
#include "core/support/Text.h"

#include <functional>
#include <map>
#include <set>

namespace lowerscope {

struct Point {
  double x = 0, y = 0;
};

struct Box {
  double x = 0, y = 0, width = 0, height = 0;
};

/// Labels are set in a fixed-width font, so their size is known without a font engine.
namespace metrics {
inline constexpr double charWidth = 7.25, lineHeight = 17, padX = 14, padY = 6;
} // namespace metrics

enum class TextRole { Title, Detail, Type, ChangedType };

struct LabelPiece {
  std::string text;
  TextRole role = TextRole::Detail;

  /// A changed piece takes one more, for its frame.
  int columns() const { return displayWidth(text) + (role == TextRole::ChangedType); }
};
using LabelLine = std::vector<LabelPiece>;

enum class NodeKind { Op, Argument, Block, Stub, Part };
enum class NodeMark { Same, Added, Removed, Changed, Moved };
enum class Folding { None, Folded, Open };

/// What can be folded: an op with regions, or a block of a region that has several.
struct FoldKey {
  int step = none;
  OpId op = none; ///< For a block, its first op.
  bool isBlock = false;
  auto operator<=>(const FoldKey &) const = default;
};

struct GraphNode {
  NodeKind kind = NodeKind::Op;
  NodeMark mark = NodeMark::Same;
  bool isFailing = false;
  Folding folding = Folding::None;
  OpRef op; ///< What a click selects.
  std::string dialect;
  std::vector<LabelLine> lines;
  int cluster = none;
  int id = none; ///< In the whole graph. For a stub, the node that it jumps to.
  Box box;
  std::string part; ///< For a folded part of the model, its key.

  FoldKey foldKey() const { return {op.step, op.op, kind == NodeKind::Block}; }
  std::string text() const;
  /// Also where only the type of a result did.
  bool hasChanged() const;
};

enum class EdgeKind {
  Value,
  Buffer,  ///< From the op that wrote a buffer to one that uses it next.
  Control, ///< From a branch to its block.
  Former,  ///< Of the earlier step, to or from an op that is gone.
  Order,   ///< Not drawn. It keeps a region's op above its body, and a terminator below.
};

struct GraphEdge {
  int from = none, to = none;
  EdgeKind kind = EdgeKind::Value;
  std::string fault;         ///< The label of an edge that a finding blames.
  std::vector<Point> spline; ///< A start and cubic segments.
  Point tip, labelCentre;
  Box bounds;

  /// Sets `bounds` from the spline.
  void measure();
};

struct GraphCluster {
  int parent = none;
  std::string label; ///< The ops that were rewritten to its nodes; empty for an open region.
  OpRef op;
  Box box;
  std::string name;    ///< Of a part of the model, such as "attention"; empty for any other frame.
  std::string dialect; ///< That most of its nodes have.

  std::string part; ///< For a part, a key that is the same in every step.
  int round = 0;    ///< For one of the layers that a loop runs, from 1.
  int copies = 1;   ///< How many identical parts it stands for.
  Box title;        ///< Where the label is. It is cut short where edges leave no more room.

  bool isSource() const { return !name.empty(); }
  double labelWidth() const { return (displayWidth(label) * metrics::charWidth) + 4; }
};

enum class FocusKind { None, Producers, Users, Around, Became };

/// Narrows a graph to some ops and what they are connected with.
struct GraphFocus {
  FocusKind kind = FocusKind::None;
  std::vector<OpRef> ops;
  int hops = 0;
  std::string subject;
};

enum class GraphMode { Before, After, Both, Changes };

/// What is folded of a model: nothing; identical layers into one; or its innermost parts as well.
enum class ModelFolding { None, Copies, Parts };

/// The part that an op has in an answer, which its node then shows.
struct GraphRole {
  OpRef op;
  std::string name;
  std::string link; ///< The label of an edge from the role before it. Empty for no edge.

  bool operator==(const GraphRole &) const = default;
};

struct GraphOptions {
  GraphMode mode = GraphMode::Both;
  OpRef function;            ///< In either step of the diff.
  std::set<FoldKey> toggled; ///< Folded where they would be open, or the reverse.
  OpRef failing;
  std::vector<int> faultyOperands;
  bool foldsHelpers = true;
  GraphFocus focus;
  ModelFolding folding = ModelFolding::None;
  /// By key, against that rule: the step in which a part was folded, or none for one that was opened.
  std::map<std::string, int> toggledParts;
  OpRef selected;    ///< It is not hidden in a copy.
  SnapshotPtr input; ///< Step 0. With it, a large graph is grouped by the model's call stacks.
  std::function<std::vector<SourcePoint>(std::string_view location)> framesAt = pointsIn;
  std::vector<GraphRole> roles;
};

/// The picture of one function, before layout. Nodes are in the order of the text.
struct Graph {
  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;
  std::vector<GraphCluster> clusters;
  int from = none, to = none;
  /// By op: the node that shows it, is folded around it, or shows what it became.
  std::vector<int> nodeOfBefore, nodeOfAfter;

  /// The ops of copies that are not drawn. Their node is that of the same op in the copy that is.
  std::vector<bool> isCopiedBefore, isCopiedAfter;

  int nodeOf(OpRef op) const;
  bool isInHiddenCopy(OpRef op) const;
  /// Keeps the nodes listed in `order`, in that order.
  void rearrange(const std::vector<int> &order);
};

Graph buildGraph(const StepDiff &diff, const GraphOptions &options);

/// The function in which a step is best shown: the one with `focus`, or else the first that
/// changed, or else the largest. None if there is no op with a body.
/// Among equals, one that `input` has too comes before those that passes made.
OpRef chooseFunction(const StepDiff &diff, OpRef focus, const Snapshot *input = nullptr);

} // namespace lowerscope
