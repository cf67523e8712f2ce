#include "core/examine/Examine.h"
#include "core/explain/Findings.h"
#include "core/source/CommandLine.h"
#include "passes/reproducer/Reproduce.h"
#include "test/support/Program.h"

#include <QTest>

namespace lowerscope {
namespace {

class HealthyCase : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, HealthyCase, testing::ValuesIn(casesOfKind({"ok"})), asTestName);

TEST_P(HealthyCase, RunsThroughToThePlainOutput) {
  Recipe recipe = loadCase(GetParam()).recipe();
  Analysis run = recordRecipe(recipe);
  EXPECT_EQ(examine(run, {}).outcome, Outcome::Ok);
  EXPECT_EQ(run.trace().steps.back().stage, recipe.stages.size() - 1);
  EXPECT_EQ(run.trace().steps.back().ir->text, plainOutput(recipe));
}

TEST(Stages, LineageCrossesTheSeam) {
  Analysis run = recordRecipe(loadCase("where-scalar-ok").recipe());
  int last = run.trace().findStep("last");
  SnapshotPtr ir = run.plainSnapshot(last);
  OpId generic = ir->ops[opNamed(*ir, "arith.select")].parent;
  EXPECT_EQ(originOf(run, {last, generic}, {}).value_or(Origin()).input.name, "torch.aten.where.self");
  StepDiffPtr diff = run.diff(run.trace().findStep("cse"), last, {});
  const OpChange &change = diff->changes.at(diff->changeOfAfter[generic]);
  EXPECT_THAT(change.before, ElementsAre(opNamed(*diff->before, "tosa.select")));
  EXPECT_EQ(change.evidence, Evidence::Exact);
}

TEST(Stages, AnOpThatTheNextToolCannotReadIsAnErrorOfThatStage) {
  Analysis run = recordRecipe(loadCase("cumsum-leaves-tm-tensor").recipe());
  Report report = examine(run, {});
  EXPECT_EQ(report.outcome, Outcome::Error);
  const Finding &finding = report.findings.at(0);
  EXPECT_EQ(run.trace().steps[finding.step].stage, 1);
  EXPECT_EQ(finding.op, opNamed(*run.plainSnapshot(finding.step), "tm_tensor.scan"));
  EXPECT_EQ(finding.origin.value_or(Origin()).input.name, "torch.aten.cumsum");
  EXPECT_TRUE(makeReproducer(run.trace(), finding.step, {}, {}).verified);
}

TEST(Stages, TheUsersFlagsShapeWhatIsHandedOver) {
  Analysis run = recordRecipe(parseCommand(
      concat("torch-mlir-opt --torch-backend-to-linalg-on-tensors-backend-pipeline --mlir-print-op-generic '",
             loadCase("cumsum-leaves-tm-tensor").input, "' | mlir-opt-22 -allow-unregistered-dialect -cse")));
  EXPECT_EQ(run.trace().ending, Ending::Finished) << run.trace().output;
  EXPECT_THAT(run.trace().steps[1].ir->text, HasSubstr("func.func @"));
}

TEST(IreeCompile, LosesNoDump) {
  Recipe recipe = recipeOfWords(
      {"iree-compile", testFile("inputs/matmul.mlir"), "--iree-hal-target-device=local",
       "--iree-hal-local-target-device-backends=llvm-cpu", "--iree-llvmcpu-target-cpu=generic"});
  Trace trace = record(recipe, {}, {});
  ASSERT_EQ(trace.ending, Ending::Finished) << trace.output;
  std::string log = runToEnd(probeTool("iree-compile", {})
                                 ->command(recipe.input, recipe.stages[0],
                                           {"--mlir-print-ir-after-all", "--mlir-print-local-scope",
                                            "--mlir-disable-threading", "-o", "/dev/null"}),
                             {})
                        .errors;
  DumpLogReader reader;
  reader.feed(log);
  std::vector<std::string> steps;
  steps.reserve(trace.steps.size());
  auto flattened = [](std::string_view text) {
    std::string flat = replaceAll(text, "builtin.module", "module");
    std::erase(flat, ' ');
    return flat;
  };
  for (const Step &step : trace.steps)
    steps.push_back(flattened(step.ir->text));
  int dumps = 0, found = 0;
  for (const LogEvent &event : reader.events) {
    if (const auto *dump = std::get_if<Dump>(&event)) {
      ++dumps;
      std::string body = flattened(dump->body);
      found += std::ranges::any_of(trace.steps, [&](const Step &step) {
        // A child's dump that holds its parent's work goes by the parent's name.
        return (step.pass == dump->pass || step.pass.ends_with(" (so far)")) &&
               contains(steps[step.number], body);
      });
    }
  }
  EXPECT_GT(dumps, 700);
  EXPECT_EQ(found, dumps);
  EXPECT_GT(std::ranges::count_if(trace.steps,
                                  [&](const Step &step) {
                                    return step.parent != none && trace.steps[step.parent].parent != none;
                                  }),
            0);
}

TEST(Weights, ReachTheCompilerButNoStep) {
  // Two constants of 3 MB that differ in their last byte only. With their data left out, cse would merge
  // them.
  auto constant = [](const char *name, const char *last) {
    return concat("  ", name, " = arith.constant dense<\"0x01", std::string(6'000'000 - 4, '0'), last,
                  "\"> : tensor<3000000xi8>\n");
  };
  std::string type = "tensor<3000000xi8>";
  Analysis run = recordFile(fileWith(concat("func.func @f() -> (", type, ", ", type, ", ", type, ") {\n",
                                            constant("%a", "02"), constant("%b", "03"), constant("%c", "03"),
                                            "  return %a, %b, %c : ", type, ", ", type, ", ", type, "\n}\n")),
                            "lowerscope-opt", "cse");
  EXPECT_EQ(run.trace().steps.back().counts.byDialect.at("arith"), 2);
  for (const Step &step : run.trace().steps)
    EXPECT_LT(step.ir->text.size(), 1000);
}

TEST(Crash, ShowsItsSignalAndStackTraceThroughALauncher) {
  // As the commands that pip installs do, this one passes the signal on as 256 minus its number.
  std::string launcher =
      fileWith("#!/bin/sh\nmlir-opt-22 \"$@\"\ns=$?\n[ $s -gt 128 ] && exit $((384 - s))\nexit $s\n",
               "it's \"a\" tööl");
  std::filesystem::permissions(launcher, std::filesystem::perms::owner_all);
  Recipe recipe = loadCase("out-params-same-buffer-twice").recipe();
  recipe.stages[0].tool = launcher;
  Finding finding = examine(recordRecipe(recipe), {}).findings.at(0);
  EXPECT_EQ(finding.explanation.headline, "buffer-results-to-out-params crashed with SIGSEGV.");
  EXPECT_THAT(finding.fullMessage, HasSubstr("promoteBufferResultsToOutParams"));

  recipe = loadCase("int-range-nested-while").recipe();
  recipe = {.input = fileWith(readFile(recipe.input)),
            .stages = {{.tool = launcher, .pipeline = recipe.stages[0].pipeline}}};
  EXPECT_EQ(record(recipe, {.passTimeout = Seconds(1)}, {}).ending, Ending::TimedOut);
  EXPECT_TRUE(QTest::qWaitFor([&] { return !isRunning(recipe.input); }));
}

} // namespace
} // namespace lowerscope
