#include "core/source/CommandLine.h"
#include "test/support/Program.h"

namespace lowerscope {
namespace {

/// Each kind of op as "count name: reason".
std::vector<std::string> unsupportedIn(const Words &source, int status = 1) {
  std::vector<std::string> kinds;
  for (Json found = programJson(Words{"unsupported"} + source, status); const Json &op : found["ops"])
    kinds.push_back(concat(op["count"].get<int>(), ' ', op["name"].get<std::string>(), ": ",
                           op["reason"].get<std::string>()));
  return kinds;
}

TEST(Unsupported, ListsAllOfAModelWhereTheCompilerStopsAtTheFirst) {
  Json ops = programJson(
      {"unsupported", loadCase("distilbert-embedding-two-dynamic-dims").input, "--preset", "torch-to-tosa"},
      1)["ops"];
  std::map<std::string, Json> byName;
  int total = 0;
  for (const Json &op : ops) {
    byName[op["name"]] = op;
    total += op["count"].get<int>();
    EXPECT_EQ(op["origins"].size(), op["count"]);
  }
  EXPECT_EQ(total, 76);
  EXPECT_EQ(ops.size(), 10);
  EXPECT_EQ(byName["torch.aten.size.int"]["reason"], "no pattern");
  EXPECT_EQ(byName["torch.aten.view"]["reason"], "declined; lowers once its scalar operands are constant");
  EXPECT_EQ(byName["torch.aten.embedding"]["reason"], "invalid IR; lowers once its shapes are static");
  EXPECT_EQ(byName["torch.aten.embedding"]["origins"][0]["line"], 12);
  EXPECT_EQ(byName["torch.aten.to.dtype"]["uses"].size(), 3);
}

TEST(Unsupported, TellsTheKindsOfFailureApart) {
  EXPECT_THAT(unsupportedIn(sourceOf("scaled-mm-blames-constant")),
              ElementsAre("1 torch.aten._scaled_mm: no pattern"));
  EXPECT_THAT(unsupportedIn(sourceOf("conv-one-element-stride")),
              ElementsAre("1 torch.aten.convolution: crash or hang"));
  EXPECT_THAT(unsupportedIn(sourceOf("select-scalar-indexing-map")),
              ElementsAre("1 tosa.select: invalid IR"));
  EXPECT_THAT(unsupportedIn({"--command", spellCommand(loadCase("cumsum-leaves-tm-tensor").recipe())}),
              ElementsAre("1 torch.aten.cumsum: leaves ops behind"));
  EXPECT_THAT(unsupportedIn(sourceOf("slice-ok"), 0), IsEmpty());
}

TEST(Unsupported, DoesNotCountAPatternForAnyOpEvenWhereThereIsOnlyOne) {
  std::string input = fileWith("func.func @f(%a: !torch.bool) -> !torch.bool {\n  %r = torch.aten.__not__ %a "
                               ": !torch.bool -> !torch.bool\n  return %r : !torch.bool\n}");
  EXPECT_THAT(unsupportedIn({input, "--preset", "torch-to-linalg"}),
              ElementsAre("1 torch.aten.__not__: no pattern"));
}

TEST(Unsupported, ListsTheInnerOpAndNotWhatHoldsIt) {
  std::string input = fileWith(R"(func.func @f(%c: i1, %a: tensor<4xf32>) -> tensor<4xf32> {
  %r:2 = scf.if %c -> (tensor<4xf32>, tensor<4xf32>) {
    %e = math.exp %a : tensor<4xf32>
    scf.yield %e, %a : tensor<4xf32>, tensor<4xf32>
  } else {
    scf.yield %a, %a : tensor<4xf32>, tensor<4xf32>
  }
  %s = arith.addf %r#0, %r#1 : tensor<4xf32>
  return %s : tensor<4xf32>
})");
  EXPECT_THAT(unsupportedIn({input, "--pipeline", "one-shot-bufferize{bufferize-function-boundaries}"}),
              ElementsAre(StartsWith("1 math.exp"), StartsWith("1 arith.addf")));
}

TEST(Unsupported, RunsNothingForATraceFromElsewhere) {
  TempFolder folder;
  std::string saved = folder.path() / "run.lscope";
  program(Words{"run", "--save", saved} + sourceOf("matmul-needs-named-pass"));
  for (const Words &command : {Words{"unsupported", saved}, Words{"run", saved, "--suggest"}})
    EXPECT_THAT(programJson(command, 2)["error"]["message"].get<std::string>(), HasSubstr("--trust"));
  EXPECT_THAT(unsupportedIn({saved, "--trust"}), ElementsAre("1 tosa.matmul: no pattern"));
}

Json fixFor(const Words &source, int status = 1) {
  return programJson(Words{"run", "--suggest"} + source, status)["findings"].at(0).value("fix", Json());
}

class RepairedCase : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, RepairedCase,
                         testing::Values("matmul-needs-named-pass", "quant-not-bufferized",
                                         "lower-affine-too-early", "conv-one-element-stride"),
                         asTestName);

