#include "core/examine/Examine.h"
#include "core/explain/Findings.h"
#include "passes/config/Resources.h"
#include "passes/source/Recordings.h"
#include "test/support/Program.h"

namespace lowerscope {
namespace {

/// What the tool prints to stderr when it is run by hand.
std::string logOf(const Recipe &recipe, const Words &flags) {
  ToolPtr tool = probeTool(recipe.stages[0].tool, {});
  Words all =
      tool->pipelineFlags(recipe.stages[0]) + flags + Words{"--mlir-disable-threading", "-o", "/dev/null"};
  return runToEnd(tool->command(recipe.input, {}, all), {}).errors;
}

Analysis openLog(const std::string &log, const Trust &trust = {}) {
  return openRecording({.input = fileWith(log, "dumps.log")}, trust, {});
}

void expectSameSteps(const Trace &read, const Trace &live) {
  ASSERT_EQ(passNames(read), passNames(live));
  for (size_t step = 1; step < live.steps.size(); ++step)
    EXPECT_TRUE(read.steps[step].ir->text == live.steps[step].ir->text)
        << "step " << step << ":\n"
        << shorten(read.steps[step].ir->text, 2000);
}

void expectLiveLogAndFolderAgree(const Recipe &recipe) {
  Trace live = record(recipe, {}, {});
  Analysis log = openLog(logOf(recipe, {"--mlir-print-ir-after-all"}));
  expectSameSteps(log.trace(), live);
  EXPECT_TRUE(log.trace().steps[0].isMissing);
  EXPECT_THAT(examine(log, {}).findings, IsEmpty());
  if (!probeTool(recipe.stages[0].tool, {})->has("mlir-print-ir-tree-dir"))
    return;
  TempFolder folder;
  logOf(recipe, {"--mlir-print-ir-after-all", "--mlir-print-ir-tree-dir=" + folder.path().string()});
  expectSameSteps(openRecording({.input = folder.path()}, {}, {}).trace(), live);
}

class Dumps : public testing::TestWithParam<std::string> {
protected:
  Recipe recipe{
      .input = testFile("inputs/three-functions.mlir"),
      .stages = {
          {.tool = GetParam(),
           .pipeline =
               "sccp,func.func(cse,canonicalize),symbol-dce,func.func(convert-elementwise-to-linalg),cse"}}};
};
INSTANTIATE_TEST_SUITE_P(Tools, Dumps,
                         testing::Values("mlir-opt-15", "mlir-opt-16", "mlir-opt-19", "mlir-opt-22"),
                         asTestName);

TEST_P(Dumps, LiveLogAndFolderAgree) {
  expectLiveLogAndFolderAgree(recipe);
}

TEST_P(Dumps, ModuleScopeAndLocationsGiveTheSameSteps) {
  expectSameSteps(openLog(logOf(recipe, {"--mlir-print-ir-after-all", "--mlir-print-ir-module-scope",
                                         "--mlir-print-debuginfo"}))
                      .trace(),
                  record(recipe, {}, {}));
}

TEST_P(Dumps, BeforeAndAfterGiveTheInputToo) {
  Trace live = record(recipe, {}, {}),
        read = openLog(logOf(recipe, {"--mlir-print-ir-after-all", "--mlir-print-ir-before-all"})).trace();
  expectSameSteps(read, live);
  EXPECT_EQ(read.steps[0].ir->text, live.steps[0].ir->text);
}

TEST_P(Dumps, BeforeAloneGivesAllButTheLastResult) {
  recipe.stages[0].pipeline = "func.func(cse,canonicalize),sccp,func.func(convert-elementwise-to-linalg),cse";
  Trace live = record(recipe, {}, {}), read = openLog(logOf(recipe, {"--mlir-print-ir-before-all"})).trace();
  live.steps.pop_back();
  expectSameSteps(read, live);
  EXPECT_EQ(read.steps[0].ir->text, live.steps[0].ir->text);
  EXPECT_THAT(read.notices, IsEmpty());
}

TEST_P(Dumps, AfterChangeEndsInTheSameIr) {
  Trace read = openLog(logOf(recipe, {"--mlir-print-ir-after-all", "--mlir-print-ir-after-change"})).trace();
  EXPECT_THAT(passNames(read),
              ElementsAre("cse", "canonicalize", "symbol-dce", "convert-elementwise-to-linalg"));
  EXPECT_EQ(read.steps.back().ir->text, plainOutput(recipe));
}

TEST(Dumps24, LiveLogAndFolderAgreeOnGpt2) {
  expectLiveLogAndFolderAgree(
      {.input = testFile("workloads/gpt2.mlir"), .stages = {presetNamed("torch-to-linalg").stage}});
}

std::string healthyLog() {
  return logOf({.input = testFile("inputs/three-functions.mlir"),
                .stages = {{.tool = "mlir-opt-22", .pipeline = "func.func(cse,canonicalize),symbol-dce"}}},
               {"--mlir-print-ir-after-all"});
}

TEST(Logs, ReadTheSameAsCiAndTerminalsSaveThem) {
  std::string log = healthyLog(), stamp = "2025-01-31T12:00:00.1234567Z ";
  Trace clean = openLog(log).trace();
  for (const std::string &variant :
       {"\xEF\xBB\xBF" + replaceAll(log, "\n", "\r\n"), replaceAll(log, "\n", "\x1b[0m\n\x1b[1;32m"),
        concat(stamp, replaceAll(log, "\n", concat('\n', stamp))), replaceAll(log, "\n\n", "\n"),
        std::string(trim(log)),
        replaceAll(log, "// -----// IR", "[3/7] Building\nno line break// -----// IR")}) {
    Trace read = openLog(variant).trace();
    expectSameSteps(read, clean);
    EXPECT_EQ(read.ending, Ending::Finished);
  }
}

TEST(Logs, MayHaveAChildStepInAnOpThatNoEarlierStepHas) {
  std::string function = "func.func @f() {\n  return\n}\n\n";
  auto heading = [](const char *words) { return concat("// -----// IR Dump ", words, " //----- //\n"); };
  Trace trace = openLog(concat(heading("Before Inliner (inline)"),
                               "garbled {\n  func.func @f() {\n    return\n  }\n}\n\n",
                               heading("Before Canonicalizer (canonicalize)"), function,
                               heading("After Canonicalizer (other)"), function,
                               heading("After Inliner (inline)"), "module {\n}\n\n"))
                    .trace();
  EXPECT_THAT(passNames(trace), Contains("other"));
}

TEST(Logs, OfMlir14HaveClassNamesAndOldSyntax) {
  Trace trace =
      openLog("// -----// IR Dump After Canonicalizer //----- //\nfunc @f() {\n  return\n}\n\n").trace();
  EXPECT_THAT(passNames(trace), ElementsAre("Canonicalizer"));
  EXPECT_EQ(trace.steps[1].counts.total, 2);
}

TEST(Logs, ThatAreCutOffAreIncompleteAndKeepEveryWholeDump) {
  std::string log = healthyLog();
  Analysis read = openLog(log.substr(0, log.size() - 30));
  EXPECT_EQ(examine(read, {}).outcome, Outcome::Incomplete);
  EXPECT_THAT(passNames(read.trace()), ElementsAre("cse", "canonicalize"));
}

TEST(Logs, FromSeveralThreadsSaySoAndAreSortedByFunction) {
  std::string log = healthyLog();
  std::vector<std::string> dumps;
  for (size_t at = 0, end; (end = log.find("\n\n", at)) != npos; at = end + 2)
    dumps.push_back(log.substr(at, end + 2 - at));
  std::swap(dumps[1], dumps[2]); // The second function overtakes the first.
  Analysis read = openLog(join(dumps, ""));
  expectSameSteps(read.trace(), openLog(log).trace());
  EXPECT_THAT(examine(read, {}).findings.at(0).explanation.advice, HasSubstr("--mlir-disable-threading"));
}

TEST(Logs, OfAFailureAloneAreExplainedWithNoTool) {
  Analysis read =
      openLog(logOf(loadCase("select-scalar-indexing-map").recipe(), {"--mlir-print-ir-after-failure"}));
  Report report = examine(read, {});
  EXPECT_EQ(report.outcome, Outcome::Verifier);
  EXPECT_EQ(report.findings.at(0).op, opNamed(*read.plainSnapshot(1), "linalg.generic", 1));
  EXPECT_EQ(kindName(report.findings.at(0).explanation.kind), "indexing-map");
}

TEST(Logs, OfACrashNameThePassThatWasRunning) {
  Analysis read =
      openLog(logOf(loadCase("out-params-same-buffer-twice").recipe(), {"--mlir-print-ir-before-all"}));
  Report report = examine(read, {});
  EXPECT_EQ(report.outcome, Outcome::Crash);
  EXPECT_EQ(read.trace().steps[report.findings.at(0).step].pass, "buffer-results-to-out-params");
}

TEST(Logs, GetExactLinksOnlyWhenGivenATool) {
  EXPECT_EQ(openLog(healthyLog()).diff(2, {})->changes.at(0).evidence, Evidence::Inferred);
  EXPECT_EQ(
      std::ranges::count(openLog(healthyLog()).lineage(2, {})->links(), Evidence::Exact, &Link::evidence), 0);
  EXPECT_GT(std::ranges::count(openLog(healthyLog(), {.tool = "mlir-opt-22"}).lineage(2, {})->links(),
                               Evidence::Exact, &Link::evidence),
            0);
}

} // namespace
} // namespace lowerscope
