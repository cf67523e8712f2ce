
#include "core/source/CommandLine.h"
#include "test/support/Program.h"

#include <regex>

namespace lowerscope {
namespace {

namespace fs = std::filesystem;

std::string exported(const Words &source, const std::string &format, const std::string &name = "out.mlir") {
  std::string output = fileWith("", name);
  EXPECT_EQ(programJson(Words{"export"} + source + Words{"--format", format, "-o", output}, 0)["verified"],
            true)
      << format;
  return output;
}

std::string searchPath() {
  return concat(fs::path(findProgram("lowerscope")).parent_path().string(),
                ":/usr/lib/llvm-22/bin:/usr/bin:/bin");
}

ProcessResult runLit(const std::string &test) {
  writeFile(fs::path(test).replace_filename("lit.cfg.py"),
            "import os, lit.formats\nconfig.name = 'exports'\nconfig.suffixes = ['.mlir']\n"
            "config.test_format = lit.formats.ShTest()\nconfig.environment['PATH'] = os.environ['PATH']\n");
  return runToEnd({.program = findProgram("env"), .arguments = {"PATH=" + searchPath(), "lit", "-v", test}},
                  {});
}

/// Text that a careless export would let lit, FileCheck, a shell, Markdown or a browser act on.
Words hostileSource(const std::string &marker, const std::string &pipeline) {
  return {
      fileWith(
          concat(R"(func.func @"a</pre><b id=x>[[b]]{{c}}"(%t: tensor<2xf32>) -> tensor<2xf32> attributes {
  my.a = "RUN: touch )",
                 marker, R"(", my.b = "CHECK: no %such {{{ [[[ line", my.c = "$(touch )", marker,
                 R"() `x` ``` END_OF_IR",
  my.d = "<script>document.title='owned'</script><img src=x>", my.path = "/home/someone/secret/model.py"} {
  %0 = arith.divf %t, %t : tensor<2xf32>
  %1 = arith.divf %t, %t : tensor<2xf32>
  %2 = arith.addf %0, %1 : tensor<2xf32>
  return %2 : tensor<2xf32>
})"),
          "naïve it's.mlir"),
      "--pipeline", pipeline};
}

TEST(LitExport, FailsOnTheVersionWithTheBugAndPassesOnTheNext) {
  for (const Words &more : {Words{}, Words{"--reduce"}}) {
    std::string test = exported(sourceOf("select-scalar-indexing-map") + more, "lit");
    EXPECT_THAT(runLit(test).output,
                testing::AllOf(HasSubstr("FAIL:"), HasSubstr("expected indexing_map #2 to have 4 dim(s)")));
    writeFile(test, replaceAll(readFile(test), "mlir-opt-15", "mlir-opt-16"));
    EXPECT_THAT(runLit(test).output, HasSubstr("PASS:"));
  }
}

TEST(LitExport, OfASilentFaultFailsUntilThePassIsGone) {
  std::string test = exported(sourceOf("expand-shape-impossible-cast"), "lit");
  EXPECT_THAT(runLit(test).output, HasSubstr("CHECK-NOT: excluded string found"));
  writeFile(test,
            std::regex_replace(readFile(test), std::regex("builtin.module\\([^']*"), "builtin.module(cse)"));
  EXPECT_THAT(runLit(test).output, HasSubstr("PASS:"));
}

TEST(LitExport, OfAHangEnds) {
  std::string test = exported(sourceOf("int-range-nested-while") + Words{"--pass-timeout", "1"}, "lit");
  EXPECT_THAT(runLit(test).output, HasSubstr("FAIL:"));
}

TEST(LitExport, OfAHealthyStepPassesAndNoticesAnotherResult) {
  std::string test = exported(hostileSource("touched", "cse") + Words{"--step", "1"}, "lit");
  EXPECT_THAT(runLit(test).output, HasSubstr("PASS:"));
  EXPECT_FALSE(fs::exists(fs::path(test).replace_filename("touched")));
  writeFile(test, replaceAll(readFile(test), "(cse)", "(symbol-dce)"));
  EXPECT_THAT(runLit(test).output, HasSubstr("FAIL:"));
  EXPECT_THAT(
      runLit(exported(sourceOf("while-duplicate-forward") + Words{"--step", "convert-scf-to-cf"}, "lit"))
          .output,
      HasSubstr("PASS:"));
}

TEST(ShellExport, RunsEveryStageAndKeepsTheIrAsText) {
  Recipe chained = loadCase("cumsum-leaves-tm-tensor").recipe();
  auto run = [](const std::string &script) {
    return runToEnd({.program = findProgram("env"),
                     .arguments = {"-C", fs::path(script).parent_path(), "PATH=" + searchPath(), script}},
                    {});
  };
  ProcessResult result = run(exported({"--command", spellCommand(chained)}, "shell", "bug.sh"));
  EXPECT_EQ(result.status.code, 1);
  EXPECT_THAT(result.errors, HasSubstr("tm_tensor"));

  std::string script = exported(hostileSource("touched", "cse"), "shell", "run.sh");
  EXPECT_THAT(run(script).output, HasSubstr("$(touch touched) `x` ``` END_OF_IR"));
  EXPECT_FALSE(fs::exists(fs::path(script).replace_filename("touched")));
}

TEST(IssueExport, HasAllThatAMaintainerAsksFor) {
  std::string text = readFile(exported(sourceOf("select-scalar-indexing-map"), "issue", "issue.md"));
  EXPECT_THAT(text, StartsWith("# tosa-to-linalg: The map for operand 2"));
  for (const char *part :
       {"LLVM version 15", "mlir-opt-15 input.mlir --pass-pipeline='func.func(tosa-to-linalg)'",
        "```mlir\nmodule {", "input.mlir:4:10: error: 'linalg.generic'",
        "+ affine_map<(d0, d1, d2, d3) -> ()>"})
    EXPECT_THAT(text, HasSubstr(part));
  EXPECT_THAT(readFile(exported(hostileSource("x", "one-shot-bufferize"), "issue", "issue.md")),
              HasSubstr("\n````mlir\n"));
}

TEST(HtmlExport, ABrowserShowsItAllAndRunsNothingOfTheIr) {
  std::string page = exported(hostileSource("x", "cse,one-shot-bufferize"), "html", "page.html");
  TempFolder profile;
  std::string dom =
      runToEnd(
          {.program = findProgram("chromium"),
           .arguments = {"--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                         "--user-data-dir=" + profile.path().string(), "--dump-dom", "file://" + page}},
          {}, Seconds(120))
          .output;
  for (const char *part : {"Failed in step 2 of 2</title>", "<svg", "arith.divf</text>", "href=\"#step1\"",
                           "<td class=\"gone\">", "works on whole tensors", "&lt;script&gt;document.title"})
    EXPECT_THAT(dom, HasSubstr(part));
  for (const char *part : {"<script", "<img", "<b id", "<link", "url("})
    EXPECT_THAT(dom, Not(HasSubstr(part)));
}

TEST(Exports, HoldNoAbsolutePaths) {
  Words crash = sourceOf("out-params-same-buffer-twice");
  crash[2] = findProgram(crash[2]);
  for (const Words &source : {hostileSource("x", "one-shot-bufferize"), crash})
    for (const char *format : {"reproducer", "lit", "shell", "issue", "html"})
      EXPECT_THAT(
          readFile(exported(source, format)),
          Not(testing::ContainsRegex(concat("/home/|/usr/|", fs::path(source[0]).parent_path().string()))))
          << format;
}

TEST(Exports, KeepWeightsOnlyWhereTheFailureNeedsThem) {
  std::string numbers = join(std::views::iota(0, 600), ", ");
  Words idle{
      fileWith(concat(
          "func.func @f(%t: tensor<600xi32>) -> tensor<600xi32> {\n%w = arith.constant dense<[", numbers,
          "]> : tensor<600xi32>\n%0 = arith.addi %t, %w : tensor<600xi32>\nreturn %0 : tensor<600xi32>\n}")),
      "--pipeline", "one-shot-bufferize"};
  EXPECT_THAT(readFile(exported(idle, "reproducer")), HasSubstr("dense<1> : tensor<600xi32>"));
  Words folded{fileWith(concat("func.func @f() -> i32 {\n%w = arith.constant dense<[", numbers,
                               "]> : tensor<600xi32>\n%i = arith.constant 77 : index\n"
                               "%0 = tensor.extract %w[%i] : tensor<600xi32>\nreturn %0 : i32\n}")),
               "--pipeline", "canonicalize", "--step", "1"};
  EXPECT_THAT(readFile(exported(folded, "reproducer")), HasSubstr("dense<\"0x"));
}

TEST(Exports, AReproducerStartsBeforeTheGuiltyPass) {
  EXPECT_THAT(readFile(exported(sourceOf("scaled-mm-blames-constant"), "reproducer")),
              testing::ContainsRegex(
                  "pass-pipeline='builtin.module\\(func.func\\(convert-torch-to-linalg.*torch-finalizing"));
}

TEST(ReduceCommand, WritesAFileThatOpensAsTheSameFailure) {
  std::string output = fileWith("", "small.mlir"), saved = fileWith("", "small.lscope");
  Json answer = programJson(
      Words{"reduce"} + sourceOf("insert-slice-bad-cast") + Words{"-o", output, "--save", saved}, 0);
  EXPECT_EQ(answer["ops"], Json({{"before", 6}, {"after", 4}}));
  EXPECT_EQ(answer["pipeline"], "builtin.module(canonicalize)");
  EXPECT_EQ(answer["verified"], true);
  EXPECT_GT(answer["attempts"], 0);
  EXPECT_EQ(programJson({"run", output}, 1)["findings"][0]["kind"], "cast");
  EXPECT_EQ(programJson({"show", saved}, 0)["steps"][0]["ops"], 4);
}

TEST(ReduceCommand, TakesAScriptForTheUnusualCase) {
  std::string script = fileWith("#!/bin/sh\nmlir-opt-22 \"$1\" | grep -q memref.load\n", "test.sh"),
              output = fileWith("", "small.mlir");
  fs::permissions(script, fs::perms::owner_all);
  Words source{"reduce", loadCase("int-range-nested-while").input, "-o", output, "--test", script};
  EXPECT_EQ(programJson(source, 0)["ops"]["after"], 3);
  writeFile(script, "#!/bin/sh\nexit 1\n");
  fs::permissions(script, fs::perms::owner_all);
  EXPECT_THAT(programJson(source, 2)["error"]["message"].get<std::string>(), HasSubstr("must exit with 0"));
}

TEST(ReduceCommand, SaysWhyThereIsNothingToReduce) {
  auto refusal = [](const Words &source) {
    return programJson(Words{"reduce", "-o", fileWith("", "out.mlir")} + source, 2)["error"]["message"]
        .get<std::string>();
  };
  EXPECT_THAT(refusal(sourceOf("slice-ok")), HasSubstr("nothing to reduce"));
  EXPECT_THAT(refusal({fileWith("func.func @f() { %0 = arith.addi }"), "--pipeline", "cse"}),
              HasSubstr("refuses the input"));
  EXPECT_THAT(refusal(sourceOf("insert-slice-bad-cast") + Words{"--finding", "9"}),
              HasSubstr("no finding 9"));
}

} // namespace

} // namespace lowerscope
