#include "core/examine/Examine.h"
#include "core/explain/Findings.h"
#include "core/report/FindingText.h"
#include "test/support/Compilers.h"

namespace lowerscope {
namespace {

class BlamedCase : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, BlamedCase,
                         testing::ValuesIn(casesOfKind({"verifier", "legalize", "leftover"})), asTestName);

TEST_P(BlamedCase, IsExplainedAndBlamedOnItsPassAndLine) {
  Case bug = loadCase(GetParam());
  Analysis run = recordRecipe(bug.recipe());
  Report report = examine(run, {});
  ASSERT_EQ(report.findings.size(), 1);
  const Finding &finding = report.findings[0];
  if (bug.answers.contains("says")) {
    EXPECT_THAT(findingText(run, finding), HasSubstr(bug.answers["says"].get<std::string>()));
  } else {
    EXPECT_THAT(kindName(finding.explanation.kind), Not(testing::AnyOf("verifier", "legalize", "error")));
    EXPECT_THAT(finding.explanation.table.rows, Not(IsEmpty()));
  }
  Cause cause = finding.cause.value_or(Cause());
  EXPECT_EQ(run.trace().steps[cause.step].pass, bug.blamedPass());
  InputOp input = cause.origin.value_or(Origin()).input;
  EXPECT_EQ(input.name, bug.answers["guilty_op"].get<std::string>());
  EXPECT_EQ(input.where.line, bug.answers["input_line"].get<int>());
}

/// The first finding of a run, with the names of what it blames.
struct Blamed {
  Blamed(std::string_view text, const std::string &tool, const std::string &pipeline)
      : run(recordFile(fileWith(text), tool, pipeline)), report(examine(run, {})),
        finding(report.findings.at(0)), pass(run.trace().steps[finding.cause.value_or(Cause()).step].pass),
        op(finding.cause.value_or(Cause()).origin.value_or(Origin()).input.name) {}

  Analysis run;
  Report report;
  Finding finding;
  std::string pass, op;
};

TEST(Blame, ShowsTheUserThatKeepsASizeQueryAlive) {
  Analysis run = recordRecipe(loadCase("resnet50-dynamic-batch-tosa").recipe());
  EXPECT_THAT(
      mentionText(run, examine(run, {}).findings.at(0).related.at(0)),
      testing::AllOf(HasSubstr("torch.aten.view, input.mlir:2971"), HasSubstr("modeling_resnet.py:372")));
}

TEST(Blame, PassesFromAListToTheOpThatWasLeft) {
  Blamed blamed(R"(func.func @f(%a: !torch.vtensor<[4,4],f32>) -> !torch.vtensor<[4,4],f32> {
  %one = torch.constant.int 1
  %dims = torch.prim.ListConstruct %one : (!torch.int) -> !torch.list<int>
  %r = torch.operator "torch.mine.spin"(%a, %dims) : (!torch.vtensor<[4,4],f32>, !torch.list<int>) -> !torch.vtensor<[4,4],f32>
  return %r : !torch.vtensor<[4,4],f32>
})",
                "torch-mlir-opt", "torch-backend-to-linalg-on-tensors-backend-pipeline");
  EXPECT_EQ(blamed.op, "torch.mine.spin");
  EXPECT_EQ(blamed.pass, "convert-torch-to-linalg");
}

TEST(Blame, PassesFromAMaterializationToTheOpBesideIt) {
  Blamed blamed(R"(func.func @f(%a: index, %b: index) -> index {
  %sum = arith.addi %a, %b : index
  %r = affine.apply affine_map<(d0) -> (d0 * 3)>(%sum)
  return %r : index
})",
                "mlir-opt-16", "convert-arith-to-llvm,convert-func-to-llvm,reconcile-unrealized-casts");
  EXPECT_EQ(kindName(blamed.finding.explanation.kind), "materialization");
  EXPECT_THAT(blamed.finding.explanation.headline, HasSubstr("from i64 to index"));
  EXPECT_EQ(blamed.op, "affine.apply");
}

TEST(Blame, NamesTheConversionThatLeftAnOpForBufferization) {
  Blamed blamed(R"(func.func @f(%a: tensor<2x3xf32>) -> tensor<4x3xf32> {
  %e = tosa.exp %a : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %r = tosa.concat %e, %a {axis = 0 : i32} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
})",
                "lowerscope-opt",
                "func.func(tosa-to-linalg),one-shot-bufferize{bufferize-function-boundaries}");
  EXPECT_EQ(kindName(blamed.finding.explanation.kind), "not-bufferized");
  EXPECT_EQ(blamed.op, "tosa.concat");
  EXPECT_EQ(blamed.pass, "tosa-to-linalg");
}

