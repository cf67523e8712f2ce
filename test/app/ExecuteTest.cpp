#include "core/source/CommandLine.h"
#include "test/support/Program.h"

namespace lowerscope {
namespace {

namespace fs = std::filesystem;

Words trialOf(const std::string &name, bool withExpected = true) {
  Case bug = loadCase(name);
  Words words{"--command", spellCommand(bug.recipe())};
  if (!bug.answers.contains("run"))
    return words;
  const Json &run = bug.answers["run"];
  auto beside = [&](const Json &file) {
    return fs::path(bug.input).replace_filename(file.get<std::string>()).string();
  };
  for (const Json &input : run["inputs"])
    words = words + Words{"--input", beside(input)};
  return withExpected ? words + Words{"--entry", run["entry"], "--expect", beside(run["expected"])} : words;
}

Json executed(const Words &arguments, int status) {
  return programJson(Words{"execute"} + arguments, status);
}

std::string explanationOf(const Words &arguments) {
  return executed(arguments, 1)["findings"][0]["explanation"];
}

std::vector<std::string> verdictsOf(const Json &report) {
  std::vector<std::string> verdicts;
  for (const Json &step : report["steps"])
    verdicts.push_back(step["result"]["verdict"]);
  return verdicts;
}

std::vector<std::string> runnableCases() {
  std::vector<std::string> names = casesOfKind({"ok", "miscompile", "runtime", "shape"});
  std::erase_if(names, [](const std::string &name) {
    Json answers = loadCase(name).answers;
    return answers.contains("shows_with") || (!answers.contains("run") && !answers.contains("right"));
  });
  return names;
}

class ExecutedCase : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, ExecutedCase, testing::ValuesIn(runnableCases()), asTestName);

TEST_P(ExecutedCase, GetsItsOutcomeAndItsGuiltyPass) {
  Json answers = loadCase(GetParam()).answers,
       report = executed(trialOf(GetParam()), answers["kind"] != "ok");
  if (answers["kind"] == "ok") {
    EXPECT_THAT(verdictsOf(report), testing::Each("agrees"));
    return;
  }
  const Json &finding = report["findings"][0];
  EXPECT_EQ(report["outcome"], answers["kind"] == "miscompile" ? "miscompile" : "runtime-error");
  ASSERT_TRUE(finding.contains("cause"));
  EXPECT_EQ(finding["cause"]["pass"], answers["guilty_pass"]);
  // Wrong values that were wrong from the start have no op at which they go wrong.
  if (answers["kind"] == "miscompile" && answers["guilty_pass"].is_null())
    return;
  Json lines = answers.value("related_lines", Json::array());
  lines.push_back(answers["input_line"]);
  EXPECT_THAT(lines.get<std::vector<int>>(), Contains(finding["cause"]["origin"]["line"].get<int>()));
}

TEST_P(ExecutedCase, ReducesToAFileThatCarriesItsValues) {
  Case bug = loadCase(GetParam());
  std::string output = fileWith("", "small.mlir");
  Json reduced = programJson(Words{"reduce", "--execute", "-o", output} + trialOf(GetParam()),
                             bug.answers["kind"] == "ok" ? 2 : 0);
  if (bug.answers["kind"] == "ok")
    return;
  EXPECT_EQ(reduced["verified"], true);
  EXPECT_LT(reduced["ops"]["after"], reduced["ops"]["before"]);
  Json again =
      executed({output, "--tool", bug.recipe().stages[0].tool, "--pipeline", reduced["pipeline"]}, 1);
  EXPECT_EQ(again["findings"][0]["cause"]["pass"], bug.answers["guilty_pass"]);
}

std::vector<std::string> searchedCases() {
  std::vector<std::string> names = casesOfKind({"miscompile"});
  std::erase_if(names,
                [](const std::string &name) { return !loadCase(name).answers.contains("shows_with"); });
  return names + Words{"view-dynamic-to-static", "view-merges-batch"};
}

class SearchedCase : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, SearchedCase, testing::ValuesIn(searchedCases()), asTestName);

