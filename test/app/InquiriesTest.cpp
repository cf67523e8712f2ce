#include "core/source/CommandLine.h"
#include "test/support/Program.h"

namespace lowerscope {
namespace {

std::vector<std::string> column(const Json &list, const std::string &key) {
  std::vector<std::string> values;
  for (const Json &entry : list)
    values.push_back(entry[key]);
  return values;
}

Words locatedModel() {
  return {locatedInput(), "--pipeline", "func.func(tosa-to-linalg)"};
}

TEST(HistoryCommand, ShowsTheCastChainAndTheDimensionThatItAssumes) {
  Json history = programJson(Words{"history", "--source-line", "24"} + sourceOf("slice-as-insert"), 0);
  const Json &chain = history["cast_chains"][0];
  EXPECT_EQ(chain["chain"], "5x3x? -> 5x3x4 -> ?x3x4 -> ?x?x?");
  EXPECT_EQ(chain["casts"][0]["assumes"], Json::array({2}));
  EXPECT_EQ(chain["casts"][0]["note"], "assumes that dimension 2 is 4");
  EXPECT_EQ(history["origins"][0]["line"], 24);
}

TEST(HistoryCommand, CrossesTheSeamBetweenTwoTools) {
  Recipe recipe = loadCase("where-scalar-ok").recipe();
  Json history =
      programJson({"history", "--command", spellCommand(recipe), "--op", "torch.aten.where.self"}, 0);
  EXPECT_THAT(column(history["steps"].back()["ops"], "name"), Contains("arith.select"));
  Json back = programJson({"history", "--command", spellCommand(recipe), "--step", "last", "--line",
                           history["steps"].back()["principal"]["line"].dump()},
                          0);
  EXPECT_EQ(back["origins"][0]["name"], "torch.aten.where.self");
  EXPECT_EQ(back["steps"].size(), history["steps"].size());
}

TEST(HistoryCommand, GoesFromALineOfTheModelToAllItsOpsAndQuotesIt) {
  Json history = programJson(Words{"history", "--source-line", "net.py:8"} + locatedModel(), 0);
  EXPECT_THAT(column(history["selected"], "name"), ElementsAre("tosa.abs", "tosa.exp"));
  EXPECT_EQ(history["origins"][0]["stack"][0]["file"], "torch/nn/functional.py");
  EXPECT_EQ(history["origins"][0]["model"], (Json{{"file", "project/net.py"}, {"line", 8}}));
  EXPECT_THAT(program(Words{"history", "--op", "tosa.exp"} + locatedModel()).output,
              HasSubstr("at project/net.py:8\n    8 | y = x.abs().exp()"));
}

TEST(HistoryCommand, SaysSoWhenThereIsNoSuchOp) {
  auto refusal = [](const Words &words) -> std::string {
    return programJson(Words{"history"} + words + locatedModel(), 2)["error"]["message"];
  };
  EXPECT_EQ(refusal({"--op", "linalg.generic"}),
            "The input has no op 'linalg.generic'. It is first in step 1, tosa-to-linalg: add --step 1.");
  EXPECT_THAT(refusal({"--op", "tosa.matmul"}), HasSubstr("No other step has one"));
  EXPECT_THAT(refusal({"--op", "tosa.exp#2"}), HasSubstr("it has 1 of that name"));
  EXPECT_THAT(refusal({"--op", "99"}), HasSubstr("no op with the id 99"));
  EXPECT_THAT(refusal({"--source-line", "net.py:3"}), HasSubstr("These lines of it have ops: 8, 9."));
  EXPECT_THAT(refusal({"--source-line", "other.py:3"}), HasSubstr("project/net.py"));
  EXPECT_THAT(refusal({"--step", "1", "--line", "900"}), HasSubstr("no op on line 900"));
  EXPECT_THAT(refusal({}), HasSubstr("Say which op"));
}

TEST(HistoryCommand, InfersFromALogAndSaysSo) {
  std::string log =
      runToEnd({.program = findProgram("mlir-opt-22"),
                .arguments = {locatedModel()[0], "--pass-pipeline=builtin.module(func.func(tosa-to-linalg))",
                              "--mlir-print-ir-before-all", "--mlir-print-ir-after-all"}},
               {})
          .errors;
  Json origin = programJson(
      {"history", fileWith(log, "run.log"), "--step", "last", "--op", "linalg.generic#2"}, 0)["origins"][0];
  EXPECT_EQ(origin["name"], "tosa.exp");
  EXPECT_EQ(origin["evidence"], "inferred");
}

TEST(PatternsCommand, NamesThePatternThatBreaksTheIr) {
  for (const char *tool : {"mlir-opt-22", "lowerscope-opt"}) {
    Words source = sourceOf("insert-slice-bad-cast");
    source[2] = tool;
    Json rewrites = programJson(Words{"patterns", "--step", "failed"} + source, 0)["rewrites"];
    ASSERT_EQ(
        std::ranges::count(rewrites, true, [](const Json &rewrite) -> bool { return rewrite["breaks"]; }), 1)
        << tool;
    EXPECT_EQ(rewrites[0]["pattern"], "InsertSliceOpConstantArgumentFolder");
    EXPECT_EQ(rewrites[0]["breaks"], true);
    EXPECT_EQ(rewrites[0]["op"]["name"], "tensor.insert_slice");
    EXPECT_THAT(rewrites[0]["added"][0].get<std::string>(), HasSubstr("-> tensor<3x1x5xf32>"));
  }
}

TEST(PatternsCommand, ListsRewritesInOrderOrOnlyThoseOfOneOp) {
  std::string input = fileWith(
      "func.func @f(%x: i32, %y: i32) -> (i32, i32) {\n  %c = arith.constant 3 : i32\n  %0 = arith.addi %x, "
      "%c : i32\n  %1 = arith.addi %0, %c : i32\n"
      "  %2 = arith.muli %y, %c : i32\n  %3 = arith.muli %2, %c : i32\n  return %1, %3 : i32, i32\n}\n");
  for (const char *tool : {"mlir-opt-19", "mlir-opt-22"}) {
    Words command{"patterns", input, "--tool", tool, "--pipeline", "canonicalize", "--step", "1"};
    Json rewrites = programJson(command, 0)["rewrites"];
    ASSERT_THAT(column(rewrites, "pattern"), ElementsAre("AddIAddConstant", "MulIMulIConstant")) << tool;
    EXPECT_THAT(rewrites[1]["added"].dump(), HasSubstr("constant 9"));
    EXPECT_THAT(rewrites[1]["added"].dump(), Not(HasSubstr("constant 6")));
    EXPECT_THAT(column(programJson(command + Words{"--op", "muli#2"}, 0)["rewrites"], "pattern"),
                ElementsAre("MulIMulIConstant"));
  }
}

TEST(PatternsCommand, BlamesFoldingWhereNoPatternIsNeeded) {
  Json rewrite = programJson(Words{"patterns"} + sourceOf("transpose-fold-return-type"), 0)["rewrites"][0];
  EXPECT_EQ(rewrite["pattern"], "(folding)");
  EXPECT_EQ(rewrite["op"]["name"], "tosa.transpose");
  EXPECT_EQ(rewrite["breaks"], true);
}

TEST(PatternsCommand, TellsNoPatternFromPatternsThatDeclined) {
  Json missing = programJson(Words{"patterns"} + sourceOf("matmul-needs-named-pass"), 0)["conversions"][0];
  EXPECT_EQ(missing["op"]["name"], "tosa.matmul");
  EXPECT_EQ(missing["verdict"], "no-pattern");

  std::string unranked = fileWith("func.func @f(%x: tensor<*xf32>) -> tensor<*xf32> {\n  %0 = tosa.abs %x : "
                                  "(tensor<*xf32>) -> tensor<*xf32>\n  return %0 : tensor<*xf32>\n}\n");
  Json declined =
      programJson({"patterns", unranked, "--pipeline", "func.func(tosa-to-linalg)"}, 0)["conversions"][0];
  EXPECT_EQ(declined["verdict"], "declined");
  EXPECT_THAT(column(declined["tried"], "pattern"), ElementsAre("PointwiseConverter"));

  Json left = programJson(Words{"patterns", "--step", "convert-torch-to-linalg", "--op", "_scaled_mm"} +
                              sourceOf("scaled-mm-blames-constant"),
                          0);
  EXPECT_EQ(left["conversions"][0]["verdict"], "no-pattern");
  EXPECT_THAT(left["rewrites"], IsEmpty());
}

TEST(PatternsCommand, MarksTheConversionPatternWhoseResultDoesNotVerify) {
  Json rewrites = programJson(Words{"patterns"} + sourceOf("cond-if-yield-type"), 0)["rewrites"];
  EXPECT_EQ(rewrites[0]["pattern"], "IfOpConverter");
  EXPECT_EQ(rewrites[0]["breaks"], true);
}

TEST(PatternsCommand, SaysWhatAToolCannotTellAndRunsNothingUntrusted) {
  Json old = programJson(Words{"patterns"} + sourceOf("select-scalar-indexing-map"), 0);
  EXPECT_EQ(old["complete"], false);
  EXPECT_THAT(old["notes"][0].get<std::string>(), HasSubstr("no action log"));
  std::string saved = fileWith("", "saved.lscope");
  program(Words{"run", "--save", saved} + sourceOf("insert-slice-bad-cast"));
  EXPECT_THAT(programJson({"patterns", saved}, 2)["error"]["message"].get<std::string>(),
              HasSubstr("--trust"));
  EXPECT_EQ(programJson({"patterns", saved, "--trust"}, 0)["rewrites"][0]["breaks"], true);
}

TEST(PatternsCommand, LinksPatternAndPassToTheirDefinitions) {
  TempFolder root;
  std::filesystem::create_directory(root.path() / "lib");
  std::string folder = root.add(
      "lib/Folders.cpp", "class InsertSliceOpConstantArgumentFolder;\n\ntemplate <typename T>\nclass "
                         "InsertSliceOpConstantArgumentFolder final\n    : public OpRewritePattern<T> {};\n");
  root.add("Passes.td", "def Tidy\n    : Pass<\"canonicalize\"> {}\n");
  std::string pass =
      root.add("lib/Pass.cpp", "// The Pass.\r\nstruct Mine : public impl::TidyBase<Mine> {};\r\n");
  Json inside =
      programJson(Words{"patterns", "--source-root", root.path()} + sourceOf("insert-slice-bad-cast"), 0);
  EXPECT_EQ(inside["definition"], (Json{{"file", pass}, {"line", 2}}));
  EXPECT_EQ(inside["rewrites"][0]["definition"], (Json{{"file", folder}, {"line", 4}}));
  EXPECT_EQ(inside["rewrites"][1]["definition"], nullptr);
}

} // namespace
} // namespace lowerscope
