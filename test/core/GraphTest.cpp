#include "core/graph/Layout.h"
#include "test/support/Pictures.h"

namespace lowerscope {
namespace {

Graph graphOf(const StepDiff &diff, GraphOptions options = {}) {
  options.function = chooseFunction(diff, {});
  return buildGraph(diff, options);
}

Graph graphOf(const std::string &text, GraphOptions options = {}) {
  return graphOf(*diffTexts(text, text), std::move(options));
}

std::vector<std::string> titles(const Graph &graph) {
  std::vector<std::string> all;
  all.reserve(graph.nodes.size());
  for (const GraphNode &node : graph.nodes)
    all.push_back(node.lines[0][0].text);
  return all;
}

std::vector<std::string> edges(const Graph &graph, EdgeKind kind) {
  std::vector<std::string> all;
  for (const GraphEdge &edge : graph.edges)
    if (edge.kind == kind)
      all.push_back(titles(graph)[edge.from] + " > " + titles(graph)[edge.to]);
  return all;
}

const std::string matmul = R"(func.func @f(%a: tensor<4x4xf32>) -> tensor<?x4xf32> {
  %zero = arith.constant 0.000000e+00 : f32
  %empty = tensor.empty() : tensor<4x4xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<4x4xf32>) -> tensor<4x4xf32>
  %same = tensor.cast %a : tensor<4x4xf32> to tensor<4x4xf32>
  %m = linalg.matmul ins(%same, %same : tensor<4x4xf32>, tensor<4x4xf32>) outs(%init : tensor<4x4xf32>) -> tensor<4x4xf32>
  %c = tensor.cast %m : tensor<4x4xf32> to tensor<?x4xf32>
  return %c : tensor<?x4xf32>
})";

TEST(Graph, FoldsHelpersIntoTheirUserButNotACastThatChangesAType) {
  Graph graph = graphOf(matmul);
  ASSERT_THAT(titles(graph), ElementsAre("%a", "linalg.matmul", "tensor.cast", "func.return"));
  EXPECT_EQ(graph.nodes[1].text(), "linalg.matmul\nouts: fill 0.0\n4×4 f32\n");
  EXPECT_THAT(edges(graph, EdgeKind::Value), Contains("%a > linalg.matmul"));
  EXPECT_EQ(graph.nodeOf({1, 1}), 1);
}

TEST(Graph, NeverFoldsTheFailingOp) {
  EXPECT_THAT(titles(graphOf(matmul, {.failing = {1, 3}})), Contains("linalg.fill"));
}

TEST(Graph, DrawsAFillThatHasNoOperands) {
  EXPECT_THAT(
      titles(graphOf("func.func @f() {\n  %0 = linalg.fill : tensor<f32>\n  t.use %0\n  return\n}\n")),
      Contains("linalg.fill"));
}

TEST(Graph, ShowsEachModeOfARemovedOp) {
  StepDiffPtr diff = diffTexts(replaceAll(matmul, "  return", "  %dead = t.dead %m : f32\n  return"), matmul);
  EXPECT_THAT(titles(graphOf(*diff, {.mode = GraphMode::Before})), Contains("t.dead"));
  EXPECT_THAT(titles(graphOf(*diff, {.mode = GraphMode::After})), Not(Contains("t.dead")));
  EXPECT_THAT(edges(graphOf(*diff), EdgeKind::Former), ElementsAre("linalg.matmul > t.dead"));
  EXPECT_THAT(titles(graphOf(*diff, {.mode = GraphMode::Changes})), ElementsAre("linalg.matmul", "t.dead"));
}

TEST(Graph, MarksAChangedDimensionByItself) {
  Graph graph = graphOf(*diffTexts(matmul, replaceAll(matmul, "?x4", "4x4")), {.foldsHelpers = false});
  std::vector<std::string> marked;
  for (const LabelPiece &piece : graph.nodes[graph.nodeOf({1, 6})].lines.back())
    if (piece.role == TextRole::ChangedType)
      marked.push_back(piece.text);
  EXPECT_THAT(marked, ElementsAre("4"));
}

TEST(Graph, JoinsAWriterToItsReaderThroughABuffer) {
  Graph graph = graphOf(R"(func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.exp ins(%a : memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.log ins(%t : memref<4xf32>) outs(%b : memref<4xf32>)
  return
})");
  EXPECT_THAT(edges(graph, EdgeKind::Buffer), ElementsAre("linalg.exp > linalg.log"));
}

TEST(Graph, DrawsSeveralBlocksAsControlFlow) {
  Graph graph = graphOf(
      "func.func @f(%c: i1) {\n  cf.br ^loop\n^loop:\n  cf.cond_br %c, ^loop, ^end\n^end:\n  return\n}");
  EXPECT_THAT(edges(graph, EdgeKind::Control),
              ElementsAre("cf.br > ^loop", "cf.cond_br > ^loop", "cf.cond_br > ^end"));
}

TEST(Graph, FoldsARegionOnRequest) {
  std::string text = "func.func @f(%c: i1) {\n  scf.if %c {\n    t.work\n  }\n  return\n}";
  EXPECT_THAT(titles(graphOf(text)), Contains("t.work"));
  Graph folded = graphOf(text, {.toggled = {{1, 1}}});
  EXPECT_EQ(folded.nodes[folded.nodeOf({1, 2})].text(), "scf.if\n▸ t.work\n");
}

TEST(Slices, CoverEveryNodeOnceAndEndLongEdgesInStubs) {
  std::string text = "func.func @f(%v0: f32) {\n";
  for (int i = 0; i < 400; ++i)
    text += concat("  %v", i + 1, " = t.op %v", i, ", %v0 : f32\n");
  Graph graph = graphOf(text + "}");
  int next = 0;
  for (Span part : cutIntoSlices(graph)) {
    EXPECT_EQ(part.begin, std::exchange(next, part.end));
    GraphSlice slice = sliceOf(graph, part);
    LayeredEngine().place(slice);
    EXPECT_EQ(countOverlaps(slice), 0);
    EXPECT_GT(std::ranges::count(slice.nodes, NodeKind::Stub, &GraphNode::kind), 0);
  }
  EXPECT_EQ(next, 401);
}

} // namespace
} // namespace lowerscope