TEST_P(SearchedCase, GetsItsPassAndLineWithNoInputGiven) {
  Json answers = loadCase(GetParam()).answers, finding = executed(sourceOf(GetParam()), 1)["findings"][0];
  EXPECT_EQ(finding["cause"]["pass"], answers["guilty_pass"]);
  EXPECT_EQ(finding["cause"]["origin"]["line"], answers["input_line"]);

  Words again = sourceOf(GetParam());
  for (const Json &input : finding.at("inputs"))
    again = again + Words{"--input", input};
  EXPECT_EQ(executed(again, 1)["findings"][0]["cause"], finding["cause"]);
}

TEST_P(SearchedCase, ReducesWithoutGrowing) {
  std::string output = fileWith("", "small.mlir");
  Json reduced = programJson(Words{"reduce", "--execute", "-o", output} + sourceOf(GetParam()), 0);
  EXPECT_LE(reduced["ops"]["after"], reduced["ops"]["before"]);
  Json answers = loadCase(GetParam()).answers;
  EXPECT_EQ(executed({output, "--tool", answers["tool"], "--pipeline", reduced["pipeline"]},
                     1)["findings"][0]["cause"]["pass"],
            answers["guilty_pass"]);
}

TEST(Execute, HealthyCasesAndExamplesRaiseNoAlarmOnAnyInput) {
  std::vector<Words> sources{{"--example", "attention"}, {"--example", "blur"}};
  for (const std::string &name : casesOfKind({"ok"}))
    sources.push_back({"--command", spellCommand(loadCase(name).recipe())});
  for (const Words &source : sources) {
    Json report = executed(source + Words{"--budget", "100"}, 0);
    EXPECT_THAT(verdictsOf(report), testing::Each("agrees")) << source[1];
    EXPECT_GT(report["execution"]["trials"], 100);
  }
}

TEST(Execute, TiesRunTimeErrorsToTheirOpsWithTheActualNumbers) {
  EXPECT_THAT(explanationOf(trialOf("view-dynamic-to-static")),
              StartsWith("The 1x1x60 input fails an assertion made by convert-torch-to-linalg from the "
                         "torch.aten.view on line 16"));
  EXPECT_THAT(explanationOf(trialOf("negative-index-out-of-bounds")),
              HasSubstr("the tosa.gather on line 16: out-of-bounds access (index [-3] into sizes [12])"));
  EXPECT_THAT(
      explanationOf(trialOf("slice-as-insert")),
      testing::AllOf(HasSubstr("it needs 7 = 4"),
                     HasSubstr("Without run-time checks, the result is 5x3x7 where 5x3x4 was expected")));
}

TEST(Execute, ShowsTheFirstAndTheWorstElement) {
  Json mismatch = executed(trialOf("dequantize-unsigned-zero-point"), 1)["findings"][0]["mismatch"];
  EXPECT_EQ(mismatch["first"], Json({{"index", {0}}, {"expected", "497.125"}, {"actual", "1025.125"}}));
  EXPECT_EQ(mismatch["worst"]["index"], Json({1}));
}

TEST(Execute, FindsAFaultOfTheRoutesOwnPassWithoutExpectedValues) {
  for (const Words &trial :
       {trialOf("dequantize-unsigned-zero-point", false), sourceOf("dequantize-unsigned-zero-point"),
        sourceOf("view-dynamic-to-static") + Words{"--shape", "1x1x60"}})
    EXPECT_EQ(executed(trial, 1)["findings"][0]["cause"]["pass"], "convert-torch-to-linalg");
}

TEST(Execute, LeavesTheCauseOutWhereNoIndependentRouteShowsTheFault) {
  Json finding = executed(trialOf("negative-index-out-of-bounds", false), 1)["findings"][0];
  EXPECT_FALSE(finding.contains("cause"));
  EXPECT_THAT(finding["explanation"].get<std::string>(), HasSubstr("Who is to blame is unknown"));
}

TEST(Execute, AHealthyLoweringAgreesAtEveryStepDownToLlvm) {
  std::string blocks =
      fileWith(runToEnd({.program = testFile("workloads/blocks"), .arguments = {"2"}}, {}).output);
  Json report = executed({blocks, "--pipeline", readFile(testFile("workloads/tosa-to-llvm.pipeline")),
                          "--trials", "3", "--budget", "200"},
                         0);
  EXPECT_THAT(verdictsOf(report), testing::AllOf(testing::Each("agrees"), testing::SizeIs(testing::Gt(20))));
  EXPECT_EQ(report["execution"]["random"], true);
}