TEST(Blame, FallsOnTheInputWhereItsOpWasWrongAllAlong) {
  Blamed blamed(R"(func.func @f(%a: !torch.vtensor<[2,3],f32>) -> !torch.vtensor<[3,2],f64> {
  %zero = torch.constant.int 0
  %one = torch.constant.int 1
  %order = torch.prim.ListConstruct %one, %zero : (!torch.int, !torch.int) -> !torch.list<int>
  %r = torch.aten.permute %a, %order : !torch.vtensor<[2,3],f32>, !torch.list<int> -> !torch.vtensor<[3,2],f64>
  return %r : !torch.vtensor<[3,2],f64>
})",
                "torch-mlir-opt", "torch-backend-to-linalg-on-tensors-backend-pipeline");
  EXPECT_EQ(blamed.report.outcome, Outcome::Verifier);
  EXPECT_EQ(blamed.pass, "input");
  EXPECT_EQ(blamed.op, "torch.aten.permute");
}

TEST(Blame, FallsOnAProductWhoseSizesNeverAgreed) {
  Blamed blamed(
      R"(func.func @f(%a: !torch.vtensor<[2,7],f32>, %b: !torch.vtensor<[6,3],f32>) -> !torch.vtensor<[2,3],f32> {
  %r = torch.aten.mm %a, %b : !torch.vtensor<[2,7],f32>, !torch.vtensor<[6,3],f32> -> !torch.vtensor<[2,3],f32>
  return %r : !torch.vtensor<[2,3],f32>
})",
      "torch-mlir-opt", "torch-backend-to-linalg-on-tensors-backend-pipeline");
  EXPECT_EQ(blamed.pass, "input");
  EXPECT_THAT(blamed.finding.cause.value_or(Cause()).reason, HasSubstr("7 in operand 0 and 6 in operand 1"));
}

TEST(Blame, SparesThePassThatOnlyFoldsImpossibleCasts) {
  Blamed blamed(R"(func.func @f(%a: memref<2x2xf32, strided<[8, 1]>>) -> memref<2x2xf32> {
  %any = memref.cast %a : memref<2x2xf32, strided<[8, 1]>> to memref<2x2xf32, strided<[?, ?], offset: ?>>
  %r = memref.cast %any : memref<2x2xf32, strided<[?, ?], offset: ?>> to memref<2x2xf32>
  return %r : memref<2x2xf32>
})",
                "lowerscope-opt", "canonicalize");
  EXPECT_EQ(blamed.report.outcome, Outcome::Verifier);
  EXPECT_EQ(blamed.pass, "input");
}

const char *const torchRelu = R"(func.func @f(%a: !torch.vtensor<[4],f32>) -> !torch.vtensor<[4],f32> {
  %r = torch.aten.relu %a : !torch.vtensor<[4],f32> -> !torch.vtensor<[4],f32>
  return %r : !torch.vtensor<[4],f32>
})";

TEST(Blame, NamesASignatureThatWasNotConverted) {
  Blamed blamed(torchRelu, "torch-mlir-opt",
                "func.func(convert-torch-to-linalg,torch-finalizing-backend-type-conversion)");
  EXPECT_THAT(blamed.finding.explanation.headline, StartsWith("The signature of @f was not converted"));
}

TEST(Blame, NamesTheTypeThatTheNextStageDoesNotKnow) {
  Analysis run =
      recordRecipe({.input = fileWith(torchRelu),
                    .stages = {{.tool = "torch-mlir-opt", .pipeline = "func.func(convert-torch-to-linalg)"},
                               {.tool = "mlir-opt-22", .pipeline = "cse"}}});
  EXPECT_THAT(examine(run, {}).findings.at(0).explanation.headline,
              HasSubstr("does not know !torch.vtensor in the signature of @f"));
}

TEST(Blame, ExplainsALoopThatYieldsAnotherBuffer) {
  Blamed blamed(R"(func.func @f(%a: tensor<8xf32>, %i: index, %x: f32) -> tensor<8xf32> {
  %r = scf.for %j = %i to %i step %i iter_args(%t = %a) -> tensor<8xf32> {
    %fresh = tensor.splat %x : tensor<8xf32>
    scf.yield %fresh : tensor<8xf32>
  }
  return %r : tensor<8xf32>
})",
                "lowerscope-opt", "one-shot-bufferize{bufferize-function-boundaries}");
  EXPECT_THAT(blamed.finding.explanation.advice, HasSubstr("allow-return-allocs-from-loops"));
}

TEST(Blame, GroupsAHundredErrorsWithOneCause) {
  std::string text;
  for (int i = 0; i < 100; ++i)
    text +=
        concat("func.func @f", i, "(%a: tensor<2xf32>) {\n  %r = tensor.cast %a : tensor<2xf32> to tensor<",
               i + 3, "xf32>\n  return\n}\n");
  Blamed blamed(text + "func.func @g(%a: f32) {\n  return %a : f32\n}\n", "lowerscope-opt", "cse");
  ASSERT_EQ(blamed.run.trace().diagnostics.size(), 101);
  EXPECT_EQ(blamed.report.findings.size(), 2);
  EXPECT_EQ(blamed.finding.count, 100);
  EXPECT_THAT(groupText(blamed.finding), StartsWith("99 more with the same cause, from lines 6, 10"));
}

} // namespace

} // namespace lowerscope
