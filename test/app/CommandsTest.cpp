#include "passes/config/Resources.h"
#include "test/support/Program.h"

#include <QImage>
#include <QSvgRenderer>

namespace lowerscope {
namespace {

Words failing() {
  return sourceOf("select-scalar-indexing-map");
}

TEST(Run, PrintsTheReportThatScriptsDependOn) {
  Json report = programJson(Words{"run"} + failing(), 1);
  EXPECT_EQ(report["schema"], 1);
  EXPECT_EQ(report["command"], "run");
  EXPECT_EQ(report["outcome"], "verifier");
  EXPECT_EQ(report["steps"][3],
            Json::parse(R"({"step": 3, "stage": 0, "parent": null, "pass": "tosa-to-linalg", "options": "",
                                                "changed": true, "ops": 11, "status": "failed", "missing": false, "phase": null})"));
  Json finding = report["findings"][0];
  Json origin{{"name", "tosa.select"},  {"file", failing()[0]}, {"line", 3},     {"column", 8},
              {"stack", Json::array()}, {"evidence", "exact"},  {"by", "replay"}};
  EXPECT_EQ(finding["severity"], "error");
  EXPECT_EQ(finding["kind"], "indexing-map");
  EXPECT_EQ(finding["step"], 3);
  EXPECT_EQ(finding["pass"], "tosa-to-linalg");
  EXPECT_EQ(finding["op"], Json::parse(R"({"id": 8, "step": 3, "name": "linalg.generic", "line": 12})"));
  EXPECT_EQ(finding["origin"], origin);
  EXPECT_EQ(finding["cause"],
            (Json{{"step", 3},
                  {"pass", "tosa-to-linalg"},
                  {"origin", origin},
                  {"op", Json::parse(R"({"id": 3, "step": 2, "name": "tosa.select", "line": 4})")},
                  {"reason", ""}}));
  EXPECT_THAT(finding["message"], HasSubstr("expected indexing_map #2 to have 4 dim(s)"));
  EXPECT_THAT(finding["explanation"], HasSubstr("affine_map<(d0, d1, d2, d3) -> ()>"));
}

TEST(Run, ExitsWithZeroForAHealthyProgram) {
  Json report = programJson({"run", "--example", "blur", "--fail-on", "warning"}, 0);
  EXPECT_EQ(report["outcome"], "ok");
  EXPECT_EQ(report["findings"], Json::array());
}

TEST(Run, WarnsWhenAMistypedAnchorLeavesNothingToRunOn) {
  Json report =
      programJson({"run", "--example", "blur", "--pipeline", "func.fnc(cse)", "--fail-on", "warning"}, 1);
  EXPECT_THAT(report["findings"][0]["explanation"], StartsWith("No pass ran: the input has no func.fnc"));
}

TEST(Run, MarksTheLineOfASyntaxError) {
  Json report = programJson(
      {"run", fileWith("func.func @f() {\n  %0 = arith.addi %1 %2\n}\n"), "--pipeline", "cse"}, 1);
  EXPECT_EQ(report["outcome"], "bad-input");
  EXPECT_EQ(report["findings"][0]["line"], 2);
  EXPECT_EQ(report["findings"][0]["cause"]["pass"], nullptr);
  EXPECT_EQ(report["not_run"][0]["pass"], "cse");
}

TEST(Show, PrintsTheTextThatLinesReferTo) {
  ProcessResult shown = program(Words{"show"} + failing() + Words{"--step", "failed"});
  EXPECT_TRUE(shown.status.succeeded());
  EXPECT_THAT(std::string(splitLines(shown.output).at(11)),
              HasSubstr("%4 = \"linalg.generic\"(%3, %1, %arg2, %2)"));
  EXPECT_EQ(programJson(Words{"show"} + failing(), 0)["outcome"], "verifier");
}

TEST(Diff, ListsOpsAndTypesOfAStep) {
  Json diff = programJson({"diff", "--example", "mismatched-matmul", "--step", "canonicalize"}, 0);
  EXPECT_EQ(diff["command"], "diff");
  EXPECT_EQ(diff["ops"][0]["status"], "removed");
  EXPECT_EQ(diff["ops"][0]["before"][0]["name"], "tensor.cast");
}

TEST(Diff, ComparesTwoFilesWithoutATool) {
  std::string text = "func @old(%a: tensor<2xf32>) {\n  %0 = exp %a : tensor<2xf32>\n  return\n}\n";
  Json diff = programJson(
      {"diff", fileWith(text), fileWith(replaceAll(text, "%a : tensor<2x", "%a : tensor<?x"))}, 0);
  ASSERT_EQ(diff["ops"].size(), 1);
  EXPECT_EQ(diff["ops"][0]["status"], "changed");
  EXPECT_EQ(diff["ops"][0]["evidence"], "inferred");
  EXPECT_EQ(diff["types"], (Json{{{"op", diff["ops"][0]["after"][0]},
                                  {"result", 0},
                                  {"before", "tensor<2xf32>"},
                                  {"after", "tensor<?xf32>"},
                                  {"verdict", "lost"},
                                  {"guessed", true}}}));
}

TEST(Export, AReproducerFailsTheSameWayInAShell) {
  TempFolder folder;
  std::string output = folder.path() / "it's a bug.mlir";
  EXPECT_EQ(
      programJson(Words{"export"} + failing() + Words{"--format", "reproducer", "-o", output}, 0)["verified"],
      true);
  std::string text = readFile(output), command(splitLines(text).at(2).substr(2));
  ProcessResult result =
      runToEnd({.program = "/bin/sh", .arguments = {"-c", "cd \"$0\" && " + command, folder.path()}}, {});
  EXPECT_EQ(result.status.code, 1);
  EXPECT_THAT(result.errors, HasSubstr("'linalg.generic' op expected indexing_map #2 to have 4 dim(s)"));
}

TEST(Export, AReproducerCarriesItsPipelineWhereTheToolReadsOne) {
  std::string output = fileWith("", "out.mlir");
  programJson(
      Words{"export"} + sourceOf("insert-slice-bad-cast") + Words{"--format", "reproducer", "-o", output}, 0);
  EXPECT_THAT(runToEnd({findProgram("mlir-opt-22"), {output, "--run-reproducer"}}, {}).errors,
              HasSubstr("are cast incompatible"));
}

TEST(Export, DrawsTheGraphWithoutADisplay) {
  std::string svg = fileWith("", "graph.svg"), png = fileWith("", "graph.png");
  programJson(Words{"export"} + failing() + Words{"--format", "svg", "-o", svg}, 0);
  programJson(Words{"export"} + failing() + Words{"--format", "png", "-o", png}, 0);
  QSvgRenderer renderer(QString::fromStdString(svg));
  EXPECT_TRUE(renderer.isValid());
  EXPECT_THAT(readFile(svg), testing::AllOf(HasSubstr("tosa.select"), HasSubstr("operand 2")));
  EXPECT_NEAR(QImage(QString::fromStdString(png)).width(), 2 * renderer.viewBox().width(), 2);
}

TEST(Export, KeepsMarkupInTheIrAsText) {
  std::string input = fileWith(
      "func.func private @\"<b>&\"()\nfunc.func @f() {\n  call @\"<b>&\"() : () -> ()\n  return\n}\n");
  std::string svg = fileWith("", "graph.svg");
  programJson({"export", input, "--format", "svg", "-o", svg}, 0);
  EXPECT_THAT(readFile(svg), HasSubstr("&lt;b&gt;&amp;"));
}

TEST(Export, NeverOverwritesTheInput) {
  std::string text = readFile(failing()[0]);
  Words source = failing();
  source[0] = fileWith(text);
  EXPECT_THAT(programJson(Words{"export"} + source + Words{"--format", "reproducer", "-o", source[0]},
                          2)["error"]["message"],
              HasSubstr("is the input"));
  EXPECT_EQ(readFile(source[0]), text);
}

TEST(Commands, ExitWithTwoAndAnErrorDocumentWhenTheyCannotDoTheJob) {
  for (const Words &words :
       {Words{"run"}, Words{"run", "absent.mlir"}, Words{"run", "--no-such-flag"},
        Words{"show", "--example", "blur", "--step", "99"}, Words{"diff", "--example", "blur"},
        Words{"export", "--example", "blur", "--format", "svg", "-o", "/no/folder/a.svg"}}) {
    Json document = programJson(words, 2);
    EXPECT_EQ(document["schema"], 1);
    EXPECT_EQ(document["command"], words[0]);
    EXPECT_THAT(document["error"]["message"], testing::EndsWith("."));
  }
}

TEST(Commands, HelpNamesEveryCommandAndPreset) {
  std::string help = program({"--help"}).output;
  for (const char *word : {"run", "show", "diff", "export", "Exit status"})
    EXPECT_THAT(help, HasSubstr(word));
  for (const Preset &preset : compilerPresets())
    EXPECT_THAT(help, HasSubstr(preset.name));
  for (const Example &example : bundledExamples())
    EXPECT_THAT(help, HasSubstr(example.name));
}

TEST(Commands, TheWindowSaysSoWhenThereIsNoDisplay) {
  ScopedVariable wayland("WAYLAND_DISPLAY", "");
  ProcessResult result = program({});
  EXPECT_EQ(result.status.code, 2);
  EXPECT_THAT(result.errors, HasSubstr("no display"));
}

} // namespace
} // namespace lowerscope
