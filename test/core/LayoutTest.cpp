#include "core/graph/Focus.h"
#include "test/support/Pictures.h"

#include <random>

namespace lowerscope {
namespace {

Graph graphOf(const std::string &text, GraphOptions options = {}) {
  StepDiffPtr diff = diffTexts(text, text);
  options.function = chooseFunction(*diff, {});
  options.input = diff->before;
  return buildGraph(*diff, options);
}

GraphSlice pictureOf(const Graph &graph) {
  GraphSlice slice = sliceOf(graph);
  LayeredEngine().place(slice);
  return slice;
}

/// Ops that use values from not far above, some of them in loops, as models do.
std::string randomFunction(uint64_t seed, int ops, int skipped = none) {
  std::mt19937_64 engine(seed);
  std::string text = "func.func @f(%v0: tensor<2xf32>) {\n";
  auto earlier = [&](int op) {
    int used = std::max(0, op - 1 - int(engine() % 4 == 0 ? engine() % 12 : 0));
    return concat("%v", used == skipped ? used - 1 : used);
  };
  for (int op = 1; op <= ops; ++op) {
    std::string line =
        concat("%v", op, " = t.op", op, ' ', earlier(op), ", ", earlier(op), " : tensor<2xf32>\n");
    text += op == skipped ? "" : line;
  }
  return text + "}";
}

bool isInside(Point point, const Box &box) {
  return point.x > box.x + 1 && point.x < box.x + box.width - 1 && point.y > box.y + 1 &&
         point.y < box.y + box.height - 1;
}

int countEdgesThroughNodes(const GraphSlice &slice) {
  int count = 0;
  for (const GraphEdge &edge : slice.edges)
    for (size_t i = 0; i + 3 < edge.spline.size(); i += 3) {
      const Point *p = &edge.spline[i];
      Point middle{(p[0].x + (3 * p[1].x) + (3 * p[2].x) + p[3].x) / 8,
                   (p[0].y + (3 * p[1].y) + (3 * p[2].y) + p[3].y) / 8};
      count += std::ranges::any_of(slice.nodes, [&](const GraphNode &node) {
        return isInside(middle, node.box) || isInside(p[3], node.box);
      });
    }
  return count;
}

TEST(Layout, NoBoxesOverlapAndNoEdgeRunsThroughOne) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    GraphSlice slice = pictureOf(graphOf(randomFunction(seed, 10 * int(seed + 1))));
    EXPECT_EQ(countOverlaps(slice), 0) << seed;
    EXPECT_EQ(countEdgesThroughNodes(slice), 0) << seed;
    for (const GraphEdge &edge : slice.edges)
      EXPECT_EQ(edge.tip.y, slice.nodes[edge.to].box.y) << seed;
  }
}

TEST(Layout, ALongChainIsSetInColumnsAndStaysConnected) {
  GraphSlice slice = pictureOf(graphOf(randomFunction(1, 1000)));
  EXPECT_GT(slice.width, slice.height);
  EXPECT_LT(slice.width, 4 * slice.height);
  EXPECT_EQ(std::ranges::count(slice.nodes, NodeKind::Stub, &GraphNode::kind), 0);
}

TEST(Layout, OpsKeepTheirRelativePlacesWhenAnotherGoes) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    GraphSlice before = pictureOf(graphOf(randomFunction(seed, 45))),
               after = pictureOf(graphOf(randomFunction(seed, 45, 40)));
    int pairs = 0, turned = 0;
    for (int a = 0; a < 30; ++a)
      for (int b = 0; b < a; ++b) {
        auto side = [&](const GraphSlice &slice) {
          const Box &one = slice.nodes[a].box, &other = slice.nodes[b].box;
          return one.y != other.y ? one.y < other.y ? 'a' : 'b' : one.x < other.x ? 'l' : 'r';
        };
        ++pairs;
        turned += side(before) != side(after);
      }
    EXPECT_LE(turned, pairs / 100) << seed;
  }
}

TEST(Layout, ALoopsEntryIsOnTopAndItsBackEdgePointsUp) {
  GraphSlice slice =
      pictureOf(graphOf(concat("func.func @f(%c: i1) {\n", join(std::vector<std::string>(40, "t.work"), "\n"),
                               "\ncf.br ^a\n^a:\ncf.cond_br %c, ^b, ^c\n^b:\ncf.br ^a\n^c:\ncf.br ^c\n}")));
  auto block = [&](std::string_view label) {
    return *std::ranges::find(slice.nodes, label,
                              [](const GraphNode &node) { return node.lines[0][0].text; });
  };
  EXPECT_LT(block("entry").box.y, block("^a").box.y);
  EXPECT_LT(block("^a").box.y, block("^b").box.y);
  EXPECT_LT(block("^b").box.y, block("^c").box.y);
  auto back = std::ranges::find_if(slice.edges, [&](const GraphEdge &edge) {
    return edge.from == block("^b").id && edge.kind == EdgeKind::Control;
  });
  EXPECT_EQ(back->tip.y, block("^a").box.y + block("^a").box.height);
}

TEST(Focus, KeepsProducersUsersOrSurroundings) {
  std::string text =
      "func.func @f(%x: tensor<2xf32>) {\n%a = t.a %x : tensor<2xf32>\n%b = t.b %a : tensor<2xf32>\n"
      "%side = t.side %a : tensor<2xf32>\n%c = t.c %b : tensor<2xf32>\n%d = t.d %c : tensor<2xf32>\n}";
  auto kept = [&](FocusKind kind, int hops) {
    std::vector<std::string> names;
    for (const GraphNode &node :
         graphOf(text, {.focus = {.kind = kind, .ops = {{1, opNamed(*read(text), "t.b")}}, .hops = hops}})
             .nodes)
      names.push_back(node.lines[0][0].text);
    return join(names, " ");
  };
  EXPECT_EQ(kept(FocusKind::Producers, 0), "%x t.a t.b");
  EXPECT_EQ(kept(FocusKind::Users, 0), "t.b t.c t.d");
  EXPECT_EQ(kept(FocusKind::Around, 1), "t.a t.b t.c");
  EXPECT_EQ(kept(FocusKind::Around, 2), "%x t.a t.b t.side t.c t.d");
}

} // namespace

} // namespace lowerscope
