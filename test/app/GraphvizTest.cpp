#include "core/graph/Focus.h"
#include "core/support/Shell.h"
#include "passes/graph/LayOut.h"
#include "test/support/Pictures.h"
#include "test/support/Readability.h"
#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

using Graphviz = Terminal;

Graph graphOf(const Analysis &run, int step, GraphOptions options = {}) {
  StepDiffPtr diff = run.diff(step, {});
  options.function = chooseFunction(*diff, {});
  return buildGraph(*diff, groupedByModel(options, run));
}

TEST_F(Graphviz, DotReadsTheExportOfEveryCase) {
  for (const auto &entry : std::filesystem::directory_iterator(testFile("cases")))
    if (entry.is_directory()) {

      sh(concat("lowerscope export --format dot --pass-timeout 5 -o case.dot ",
                shellCommand(sourceOf(entry.path().filename()))));
      EXPECT_THAT(sh("dot -Tsvg case.dot"),
                  testing::AllOf(HasSubstr("class=\"node\""), Not(HasSubstr("Warning"))))
          << entry.path();
    }
}

TEST_F(Graphviz, TextStaysTextAndTheDiffKeepsItsColours) {
  write("odd.mlir", R"(func.func @f() {
  "t.op"() {note = "a\22<b>&lt;];"} : () -> ()
  return
})");
  sh("lowerscope export odd.mlir --format dot -o odd.dot");
  EXPECT_THAT(sh("dot -Tsvg odd.dot"), HasSubstr(R"(a\22&lt;b&gt;&amp;lt;];)"));
  EXPECT_THAT(
      sh("lowerscope export --example attention --step tosa-to-linalg --format dot -o -"),
      testing::AllOf(HasSubstr("subgraph cluster"), HasSubstr("label=\"− tosa.exp\""), HasSubstr("#e2f5e9")));
}

TEST_F(Graphviz, ASlowOrBrokenDotGivesWayWithANotice) {
  for (auto [script, reason] : {std::pair("sleep 60", "took too long"),
                                {"exit 3", "exit status 3"},
                                {"echo '{}'", "without a place"}}) {
    writeScript("dot", script);
    EXPECT_THAT(sh("PATH=$PWD:$PATH lowerscope export a.mlir --format svg -o a.svg"), HasSubstr(reason));
    EXPECT_THAT(content("a.svg"), HasSubstr("arith.addi"));
  }
  EXPECT_THAT(sh("PATH=$PWD:$PATH lowerscope export a.mlir --format svg --layout layered -o a.svg"),
              Not(HasSubstr("dot")));
}

TEST(Engines, LetNoNodesOverlapAndNoEdgeRunThroughATitle) {
  for (const char *name :
       {"select-scalar-indexing-map", "einsum-mixed-precision", "while-duplicate-forward", "slice-ok"}) {
    Analysis run = recordRecipe(loadCase(name).recipe());
    for (LayoutChoice engine : {LayoutChoice::Dot, LayoutChoice::Layered}) {
      Readability all;
      for (const Step &step : run.trace().steps) {
        GraphSlice slice = sliceOf(graphOf(run, step.number));
        EXPECT_EQ(layOut(slice, engine, {}), "");
        EXPECT_EQ(countOverlaps(slice), 0) << name << ' ' << step.number;
        all.add(slice);
      }
      EXPECT_EQ(all.titlesCrossed, 0) << name << ' ' << int(engine);
    }
  }
}

TEST(Folding, LeavesOutALayerThatDiffersAndHidesNoChange) {
  std::string model = readFile(testFile("workloads/gpt2.mlir"));
  size_t seventh = 0;
  for (int i = 0; i < 7; ++i)
    seventh = model.find("torch.aten.tanh", seventh + 1);
  Analysis run = recordFile(fileWith(model.replace(seventh, 15, "torch.aten.relu")), "torch-mlir-opt",
                            "func.func(torch-decompose-complex-ops)");
  std::vector<std::string> layers;
  GraphSlice input = sliceOf(graphOf(run, 0, {.folding = ModelFolding::Copies}));
  for (const GraphCluster &frame : input.clusters)
    if (frame.round > 0)
      layers.push_back(frame.name);
  EXPECT_THAT(layers, ElementsAre("blocks 1–6 ×6", "block 7", "blocks 8–12 ×5"));

  Graph changed = graphOf(run, 1, {.folding = ModelFolding::Parts});
  EXPECT_TRUE(std::ranges::any_of(changed.nodes, &GraphNode::hasChanged));
  for (const GraphNode &node : changed.nodes)
    EXPECT_FALSE(node.kind == NodeKind::Part && node.hasChanged()) << node.text();
}

TEST(Folding, OpensARegionInWhichAnOpChanged) {
  auto function = [](std::string_view inner) {
    return concat("func.func @f(%a: tensor<2xf32>) {\n",
                  join(std::vector<std::string>(70, "t.work %a"), "\n"), "\nt.loop {\nt.stays %a\nt.", inner,
                  " %a\nt.stays_too %a\n}\nreturn\n}\n");
  };
  for (auto [now, folding] : {std::pair("old", Folding::Folded), {"fresh", Folding::Open}}) {
    StepDiffPtr diff = diffTexts(function("old"), function(now));
    Graph graph = buildGraph(*diff, {.function = chooseFunction(*diff, {})});
    EXPECT_EQ(graph.nodes[graph.nodeOf({diff->to, opNamed(*diff->after, "t.loop")})].folding, folding);
  }
}

} // namespace
} // namespace lowerscope