TEST_P(RepairedCase, GetsAPipelineThatRunsClean) {
  Case bug = loadCase(GetParam());
  Words source = sourceOf(GetParam());
  Json fix = fixFor(source, bug.answers["kind"] == "leftover" ? 0 : 1);
  EXPECT_THAT(
      fix.value("summary", ""),
      HasSubstr(bug.answers.value("missing_pass", bug.answers["misordered_pass"]).get<std::string>()));
  source.back() = fix.value("pipeline", "");
  EXPECT_EQ(programJson(Words{"run", "--fail-on", "warning"} + source, 0)["outcome"], "ok");
}

TEST(Repair, SpellsOutPassesThatWereGivenAsFlags) {
  Json fix =
      fixFor({"--command",
              spellCommand({.input = loadCase("quant-not-bufferized").input,
                            .stages = {{.flags = {"--lower-quant-ops", "--canonicalize",
                                                  "--one-shot-bufferize=bufferize-function-boundaries"}}}})});
  EXPECT_EQ(fix["pipeline"],
            "builtin.module(func.func(lower-quant-ops),canonicalize,convert-elementwise-to-linalg,"
            "one-shot-bufferize{bufferize-function-boundaries})");
}

TEST(Repair, FindsAConversionThatThePipelineLacks) {
  std::string input =
      fileWith("func.func @f(%a: f32) -> f32 {\n  %r = math.exp %a : f32\n  return %r : f32\n}");
  EXPECT_THAT(fixFor({input, "--pipeline", "convert-func-to-llvm,reconcile-unrealized-casts"}, 0)
                  .value("summary", ""),
              HasSubstr("math-to-llvm"));
}

TEST(Repair, StaysOnTheTargetAndLooksFarFromTheSymptom) {
  std::string input = fileWith(R"(func.func @f(%n: index, %m: memref<?xindex>) {
  scf.for %i = %n to %n step %n {
    memref.store %i, %m[%i] : memref<?xindex>
  }
  return
})");
  auto summary = [&](const std::string &pipeline) {
    return fixFor({input, "--pipeline", pipeline}, 0).value("summary", "");
  };
  EXPECT_EQ(summary("convert-to-llvm,cse,reconcile-unrealized-casts"),
            "Insert convert-scf-to-cf before convert-to-llvm");
  std::string conversions = "convert-scf-to-cf,convert-arith-to-llvm,finalize-memref-to-llvm,convert-func-to-"
                            "llvm,convert-cf-to-llvm";
  EXPECT_EQ(summary(conversions), "Insert reconcile-unrealized-casts after convert-cf-to-llvm");
  EXPECT_EQ(summary("reconcile-unrealized-casts," + conversions),
            "Move reconcile-unrealized-casts after convert-cf-to-llvm");
}

TEST(Repair, IsNotOfferedWhereNoPassLowersTheOp) {
  ProcessResult result = program(Words{"run", "--suggest", "--json"} + sourceOf("scaled-mm-blames-constant"));
  EXPECT_FALSE(Json::parse(result.output)["findings"].at(0).contains("fix"));
  EXPECT_THAT(result.errors, HasSubstr("insertions and moves"));
}

} // namespace

} // namespace lowerscope
