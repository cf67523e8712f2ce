#include "core/analysis/OpHistory.h"
#include "core/analysis/Selector.h"
#include "core/ir/OpTraits.h"
#include "core/source/ModelSource.h"
#include "passes/config/Resources.h"
#include "test/support/Accuracy.h"
#include "test/support/Compilers.h"

#include <set>

namespace lowerscope {
namespace {

using testing::IsSupersetOf;

int lastStep(const Analysis &analysis) {
  return analysis.trace().steps.size() - 1;
}

std::set<std::string> namesIn(const Analysis &analysis, const AncestryEntry &entry) {
  std::set<std::string> names;
  for (OpId op : entry.ops)
    names.emplace(analysis.plainSnapshot(entry.step)->ops[op].name);
  return names;
}

std::vector<std::string> typesOf(const Analysis &analysis, int step, std::string_view op) {
  std::vector<std::string> types;
  for (const TypeStage &stage :
       typeHistoryOf(analysis, {step, selectByIdOrName(analysis, step, op)[0]}, 0, {}))
    types.push_back(
        concat(analysis.trace().steps[stage.step].pass, ' ', verdictName(stage.verdict), ' ', stage.type));
  return types;
}

TEST(History, EveryOpOfGpt2LeadsBackToTheInputAndTheModel) {
  Analysis analysis = recordRecipe(gpt2Recipe());
  int last = lastStep(analysis);
  SnapshotPtr lowered = analysis.plainSnapshot(last);
  std::set<OpId> products;
  std::set<std::string> lines;
  for (OpId op = 1; op < lowered->ops.size(); ++op) {
    if (isConstant(lowered->ops[op]) || lowered->ops[op].name == "tensor.empty")
      continue;
    std::optional<Origin> origin = originOf(analysis, {last, op}, {});
    if (!origin)
      FAIL() << lowered->ownText(op);
    if (!lowered->ops[op].name.ends_with("matmul"))
      continue;
    products.insert(origin->input.op);
    EXPECT_EQ(ancestryOf(analysis, last, {op}, {}).origins.size(), 1);
    EXPECT_EQ(origin->evidence, Evidence::Exact);
    lines.insert(modelFrame(origin->input.stack)->file);
  }
  EXPECT_EQ(products.size(), 73);
  EXPECT_THAT(lines, testing::Each(StartsWith("transformers/")));

  EXPECT_EQ(ancestryOf(analysis, 0, selectByIdOrName(analysis, 0, "vtensor.literal#5"), {}).steps.back().name,
            "arith.constant");

  Ancestry softmax = ancestryOf(analysis, 0, selectByIdOrName(analysis, 0, "torch.aten._softmax#3"), {});
  EXPECT_THAT(namesIn(analysis, softmax.steps[analysis.trace().findStep("torch-decompose-complex-ops")]),
              IsSupersetOf({"torch.aten.max.dim", "torch.aten.sub.Tensor", "torch.aten.exp",
                            "torch.aten.sum.dim_IntList", "torch.aten.div.Tensor"}));
  EXPECT_THAT(namesIn(analysis, softmax.steps.back()),
              IsSupersetOf({"arith.maximumf", "arith.subf", "math.exp", "arith.addf", "arith.divf"}));
  EXPECT_THAT(namesIn(analysis, softmax.steps.back()), Not(Contains("linalg.batch_matmul")));
}

TEST(History, TheDoublesOnTheWayToTosaComeFromVarMean) {
  Analysis analysis = recordRecipe(gpt2Recipe("torch-to-tosa"));
  SnapshotPtr lowered = analysis.plainSnapshot(lastStep(analysis));
  std::multiset<std::string> origins;
  for (OpId op : selectByIdOrName(analysis, lastStep(analysis), "tosa.cast"))
    if (contains(lowered->ownText(op), "f64"))
      origins.insert(originOf(analysis, {lastStep(analysis), op}, {}).value_or(Origin()).input.name);
  EXPECT_GE(origins.size(), 50);
  EXPECT_THAT(origins, testing::Each("torch.aten.var_mean.correction"));
}

TEST(History, InferenceAgreesWithTheCompilerAndNeverClaimsToBeExact) {
  Accuracy gpt2;
  gpt2.add(recordRecipe(gpt2Recipe()));
  for (const Accuracy &accuracy : {gpt2, accuracyOnCases()}) {
    EXPECT_GE(accuracy.precision(), 0.95);
    EXPECT_GE(accuracy.recall(), 0.95);
    EXPECT_EQ(accuracy.calledExact, 0);
  }
}

TEST(History, FollowsATypeFromTorchThroughBufferizationBothWays) {
  std::string input =
      fileWith("func.func @f(%x: !torch.vtensor<[1,?,4],f32>) -> !torch.vtensor<[1,?,4],f32> {\n"
               "  %0 = torch.aten.tanh %x : !torch.vtensor<[1,?,4],f32> -> !torch.vtensor<[1,?,4],f32>\n  "
               "return %0 : !torch.vtensor<[1,?,4],f32>\n}\n");
  Analysis analysis = recordRecipe(
      {.input = input,
       .stages = {presetNamed("torch-to-linalg").stage,
                  {.tool = "mlir-opt-22", .pipeline = "one-shot-bufferize{bufferize-function-boundaries}"}}});
  auto expected = ElementsAre("input same !torch.vtensor<[1,?,4],f32>",
                              "convert-torch-to-linalg converted tensor<1x?x4xf32>",
                              "one-shot-bufferize converted memref<1x?x4xf32>");
  EXPECT_THAT(typesOf(analysis, 0, "torch.aten.tanh"), expected);
  EXPECT_THAT(typesOf(analysis, lastStep(analysis), "linalg.generic"), expected);
}

TEST(History, NamesTheStepThatGainedASize) {
  Analysis analysis =
      recordFile(fileWith("func.func @f(%x: tensor<2x3xf32>) -> tensor<?x?xf32> {\n  %0 = tosa.abs %x : "
                          "(tensor<2x3xf32>) -> tensor<?x?xf32>\n  return %0 : tensor<?x?xf32>\n}\n"),
                 "mlir-opt-22", "func.func(cse,tosa-infer-shapes)");
  EXPECT_THAT(typesOf(analysis, 0, "abs"),
              ElementsAre("input same tensor<?x?xf32>", "tosa-infer-shapes refined tensor<2x3xf32>"));
}

TEST(History, FollowsAnOpOutOfAChildStepAndThroughLoopsTurnedIntoBranches) {
  Analysis analysis = recordFile(
      fileWith("func.func private @g(%a: index) -> index {\n  %c = arith.constant 0 : index\n  %0 = "
               "arith.addi %a, %c : index\n  %1 = arith.muli %0, %0 : index\n  return %1 : index\n}\n"
               "func.func @f(%n: index) -> index {\n  %r = scf.for %i = %n to %n step %n iter_args(%s = %n) "
               "-> index {\n    %0 = func.call @g(%s) : (index) -> index\n    scf.yield %0 : index\n  }\n  "
               "return %r : index\n}\n"),
      "mlir-opt-22", "inline{default-pipeline=cse},convert-scf-to-cf");
  ASSERT_NE(analysis.trace().steps[1].parent, none);
  Ancestry inner = ancestryOf(analysis, 1, selectByIdOrName(analysis, 1, "muli#1"), {});
  EXPECT_EQ(inner.steps.back().step, lastStep(analysis));
  EXPECT_EQ(inner.steps.back().name, "arith.muli");
  EXPECT_EQ(ancestryOf(analysis, lastStep(analysis),
                       selectByIdOrName(analysis, lastStep(analysis), "cf.cond_br"), {})
                .origins.at(0)
                .input.name,
            "scf.for");
}

} // namespace
} // namespace lowerscope