TEST(Execute, CallsFunctionsOfScalarsAndBuffersAtEveryLevel) {
  Words source{
      fileWith(
          R"(func.func @f(%a: memref<?x2xi16>, %b: i8, %c: f64) -> (i1, memref<2xi16, strided<[2]>>, f64, i8) {
  %i = arith.constant 1 : index
  %z = arith.constant 0 : index
  %wide = arith.extsi %b : i8 to i16
  memref.store %wide, %a[%i, %z] : memref<?x2xi16>
  %column = memref.subview %a[0, 0] [2, 1] [1, 1] : memref<?x2xi16> to memref<2xi16, strided<[2]>>
  %twice = arith.addf %c, %c : f64
  %more = arith.cmpf ogt, %twice, %c : f64
  return %more, %column, %twice, %b : i1, memref<2xi16, strided<[2]>>, f64, i8
})"),
      "--pipeline",
      "expand-strided-metadata,convert-to-llvm,reconcile-unrealized-casts",
      "--input",
      "3x2xi16=1 2 3 4 5 6",
      "--input",
      "i8=-7",
      "--input",
      "f64=1.5",
      "--expect",
      "i1=1",
      "--expect",
      "2xi16=1 -7",
      "--expect",
      "f64=3",
      "--expect",
      "i8=-7"};
  EXPECT_THAT(verdictsOf(executed(source + Words{"--expect", "3x2xi16=1 2 -7 4 5 6"}, 0)),
              testing::Each("agrees"));
  EXPECT_THAT(explanationOf(source + Words{"--expect", "3x2xi16=1 2 3 4 5 6"}),
              HasSubstr("the buffer in argument 0 differs in 1 of 6"));
}

TEST(Execute, FollowsResultsThatBecomeArguments) {
  EXPECT_THAT(
      verdictsOf(executed({fileWith("func.func @f(%a: tensor<2x3xf32>) -> (tensor<2x3xf32>, i32) {\n%0 = "
                                    "math.exp %a : tensor<2x3xf32>\n"
                                    "%1 = arith.constant 7 : i32\nreturn %0, %1 : tensor<2x3xf32>, i32\n}"),
                           "--pipeline",
                           "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries "
                           "function-boundary-type-conversion=identity-layout-map},buffer-results-to-out-"
                           "params{modify-public-functions}"},
                          0)),
      testing::Each("agrees"));
}

TEST(Execute, RunsScriptedVectorizationAndSoftmaxOnBuffers) {
  std::string scripted = fileWith(R"(module attributes {transform.with_named_sequence} {
func.func @f(%a: tensor<4x8xf32>, %b: tensor<8x4xf32>, %c: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<4x8xf32>, tensor<8x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %1 = linalg.softmax dimension(1) ins(%0 : tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %1 : tensor<4x4xf32>
}
transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
  %product = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
  transform.structured.vectorize %product : !transform.any_op
  transform.yield
}})");
  EXPECT_THAT(verdictsOf(executed({scripted, "--pipeline",
                                   "transform-interpreter,one-shot-bufferize{bufferize-function-boundaries}"},
                                  0)),
              ElementsAre("agrees", "agrees", "agrees", "agrees", "agrees"));
}

TEST(Execute, DivisionByZeroIsTheInputsFaultWhateverAPassMakesOfIt) {
  Json finding = executed({fileWith("func.func @f(%a: i32) -> i32 {\n%0 = arith.subi %a, %a : i32\n%1 = "
                                    "arith.divsi %a, %0 : i32\nreturn %1 : i32\n}"),
                           "--pipeline", "canonicalize", "--input", "i32=5"},
                          1)["findings"][0];
  EXPECT_EQ(finding["message"], "division by zero");
  EXPECT_EQ(finding["cause"]["pass"], nullptr);
  EXPECT_EQ(finding["origin"]["line"], 3);
}

TEST(Execute, AStepWithNothingToAgreeWithIsNoSuccess) {
  Json report = executed(
      {fileWith(
           "func.func private @unused() { \"my.op\"() : () -> ()\nreturn }\nfunc.func @main() { return }"),
       "--command", "mlir-opt-22 --allow-unregistered-dialect --symbol-dce"},
      1);
  EXPECT_EQ(report["outcome"], "incomplete");
  EXPECT_THAT(verdictsOf(report), ElementsAre("not run", "agrees"));
}

