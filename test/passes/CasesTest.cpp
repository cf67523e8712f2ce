#include "core/explain/Findings.h"
#include "passes/reproducer/Reproduce.h"

#include "core/examine/Examine.h"
#include "test/support/Compilers.h"

namespace lowerscope {
namespace {

Analysis recordCase(const Case &bug) {
  RecordOptions options;
  if (bug.answers["kind"] == "hang")
    options.passTimeout = Seconds(2);
  return recordRecipe(bug.recipe(), options);
}

class FailingCase : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, FailingCase,
                         testing::ValuesIn(casesOfKind({"verifier", "legalize", "crash", "hang"})),
                         asTestName);

TEST_P(FailingCase, NamesTheOutcomeThePassAndTheOp) {
  Case bug = loadCase(GetParam());
  Analysis run = recordCase(bug);
  Report report = examine(run, {});
  EXPECT_EQ(outcomeName(report.outcome),
            bug.answers.value("outcome", bug.answers["kind"]).get<std::string>());
  ASSERT_THAT(report.findings, Not(IsEmpty()));
  const Finding &finding = report.findings[0];
  const std::vector<Step> &steps = run.trace().steps;
  EXPECT_EQ(steps[finding.step].pass,
            bug.answers.value("failing_pass", bug.answers["guilty_pass"]).get<std::string>());
  EXPECT_EQ(std::count_if(steps.begin() + 1, steps.begin() + finding.step,
                          [](const Step &step) { return step.parent == none; }),
            bug.answers.value("failing_pass_index", bug.answers["guilty_pass_index"]).get<int>());
  if (bug.answers.contains("message")) {
    ASSERT_NE(finding.op, none);
    EXPECT_EQ(run.plainSnapshot(finding.step)->ops[finding.op].registeredName(),
              bug.answers.value("failing_op", bug.answers["guilty_op"]).get<std::string>());
  }
}

TEST_P(FailingCase, ItsOnePassReproducesOnTheIrBeforeIt) {
  Analysis run = recordCase(loadCase(GetParam()));
  Reproducer reproducer = makeReproducer(run.trace(), run.trace().failedStep(),
                                         Seconds(run.trace().ending == Ending::TimedOut ? 2 : 120), {});
  EXPECT_TRUE(reproducer.verified);
  EXPECT_EQ(listPasses(reproducer.stages.at(0).pipeline).size(), 1);
}

TEST(Cases, SelectScalarPointsFromOperandTwoToTheSelect) {
  Analysis run = recordCase(loadCase("select-scalar-indexing-map"));
  Finding finding = examine(run, {}).findings.at(0);
  SnapshotPtr ir = run.plainSnapshot(finding.step);
  EXPECT_EQ(finding.op, opNamed(*ir, "linalg.generic", 1));
  EXPECT_THAT(finding.explanation.operands, ElementsAre(2));
  EXPECT_EQ(ir->text(finding.mark), "affine_map<() -> ()>");
  EXPECT_EQ(finding.explanation.right, "affine_map<(d0, d1, d2, d3) -> ()>");
  Origin origin = finding.origin.value_or(Origin());
  EXPECT_EQ(origin.input.name, "tosa.select");
  EXPECT_EQ(origin.input.where.line, 3);
  EXPECT_EQ(origin.evidence, Evidence::Exact);
}

TEST(Cases, AnOriginCarriesItsPythonStack) {
  Finding finding = examine(recordCase(loadCase("distilbert-embedding-two-dynamic-dims")), {}).findings.at(0);
  EXPECT_THAT(finding.origin.value_or(Origin()).input.stack,
              Contains(SourcePoint{"transformers/models/distilbert/modeling_distilbert.py", 98, 0}));
}

TEST(Reproducer, OfAHealthyStepGivesTheRecordedIr) {
  Analysis run =
      recordFile(testFile("inputs/padded-dense.mlir"), "lowerscope-opt", "cse,convert-elementwise-to-linalg");
  Reproducer reproducer = makeReproducer(run.trace(), 2, {}, {});
  EXPECT_TRUE(reproducer.verified);
  EXPECT_EQ(reproducer.stages.at(0).pipeline, "builtin.module(convert-elementwise-to-linalg)");
}

TEST(Reproducer, IsNotCalledVerifiedWhenItFailsDifferently) {
  Trace trace = recordCase(loadCase("transpose-fold-return-type")).trace();
  trace.diagnostics[0].message = "another failure";
  Reproducer reproducer = makeReproducer(trace, trace.failedStep(), {}, {});
  EXPECT_FALSE(reproducer.verified);
  EXPECT_THAT(reproducerText(reproducer, "r.mlir"), HasSubstr("// Not verified"));
}

TEST(Reproducer, KeepsAFileNameFromBecomingIrOrACommand) {
  Reproducer reproducer{.ir = "module {}\n", .stages = {{.tool = "opt", .pipeline = "a{x='y'}"}}};
  EXPECT_EQ(reproducerCommand(reproducer, "$(rm) it's.mlir"),
            R"(opt '$(rm) it'\''s.mlir' --pass-pipeline='a{x='\''y'\''}')");
  EXPECT_THAT(opNames(*read(reproducerText(reproducer, "a\nevil.op\r"))), ElementsAre("builtin.module"));
}

} // namespace
} // namespace lowerscope
