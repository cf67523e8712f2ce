#include "core/examine/Examine.h"
#include "core/explain/Findings.h"
#include "core/graph/Layout.h"
#include "passes/config/Resources.h"
#include "test/support/Compilers.h"
#include "test/support/Pictures.h"

namespace lowerscope {
namespace {

Analysis recordGpt2() {
  Stage stage = presetNamed("torch-to-linalg").stage;
  return recordFile(testFile("workloads/gpt2.mlir"), stage.tool, stage.pipeline);
}

TEST(Replay, LinksARewriteExactlyAndGivesItsTypes) {
  Analysis run = recordFile(loadCase("select-scalar-indexing-map").input, "mlir-opt-16",
                            "func.func(tosa-to-linalg),empty-tensor-to-alloc-tensor,one-shot-bufferize{"
                            "bufferize-function-boundaries allow-return-allocs}");
  StepDiffPtr diff = run.diff(1, {});
  EXPECT_EQ(describeChanges(*diff)[0],
            "rewritten: tosa.exp -> tensor.empty linalg.generic math.exp linalg.yield");
  EXPECT_EQ(diff->changes[0].evidence, Evidence::Exact);
  EXPECT_TRUE(diff->after->ops[0].genericHash != 0);

  StepDiffPtr across = run.diff(0, run.trace().findStep("one-shot-bufferize"), {});
  EXPECT_THAT(describeChanges(*across),
              Contains(HasSubstr("rewritten: tosa.exp -> memref.alloc linalg.generic")));
  EXPECT_EQ(verdictName(across->types.at(0).verdict), "converted");
}

TEST(Replay, IsNotTrustedWhereItDiffersFromTheRecording) {
  Analysis run =
      recordFile(testFile("inputs/padded-dense.mlir"), "lowerscope-opt", "convert-elementwise-to-linalg");
  Trace other = run.trace();
  other.steps[1].ir = verbatim(replaceAll(other.steps[1].ir->text, "math.tanh", "math.exp"));
  StepDiffPtr diff = run.withTrace(std::make_shared<const Trace>(other)).diff(1, {});
  ASSERT_THAT(diff->changes, Not(IsEmpty()));
  EXPECT_EQ(std::ranges::count(diff->lineage->links(), Evidence::Exact, &Link::evidence), 0);
}

TEST(Replay, ComparesAReshapedOpWithWhatNowServesItsUsers) {
  std::string text = "func.func @f(%a: tensor<1x8xf32>) -> tensor<1x8xf32> {\n  %0 = math.exp %a : "
                     "tensor<1x8xf32>\n  return %0 : tensor<1x8xf32>\n}";
  StepDiffPtr diff = recordFile(fileWith(text), "lowerscope-opt",
                                "convert-elementwise-to-linalg,linalg-fold-unit-extent-dims")
                         .diff(2, {});
  ASSERT_THAT(opNames(*diff->after), Contains("tensor.expand_shape"));
  EXPECT_THAT(diff->types, IsEmpty());
}

TEST(Replay, AFailureAfterInliningComesFromTheInlinedOp) {
  Analysis run = recordFile(testFile("inputs/mismatched-call.mlir"), "lowerscope-opt", "inline");
  Finding finding = examine(run, {}).findings.at(0);
  EXPECT_EQ(run.trace().steps[finding.step].pass, "canonicalize");
  EXPECT_EQ(run.trace().steps[finding.cause.value_or(Cause()).step].pass, "inline (so far)");
  EXPECT_EQ(finding.origin.value_or(Origin()).input.where.line, 2);
}

TEST(Replay, ABodyThatOnlyGenericFormShowsIsNotAdded) {
  std::string text = readFile(exampleRecipe("mismatched-matmul").input);
  EXPECT_THAT(describeChanges(*recordFile(fileWith(text), "lowerscope-opt", "canonicalize").diff(1, {})),
              ElementsAre("removed: tensor.cast ->", "changed: linalg.matmul -> linalg.matmul"));
}

TEST(Gpt2, EndsInTheToolsPlainOutput) {
  Analysis run = recordGpt2();
  EXPECT_EQ(std::ranges::count(run.trace().steps, none, &Step::parent), 25);
  EXPECT_TRUE(run.trace().steps.back().ir->text == plainOutput(run.trace().recipe));
}

TEST(Gpt2, EachMatmulIsLinkedToItsOwnMm) {
  Analysis run = recordGpt2();
  StepDiffPtr diff = run.diff(run.trace().findStep("convert-torch-to-linalg"), {});
  std::set<OpId> sources;
  for (int nth = 0; nth < 49; ++nth) {
    std::span<const Link> links = diff->lineage->sourcesOf(opNamed(*diff->after, "linalg.matmul", nth));
    ASSERT_EQ(links.size(), 1);
    EXPECT_EQ(links[0].before, opNamed(*diff->before, "torch.aten.mm", nth));
    EXPECT_EQ(links[0].evidence, Evidence::Exact);
    sources.insert(links[0].before);
  }
  EXPECT_EQ(sources.size(), 49);
  EXPECT_EQ(std::ranges::count(diff->types, TypeVerdict::Conflict, &TypeChange::verdict), 0);
}

TEST(Gpt2, EveryPartOfEveryStepIsLaidOutWithoutOverlap) {
  Analysis run = recordGpt2();
  for (const Step &step : run.trace().steps) {
    if (step.number > 0 && !step.changed)
      continue;
    StepDiffPtr diff = run.diff(step.number, {});
    Graph graph = buildGraph(*diff, {.function = chooseFunction(*diff, {})});
    ASSERT_GT(graph.nodes.size(), 500);
    for (Span part : cutIntoSlices(graph)) {
      GraphSlice slice = sliceOf(graph, part);
      LayeredEngine().place(slice);
      EXPECT_EQ(countOverlaps(slice), 0) << step.pass;
    }
  }
}

} // namespace
} // namespace lowerscope