TEST(Execute, ACrashAHangOrGreedOfTheProgramIsAFinding) {
  auto running = [](std::string_view body, const Words &more) {
    return explanationOf(Words{fileWith(concat("func.func @main() {\n", body, "\n}")), "--pipeline", "cse"} +
                         more);
  };
  EXPECT_THAT(running("cf.br ^a\n^a:\ncf.br ^a", {"--time-limit", "1"}), HasSubstr("does not end in 1 s"));
  EXPECT_THAT(running("%p = llvm.mlir.zero : !llvm.ptr\n%v = llvm.load %p : !llvm.ptr -> i32\nvector.print "
                      "%v : i32\nreturn",
                      {}),
              HasSubstr("SIGSEGV"));
  EXPECT_THAT(running("%m = memref.alloc() : memref<100000000xf64>\n%i = arith.constant 0 : index\n"
                      "%v = memref.load %m[%i] : memref<100000000xf64>\nvector.print %v : f64\nreturn",
                      {"--memory-limit", "100"}),
              HasSubstr("beyond its memory limit"));
}

TEST(Execute, AStepThatCannotBeRunSaysWhyAndDoesNotAgree) {
  Json report = executed({fileWith("func.func @f(%a: memref<2xf32>) -> f32 {\n%i = arith.constant 1 : index\n"
                                   "%v = memref.load %a[%i] : memref<2xf32>\nreturn %v : f32\n}"),
                          "--pipeline", "convert-func-to-llvm{use-bare-ptr-memref-call-conv}"},
                         1);
  EXPECT_EQ(report["outcome"], "incomplete");
  EXPECT_THAT(verdictsOf(report), ElementsAre("agrees", "not run"));
  EXPECT_THAT(report["steps"][1]["result"]["note"].get<std::string>(), HasSubstr("no longer takes"));
  EXPECT_THAT(executed({fileWith(R"(func.func @main() { "my.op"() : () -> () return })"), "--command",
                        "mlir-opt-22 --allow-unregistered-dialect --cse"},
                       2)["error"]["message"]
                  .get<std::string>(),
              HasSubstr("No step can be run"));
}

TEST(Execute, AWrongInputIsNamedWithWhatWasWanted) {
  auto refusal = [](const Words &more) {
    return executed(sourceOf("view-merges-batch") + more, 2)["error"]["message"].get<std::string>();
  };
  std::string tokens = "1x1x6xf32=1 2 3 4 5 6";
  EXPECT_THAT(refusal({"--input", tokens, "--input", "1xf32=1"}),
              HasSubstr("Argument 1 of @per_token wants !torch.vtensor<[6,3],f32>, and got 1xf32"));
  EXPECT_THAT(refusal({"--input", "1x1x6xf64=1 2 3 4 5 6", "--input", tokens}),
              HasSubstr("Argument 0 of @per_token wants !torch.vtensor<[?,?,6],f32>, and got 1x1x6xf64"));
  EXPECT_THAT(refusal({"--input", tokens}),
              testing::AllOf(HasSubstr("wants 2 inputs"), HasSubstr("and got 1")));
  EXPECT_THAT(refusal({"--input", "1x1x6xf32=1 2", "--input", tokens}),
              HasSubstr("Argument 0 of @per_token wants"));
  EXPECT_THAT(refusal({"--budget", "soon"}),
              HasSubstr("--budget: it wants a number of seconds above 0, and got 'soon'"));
  EXPECT_THAT(refusal({"--trials", "0"}), HasSubstr("--trials: it wants a whole number from 1, and got '0'"));
  EXPECT_THAT(refusal({"--rtol", "-1"}), HasSubstr("--rtol wants a number that is not negative, and got -1"));
  EXPECT_THAT(refusal({"--shape", "2x3x5"}), HasSubstr("and got the shape '2x3x5'"));
  EXPECT_THAT(refusal({"--entry", "g"}), HasSubstr("There is no function @g. The input has: @per_token"));
}

