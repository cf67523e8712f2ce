#include "core/support/Shell.h"
#include "test/support/Program.h"
#include "views/common/Theme.h"

#include <QProcess>
#include <QTest>

namespace lowerscope {
namespace {

std::vector<std::string> passesIn(const Json &report) {
  std::vector<std::string> names;
  for (const Json &step : report.at("steps"))
    names.push_back(step["pass"]);
  return names;
}

/// Runs a shell line in which `$0` is the program.
Json inShell(const std::string &line, const std::string &argument) {
  return Json::parse(
      runToEnd({.program = "/bin/sh", .arguments = {"-c", line, findProgram("lowerscope"), argument}}, {})
          .output);
}

TEST(Sources, ACommandAfterDashesTakesPassFlagsAndWritesNothing) {
  TempFolder folder;
  std::string output = folder.path() / "out.mlir";
  Json report =
      Json::parse(program({"run", "--json", "--", "mlir-opt-19", "-cse",
                           testFile("inputs/three-functions.mlir"), "--canonicalize=max-iterations=1",
                           "--mlir-print-ir-after-all", "--mlir-print-op-generic", "-o", output})
                      .output);
  EXPECT_THAT(passesIn(report), ElementsAre("input", "cse", "canonicalize"));
  EXPECT_EQ(report["steps"][2]["options"], "max-iterations=1");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Sources, ACommandWorksWithAnyPath) {
  std::string input = fileWith(readFile(testFile("inputs/three-functions.mlir")), "it's \"ü\" $x.mlir");
  Json report =
      programJson({"run", "--command",
                   concat("mlir-opt-15 --cse < ", shellQuote(input), " | lowerscope-opt --symbol-dce")},
                  0);
  EXPECT_THAT(passesIn(report), ElementsAre("input", "cse", "symbol-dce"));
  EXPECT_EQ(report["steps"][2]["stage"], 1);
  EXPECT_THAT(programJson({"run", "--command", "lowerscope-opt --canonicalise " + shellQuote(input)},
                          2)["error"]["message"],
              HasSubstr("Did you mean 'canonicalize'?"));
}

TEST(Sources, ALitTestOffersItsRunLinesAndChunks) {
  std::string test = fileWith("// RUN: absent-opt %s\n// RUN: mlir-opt-22 -split-input-file "
                              "-verify-diagnostics %s \\\n// RUN:   -canonicalize | FileCheck %s\n"
                              "func.func private @fine()\n// -----\n" +
                              readFile(loadCase("transpose-fold-return-type").input));
  EXPECT_THAT(program({"run", test}).errors, HasSubstr("  1  absent-opt "));
  EXPECT_THAT(programJson({"run", test, "--run-line", "2"}, 2)["error"]["message"],
              HasSubstr("has 2 chunks"));
  EXPECT_EQ(programJson({"run", test, "--run-line", "2", "--chunk", "1"}, 0)["outcome"], "ok");
  Json origin = programJson({"run", test, "--run-line", "2", "--chunk", "2"}, 1)["findings"][0]["origin"];
  EXPECT_EQ(origin["file"], test);
  EXPECT_EQ(origin["line"], 10);
}

TEST(Sources, ACrashReproducerBringsItsPipeline) {
  for (auto [tool, caseName] : {std::pair("mlir-opt-22", "insert-slice-bad-cast"),
                                std::pair("mlir-opt-15", "select-scalar-indexing-map")}) {
    Case bug = loadCase(caseName);
    std::string reproducer = fileWith("", "crash.mlir");
    runToEnd({.program = findProgram(tool),
              .arguments = {bug.input, "--pass-pipeline=" + bug.recipe().stages[0].pipeline,
                            "--mlir-pass-pipeline-crash-reproducer=" + reproducer}},
             {});
    EXPECT_EQ(programJson({"run", reproducer, "--tool", tool}, 1)["findings"][0]["pass"],
              bug.answers["guilty_pass"]);
  }
}

TEST(Sources, StandardInputTakesIrBytecodeAndLogs) {
  std::string input = loadCase("transpose-fold-return-type").input;
  Json finding = inShell(R"(cat "$1" | "$0" run - --pipeline canonicalize --json)", input)["findings"][0];
  EXPECT_EQ(finding["origin"]["file"], "<stdin>");
  EXPECT_EQ(finding["origin"]["line"], 5);
  EXPECT_EQ(inShell(R"(mlir-opt-22 "$1" --emit-bytecode | "$0" run - --preset auto --json)",
                    testFile("inputs/convolution.mlir"))["steps"][1]["pass"],
            "tosa-optional-decompositions");
  EXPECT_EQ(inShell(R"(mlir-opt-22 "$1" --canonicalize --mlir-print-ir-after-all 2>&1 | "$0" run - --json)",
                    input)["outcome"],
            "verifier");
}

TEST(Sources, AFileWithNoPipelineIsOneStep) {
  EXPECT_THAT(passesIn(programJson({"run", loadCase("slice-ok").input}, 0)), ElementsAre("input"));
  EXPECT_THAT(
      programJson({"diff", fileWith("hello world"), loadCase("slice-ok").input}, 2)["error"]["message"],
      HasSubstr("holds no MLIR operation"));
}

TEST(Sources, ATemporaryFolderThatCannotBeWrittenIsAClearError) {
  ProcessResult result = runToEnd(
      {.program = findProgram("env"),
       .arguments = {"TMPDIR=/no/such/folder", findProgram("lowerscope"), "run", "--example", "blur"}},
      {});
  EXPECT_EQ(result.status.code, 2);
  EXPECT_THAT(result.errors, HasSubstr("Set TMPDIR"));
}

TEST(Sources, EndingTheProgramDuringAHangLeavesNoProcessAndNoFile) {
  Recipe hang = loadCase("int-range-nested-while").recipe();
  std::string input = fileWith(readFile(hang.input));
  for (const Words &command : {Words{"run"}, Words{}}) {
    TempFolder temporary;
    QProcess process;
    process.start("env",
                  QStringList{"TMPDIR=" + qstr(temporary.path().string()), qstr(findProgram("lowerscope"))} +
                      QStringList(command.size(), "run") +
                      QStringList{qstr(input), "--pipeline", qstr(hang.stages[0].pipeline)});
    ASSERT_TRUE(
        QTest::qWaitFor([&] { return isRunning(temporary.path().string() + "/lowerscope-"); }, 60'000));
    process.terminate();
    ASSERT_TRUE(process.waitForFinished());
    EXPECT_EQ(process.exitStatus(), QProcess::NormalExit);
    EXPECT_FALSE(isRunning(input));
    EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
  }
}

} // namespace
} // namespace lowerscope
