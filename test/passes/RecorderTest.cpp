#include "core/source/InputFile.h"
#include "passes/config/ChoosePreset.h"
#include "passes/config/Resources.h"
#include "test/support/Compilers.h"

namespace lowerscope {
namespace {

std::string addTwice(std::string_view name) {
  return concat("func.func @", name,
                "(%a: i32) -> i32 {\n  %0 = arith.muli %a, %a : i32\n  %1 = arith.muli %a, %a : i32\n"
                "  %2 = arith.xori %0, %1 : i32\n  return %2 : i32\n}\n");
}

class EveryVersion : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Tools, EveryVersion,
                         testing::Values("mlir-opt-15", "mlir-opt-16", "mlir-opt-19", "mlir-opt-22",
                                         "lowerscope-opt", "iree-opt"),
                         asTestName);

TEST_P(EveryVersion, EachStepIsWhatThePassesUpToItPrint) {
  std::string input =
      fileWith(addTwice("f") + "func.func private @declared()\n" + addTwice("g") + addTwice("h"));
  std::vector<std::string> prefixes{"func.func(cse)", "func.func(cse,canonicalize)",
                                    "func.func(cse,canonicalize),symbol-dce"};
  for (const std::string &pipeline : {prefixes.back(), "builtin.module(" + prefixes.back() + ")"}) {
    Analysis run = recordFile(input, GetParam(), pipeline);
    ASSERT_THAT(passNames(run.trace()), ElementsAre("cse", "canonicalize", "symbol-dce"));
    EXPECT_THAT(run.trace().notRun, IsEmpty());
    for (int step = 1; step <= 3; ++step) {
      EXPECT_TRUE(run.trace().steps[step].changed);
      EXPECT_EQ(run.trace().steps[step].ir->text, plainOutput({input, {{GetParam(), prefixes[step - 1]}}}));
    }
  }
}

TEST_P(EveryVersion, PassesThatAPassRunsAreItsChildren) {
  Analysis run = recordFile(fileWith(addTwice("f")), GetParam(), "inline,cse");
  ASSERT_THAT(passNames(run.trace()), ElementsAre("canonicalize", "inline", "cse"));
  EXPECT_EQ(run.trace().steps[1].parent, 2);
  EXPECT_EQ(run.trace().steps[2].before, 0);
}

TEST_P(EveryVersion, AChildIsNotCreditedWithItsParentsWork) {
  std::string file = fileWith(R"(
    func.func private @square(%a: i32) -> i32 {
      %0 = arith.muli %a, %a : i32
      return %0 : i32
    }
    func.func @f(%a: i32) -> i32 {
      %0 = call @square(%a) : (i32) -> i32
      return %0 : i32
    })");
  // A compiler file lists the first child, and not the second.
  for (std::string child : {"canonicalize", "cse"}) {
    Analysis run = recordFile(file, GetParam(), concat("canonicalize,inline{default-pipeline=", child, '}'));
    std::vector<std::string> changing;
    for (const Step &step : run.trace().steps | std::views::drop(1))
      if (step.changed)
        changing.push_back(step.pass);
    EXPECT_THAT(passNames(run.trace()), Contains(child));
    EXPECT_THAT(changing, ElementsAre("inline (so far)", "inline")) << child;
    EXPECT_EQ(run.trace().ending, Ending::Finished);
  }
}

TEST(Recorder, LosesNothingWhereTheDumpTreeDoes) {
  // Unnamed siblings share their files, `a/b` shares a folder with `a_b`, and a long name makes none.
  std::string inner =
      "module {\n" + addTwice("f") + "}\nmodule {\n" + replaceAll(addTwice("f"), "xori", "addi") + "}\n";
  for (const std::string &text :
       {inner, addTwice("\"a/b\"") + addTwice("a_b"), addTwice(std::string(300, 'x'))}) {
    Recipe recipe{
        .input = fileWith(text),
        .stages = {
            {.tool = "lowerscope-opt",
             .pipeline =
                 "builtin.module(func.func(cse,canonicalize),builtin.module(func.func(cse,canonicalize)))"}}};
    Trace trace = record(recipe, {}, {});
    EXPECT_THAT(passNames(trace), ElementsAre("cse", "canonicalize"));
    EXPECT_EQ(trace.steps.back().ir->text, plainOutput(recipe));
  }
}

TEST_P(EveryVersion, TellsFunctionsOfOneNameInUnnamedModulesApart) {
  std::string text =
      "module {\n" + addTwice("f") + "}\nmodule {\n" + replaceAll(addTwice("f"), "xori", "subi") + "}\n";
  Recipe recipe{.input = fileWith(replaceAll(text, "subi %0, %1", "subi %0, %a")),
                .stages = {{.tool = GetParam(),
                            .pipeline = "builtin.module(builtin.module(func.func(cse,canonicalize,cse)))"}}};
  EXPECT_EQ(record(recipe, {}, {}).steps.back().ir->text, plainOutput(recipe));
}

TEST(Recorder, ListsThePassesAfterAFailureAsNotRun) {
  // The second of three functions fails, and the tool goes on with the third.
  std::string failing = readFile(loadCase("transpose-fold-return-type").input);
  Analysis run = recordFile(fileWith(addTwice("f") + failing + addTwice("h")), "mlir-opt-22",
                            "func.func(cse,canonicalize,sccp),symbol-dce");
  EXPECT_THAT(passNames(run.trace()), ElementsAre("cse", "canonicalize"));
  EXPECT_EQ(run.trace().failedStep(), 2);
  EXPECT_THAT(run.trace().notRun,
              ElementsAre(PlannedPass{"sccp", "", {"func.func"}}, PlannedPass{"symbol-dce"}));
}

TEST(Recorder, ShowsStepsWhileTheToolRunsAndStopEndsIt) {
  Recipe hang = loadCase("int-range-nested-while").recipe();
  hang.input = fileWith(readFile(hang.input));
  std::stop_source stopper;
  Trace trace = record(hang,
                       {.onProgress =
                            [&](const Trace &sofar, std::string_view pass) {
                              if (pass == "int-range-optimizations" && sofar.steps.back().pass == "cse")
                                stopper.request_stop();
                            }},
                       stopper.get_token());
  EXPECT_EQ(trace.ending, Ending::Stopped);
  EXPECT_EQ(trace.steps.back().status, StepStatus::Interrupted);
  EXPECT_FALSE(isRunning(hang.input));
}

TEST(Recorder, TakesAFileAsPeopleSaveIt) {
  std::string clean = readFile(loadCase("transpose-fold-return-type").input);
  std::string messy = fileWith("\xEF\xBB\xBF" + replaceAll(replaceAll(clean, "\n", "\r\n"), "  ", "\t"),
                               "it's \"ü\" 模型.mlir");
  Trace trace = recordFile(messy, "lowerscope-opt", "canonicalize").trace();
  EXPECT_EQ(trace.steps.back().ir->text,
            recordFile(fileWith(clean), "lowerscope-opt", "canonicalize").trace().steps.back().ir->text);
  EXPECT_THAT(trace.output, StartsWith(messy + ":5:"));
}

TEST(Recorder, NamesTheCauseAndTheNextMoveForBadInput) {
  std::string good = fileWith(addTwice("f"));
  auto refusal = [](const std::string &input, const char *tool, const char *pipeline) {
    return errorOf([&] { recordFile(input, tool, pipeline); });
  };
  EXPECT_EQ(refusal("absent.mlir", "lowerscope-opt", "cse"),
            "Cannot read 'absent.mlir': No such file or directory. Check the path.");
  EXPECT_THAT(refusal(fileWith("\n// nothing\n"), "lowerscope-opt", "cse"), HasSubstr("is empty"));
  EXPECT_THAT(refusal(fileWith("// a\rmodule {}\r"), "lowerscope-opt", "cse"), HasSubstr("carriage returns"));
  EXPECT_THAT(refusal(fileWith(std::string("\xFF\xFEm\0o\0", 6)), "lowerscope-opt", "cse"),
              HasSubstr("save it as UTF-8"));
  EXPECT_THAT(refusal(good, "no-such-opt", "cse"), HasSubstr("'no-such-opt' is not on PATH"));
  EXPECT_THAT(refusal(good, "true", "cse"), HasSubstr("does not look like an MLIR tool"));
  EXPECT_EQ(refusal(good, "lowerscope-opt", "canonicalise"),
            "lowerscope-opt has no pass 'canonicalise'. Did you mean 'canonicalize'?");
  EXPECT_THAT(refusal(fileWith("func.func private @f()"), "torch-mlir-opt", "func.func(tosa-to-linalg)"),
              HasSubstr("lowerscope-opt has it"));
  EXPECT_THAT(refusal(good, "lowerscope-opt", "tosa-to-linalg"),
              HasSubstr("works: builtin.module(func.func(tosa-to-linalg))"));
  EXPECT_THAT(refusal(good, "mlir-opt-15", "cse{nope=1}"), HasSubstr("no such option nope"));
}

void expectReachesLlvm(const std::string &input, const char *presetName) {
  Preset preset = choosePreset({input}, readInputFile({input})).preset;
  EXPECT_EQ(preset.name, presetName);
  Recipe recipe{.input = input, .stages = {preset.stage}};
  Trace trace = record(recipe, {}, {});
  ASSERT_EQ(trace.ending, Ending::Finished) << trace.output;
  EXPECT_THAT(trace.steps.back().counts.byDialect, ElementsAre(testing::Key("llvm")));
  EXPECT_EQ(trace.steps.back().ir->text, plainOutput(recipe));
  EXPECT_THAT(
      runToEnd(
          {findProgram("mlir-translate-22"), {"--mlir-to-llvmir", fileWith(trace.steps.back().ir->text)}}, {})
          .output,
      HasSubstr("define "));
}

TEST(Presets, ReachLlvmFromTosa) {
  expectReachesLlvm(exampleRecipe("attention").input, "tosa-to-llvm");
  expectReachesLlvm(testFile("inputs/convolution.mlir"), "tosa-to-llvm");
}

TEST(Presets, ReachLlvmFromLinalgOnTensors) {
  expectReachesLlvm(testFile("inputs/padded-dense.mlir"), "linalg-to-llvm");
}

TEST(Presets, ReachLlvmFromLoops) {
  expectReachesLlvm(exampleRecipe("blur").input, "loops-to-llvm");
  expectReachesLlvm(loadCase("int-range-nested-while").input, "loops-to-llvm");
}

TEST(Presets, LowerTorchToLinalgAndToTosa) {
  std::string input = loadCase("where-scalar-ok").input;
  EXPECT_EQ(choosePreset({input}, readInputFile({input})).preset.name, "torch-to-linalg");
  for (std::string dialect : {"linalg", "tosa"}) {
    Recipe recipe{.input = input, .stages = {presetNamed("torch-to-" + dialect).stage}};
    Step last = record(recipe, {}, {}).steps.back();
    EXPECT_TRUE(last.counts.byDialect.contains(dialect));
    EXPECT_FALSE(last.counts.byDialect.contains("torch"));
    EXPECT_EQ(last.ir->text, plainOutput(recipe));
  }
}

} // namespace
} // namespace lowerscope