TEST(Execute, ItsExportsRunAndCarryTheValues) {
  std::string script = fileWith("", "bug.sh");
  EXPECT_EQ(programJson(Words{"export", "--format", "shell", "--reduce", "-o", script} +
                            trialOf("view-merges-batch"),
                        0)["verified"],
            true);
  EXPECT_THAT(readFile(script), testing::AllOf(HasSubstr("lowerscope-input: 2x3x6xf32="),
                                               HasSubstr("lowerscope-expect: 6x6xf32=")));
  ProcessResult result =
      runToEnd({.program = findProgram("env"),
                .arguments = {concat("PATH=", fs::path(findProgram("lowerscope")).parent_path().string(),
                                     ":/usr/bin:/bin"),
                              script}},
               {});
  EXPECT_EQ(result.status.code, 1);
  EXPECT_THAT(result.output, HasSubstr("runtime-error:"));
  for (const char *format : {"reproducer", "lit", "issue", "html"}) {
    EXPECT_EQ(programJson(Words{"export", "--execute", "--format", format, "-o", script} +
                              trialOf("fusion-skips-pad-copy"),
                          0)["verified"],
              true);
    EXPECT_THAT(readFile(script), HasSubstr("lowerscope-prints: 1xi64=50")) << format;
  }
}

TEST(Compare, TwoVersionsPartAtThePassThatWasMended) {
  Words source = sourceOf("select-scalar-indexing-map");
  Json part{{"a", 3}, {"b", 3}, {"pass", "tosa-to-linalg"}};
  EXPECT_EQ(programJson(Words{"compare", "--tool-b", "mlir-opt-16"} + source, 0)["diverges"], part);
  std::string older = fileWith("", "15.lscope"), newer = fileWith("", "16.lscope");
  programJson(Words{"run", "--save", older} + source, 1);
  source[2] = "mlir-opt-16";
  programJson(Words{"run", "--save", newer} + source, 0);
  EXPECT_EQ(programJson({"compare", older, newer}, 0)["diverges"], part);
  EXPECT_EQ(programJson({"compare", older, older}, 0)["diverges"], nullptr);
}

TEST(Compare, WeightsThatNoStepHoldsAreADifference) {
  auto model = [](std::string_view bytes) {
    return fileWith(concat("func.func @f() -> tensor<1xi32> {\n%0 = arith.constant dense_resource<w> : "
                           "tensor<1xi32>\nreturn %0 : tensor<1xi32>\n}\n"
                           "{-#\ndialect_resources: { builtin: { w: \"0x04000000",
                           bytes, "\" } }\n#-}\n"));
  };
  auto against = [&](std::string_view bytes) {
    return programJson({"compare", model("0A000000"), model(bytes), "--pipeline", "cse"}, 0);
  };
  EXPECT_EQ(against("0a000000")["diverges"], nullptr);
  EXPECT_EQ(against("0B000000")["explanation"], "The inputs differ in their weights.");
}

TEST(Compare, NamesAndLocationsAreNoDifferenceButOperandsAre) {
  auto against = [](std::string_view other, const Words &more = {}) {
    return programJson(
        Words{"compare",
              fileWith("func.func @f(%a: i32, %b: i32) -> i32 {\n%0 = arith.subi %a, %b : i32\n%1 = "
                       "arith.subi %a, %b : i32\nreturn %0 : i32\n}"),
              fileWith(concat("\r\nfunc.func @f(%x: i32, %y: i32) -> i32 {\r\n%r = arith.subi ", other,
                              " : i32 loc(\"m.py\":1:1)\n%s = arith.subi %x, %y : i32\nreturn %r : i32\n}")),
              "--pipeline", "symbol-dce,cse"} +
            more,
        0)["diverges"];
  };
  EXPECT_EQ(against("%x, %y"), nullptr);
  EXPECT_EQ(against("%y, %x")["pass"], "input");
  EXPECT_EQ(against("%x, %y", {"--pipeline-b", "cse"}), nullptr);
  EXPECT_EQ(against("%x, %y", {"--pipeline-b", "canonicalize,symbol-dce,cse"}),
            Json({{"a", 0}, {"b", 1}, {"pass", "canonicalize"}}));
}

TEST(Execute, AReadOutOfBoundsIsNotClearedByStepsThatCannotBeChecked) {
  Json report = programJson({"execute", testFile("../resources/tours/negative-index/pick.mlir"), "--preset",
                             "tosa-to-llvm", "--input", "1x4x1xf32=10,20,30,40", "--input", "1x2xi32=0,-1"},
                            1);
  EXPECT_EQ(report["outcome"], "runtime-error");
  EXPECT_EQ(report["findings"][0]["origin"]["name"], "tosa.gather");
}

} // namespace

} // namespace lowerscope
