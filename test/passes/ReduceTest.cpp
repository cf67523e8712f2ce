#include "passes/reduce/Reduce.h"
#include "core/edit/Functions.h"
#include "core/examine/Examine.h"
#include "core/reduce/CrashBlame.h"
#include "passes/driver/PlainRun.h"
#include "passes/reproducer/Judge.h"
#include "test/support/Compilers.h"

namespace lowerscope {
namespace {

ReducedCase reduceRecipe(const Recipe &recipe, const ReduceOptions &options = {},
                         const std::stop_token &stop = {}) {
  Analysis run = recordRecipe(recipe, {.passTimeout = options.passTimeout});
  Report report = examine(run, {});
  return reduceFinding(run, report, &report.findings.at(0), options, stop);
}

ReduceOptions optionsFor(const Case &bug) {
  return {.passTimeout = bug.answers["kind"] == "hang" ? std::optional(Seconds(2)) : std::nullopt};
}

/// The finding's kind and the pass that it blames; or empty, for a run without a finding.
std::string verdictOn(std::string_view ir, const std::vector<Stage> &stages, const ReduceOptions &options) {
  Analysis run = recordRecipe(recipeOfText(ir, stages), {.passTimeout = options.passTimeout});
  Report report = examine(run, {});
  if (report.findings.empty())
    return {};
  const Finding &first = report.findings[0];
  return concat(kindName(first.explanation.kind), " in ",
                run.trace().steps[first.cause.value_or(Cause()).step].pass, ": ",
                report.outcome == Outcome::Hang ? "" : gistOf(first.message));
}

class ReducedCaseTest : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, ReducedCaseTest,
                         testing::ValuesIn(casesOfKind({"verifier", "legalize", "crash", "hang"})),
                         asTestName);

TEST_P(ReducedCaseTest, FailsTheSameWayAndCanLoseNoOpOrPass) {
  Case bug = loadCase(GetParam());
  ReduceOptions options = optionsFor(bug);
  ReducedCase reduced = reduceRecipe(bug.recipe(), options);
  const Reproducer &result = reduced.reproducer;
  ASSERT_TRUE(result.verified);
  EXPECT_TRUE(reduced.isMinimal);

  ProcessResult plain = runPlainly(reproducerText(result, "r.mlir"), result.stages, options.passTimeout, {});
  EXPECT_EQ(plain.timedOut, bug.answers["kind"] == "hang");
  if (bug.answers.contains("signal"))
    EXPECT_EQ(plain.status.text(), bug.answers["signal"].get<std::string>());
  if (std::string message = bug.answers.value("message", ""); !message.empty())
    EXPECT_THAT(
        gistOf(plain.errors),
        HasSubstr(gistOf(contains(message, "error: ") ? message.substr(message.find("error: ")) : message)));
  std::string verdict = verdictOn(result.ir, result.stages, options);
  EXPECT_THAT(verdict, HasSubstr(concat(" in ", bug.blamedPass())));

  SnapshotPtr ir = read(result.ir);
  for (OpId op = 1; op < ir->ops.size(); ++op) {
    std::string without = std::string(result.ir).erase(ir->ops[op].span.begin, ir->ops[op].span.size());
    // A terminator that custom form may leave out is still there.
    if (std::optional<std::string> printed = reprint(without, result.stages[0], {}, {});
        printed && trim(*printed) != trim(result.ir))
      EXPECT_NE(verdictOn(without, result.stages, options), verdict) << ir->ownText(op);
  }
  std::vector<PlannedPass> passes = listPasses(result.stages.at(0).pipeline);
  for (size_t i = 0; i < passes.size() && passes.size() > 1; ++i) {
    std::vector<PlannedPass> fewer = passes;
    fewer.erase(fewer.begin() + i);
    EXPECT_NE(verdictOn(result.ir, {{result.stages[0].tool, pipelineOf(fewer)}}, options), verdict)
        << passes[i].name;
  }
}

TEST(Reduce, AModelBecomesItsGuiltyOpAndOnePass) {
  ReducedCase reduced = reduceRecipe(loadCase("distilbert-embedding-two-dynamic-dims").recipe());
  EXPECT_EQ(reduced.opsBefore, 670);
  EXPECT_THAT(opNames(*read(reduced.reproducer.ir)),
              testing::UnorderedElementsAre("builtin.module", "func.func", "torch.constant.bool",
                                            "torch.constant.int", "torch.aten.embedding", "func.return"));
  EXPECT_EQ(reduced.reproducer.stages.at(0).pipeline, "builtin.module(func.func(convert-torch-to-tosa))");
  EXPECT_THAT(reduced.reproducer.ir, Not(HasSubstr("768")));
}

TEST(Reduce, ASizeKeepsTheViewThatNeedsItAndThatViewsConstants) {
  ReducedCase reduced = reduceRecipe(loadCase("resnet50-dynamic-batch-tosa").recipe());
  EXPECT_LE(reduced.opsAfter, 10);
  EXPECT_THAT(reduced.reproducer.ir,
              testing::AllOf(HasSubstr("torch.aten.view"), HasSubstr("torch.aten.size.int"),
                             testing::ContainsRegex("return %"),
                             Not(testing::ContainsRegex("%arg.: !torch.int"))));
}

TEST(Reduce, KeepsLeftoversAndSilentFaults) {
  for (auto [name, op] : {std::pair("cumsum-leaves-tm-tensor", "torch.aten.cumsum"),
                          {"lower-affine-too-early", "linalg.conv_1d"},
                          {"view-merges-batch", "torch.aten.view"},
                          {"expand-shape-impossible-cast", "tensor.expand_shape"}}) {
    ReducedCase reduced = reduceRecipe(loadCase(name).recipe());
    EXPECT_TRUE(reduced.reproducer.verified) << name;
    EXPECT_THAT(reduced.reproducer.ir, HasSubstr(op));
    EXPECT_LE(reduced.opsAfter, 7) << name;
    EXPECT_LT(reduced.passesAfter, reduced.passesBefore) << name;
  }
}

TEST(Reduce, WhatRemainsOfACrashIsItsCauseInBothRecordings) {
  ReducedCase reduced = reduceRecipe(loadCase("conv-one-element-stride").recipe());
  InputOp guilty =
      reduced.finding.value_or(Finding()).cause.value_or(Cause()).origin.value_or(Origin()).input;
  EXPECT_EQ(guilty.name, "torch.aten.convolution");
  EXPECT_EQ(guilty.where.line, 17);
  Finding again = examine(recordRecipe(recipeOf(reduced, "small.mlir")), {}).findings.at(0);
  EXPECT_EQ(again.cause.value_or(Cause()).origin.value_or(Origin()).input.name, "torch.aten.convolution");
}

TEST(Reduce, AStopKeepsTheBestSoFarAndVerifiesIt) {
  std::stop_source stopper;
  ReduceOptions options{.onProgress = [&](const ReductionProgress &progress) {
    if (progress.ops < 100)
      stopper.request_stop();
  }};
  ReducedCase reduced =
      reduceRecipe(loadCase("resnet50-dynamic-batch-tosa").recipe(), options, stopper.get_token());
  EXPECT_FALSE(reduced.isMinimal);
  EXPECT_TRUE(reduced.reproducer.verified);
  EXPECT_LT(reduced.opsAfter, 100);
  EXPECT_THAT(reduced.reproducer.ir, HasSubstr("2048"));
  EXPECT_EQ(reduced.reproducer.note, "");
}

TEST(Reduce, ReachesAFaultAmongFunctionsLoopsAndBranches) {
  ReducedCase reduced =
      reduceRecipe({.input = fileWith(R"(
func.func private @log(index)
func.func @"odd name"(%t: tensor<4x6xf32> {my.note = "x"}, %n: index, %c: i1) -> (index {my.unit}, f32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %f = arith.constant 0.0 : f32
  cf.cond_br %c, ^work, ^done(%zero, %f : index, f32)
^work:
  %r:2 = scf.for %i = %zero to %n step %one iter_args(%a = %zero, %s = %f) -> (index, f32) {
    func.call @log(%i) : (index) -> ()
    %q = arith.divf %t, %t : tensor<4x6xf32>
    %e = tensor.extract %q[%i, %a] : tensor<4x6xf32>
    %b = arith.addi %a, %one : index
    scf.yield %b, %e : index, f32
  }
  cf.br ^done(%r#0, %r#1 : index, f32)
^done(%x: index, %y: f32):
  return %x, %y : index, f32
}
func.func @caller(%t: tensor<4x6xf32>, %n: index, %c: i1) -> f32 {
  %r:2 = call @"odd name"(%t, %n, %c) : (tensor<4x6xf32>, index, i1) -> (index, f32)
  return %r#1 : f32
})"),
                    .stages = {{.tool = "lowerscope-opt",
                                .pipeline = "one-shot-bufferize{bufferize-function-boundaries}"}}});
  EXPECT_THAT(opNames(*read(reduced.reproducer.ir)),
              ElementsAre("builtin.module", "func.func", "arith.divf", "func.return"));
  EXPECT_THAT(reduced.reproducer.ir, Not(HasSubstr("my.")));
  EXPECT_EQ(reduced.reproducer.stages.at(0).pipeline, "builtin.module(one-shot-bufferize)");
}

TEST(MutableModule, PrintsWhatItReadOnEveryVersion) {
  for (const char *name : {"int-range-nested-while", "select-scalar-indexing-map", "dim-of-reshape-dominance",
                           "slice-ok", "fusion-skips-pad-copy", "cond-if-yield-type"}) {
    Recipe recipe = loadCase(name).recipe();
    const Stage &stage = recipe.stages[0];
    // That one's last step has blocks, successors and globals.
    Analysis run = recordRecipe(
        {.input = recipe.input,
         .stages = {{.tool = stage.tool,
                     .pipeline = name == std::string("fusion-skips-pad-copy") ? stage.pipeline : ""}}});
    std::string generic =
        reprint(run.trace().steps.back().ir->text, stage, {"--mlir-print-op-generic"}, {}).value_or("");
    MutableModule module = readMutableModule(generic, nullptr);
    mend(module);
    EXPECT_EQ(reprint(module.text(), stage, {"--mlir-print-op-generic"}, {}), generic) << name;
  }
}

TEST(Failure, AGistKeepsTheWordsAndDropsWhatShrinks) {
  EXPECT_EQ(gistOf("operand #0 'tensor<3x8xf32>' of %arg12 in @f"),
            gistOf("operand #1 'tensor<2xf32>' of %0 in @main"));
  EXPECT_NE(gistOf("failed to legalize operation 'tosa.conv2d'"),
            gistOf("failed to legalize operation 'tosa.conv3d'"));
}

} // namespace

} // namespace lowerscope
