#include "test/support/Program.h"

namespace fs = std::filesystem;

namespace lowerscope {
namespace {

/// The program on a machine that has no compiler: alone in its folder, with nothing on PATH.
Json withoutCompilers(const Words &arguments) {
  TempFolder folder;
  fs::path built = findProgram("lowerscope");
  fs::create_directory(folder.path() / "bin");
  fs::copy_file(built, folder.path() / "bin/lowerscope");
  fs::create_directory_symlink(built.parent_path().parent_path() / "share", folder.path() / "share");
  return Json::parse(runToEnd({.program = findProgram("env"),
                               .arguments = Words{"PATH=/nowhere", folder.path() / "bin/lowerscope"} +
                                            arguments + Words{"--json"}},
                              {})
                         .output);
}

std::string save(const Words &source) {
  std::string path = fileWith("", "run.lscope");
  program(Words{"run", "--save", path} + source);
  return path;
}

TEST(SavedTrace, GivesTheSameAnswersWithNoCompiler) {
  for (const char *name :
       {"select-scalar-indexing-map", "resnet50-dynamic-batch-tosa", "conv-one-element-stride"}) {
    std::string saved = save(sourceOf(name));
    for (const Words &command : {Words{"diff", "--step", "last", "--from", "0"}, Words{"show"}})
      EXPECT_TRUE(withoutCompilers(command + Words{saved}) == programJson(command + sourceOf(name), 0))
          << name << ' ' << command[0];
  }
}

TEST(SavedTrace, OfGpt2IsUnderFiveMegabytes) {
  std::string saved = save({testFile("workloads/gpt2.mlir"), "--preset", "auto"});
  EXPECT_LT(fs::file_size(saved), 5'000'000);
  EXPECT_EQ(withoutCompilers({"show", saved})["steps"].size(), 26);
}

// Released as format 1. It must open in every later release: never make this file again.
TEST(SavedTrace, TheSampleOfFormatOneOpensWhole) {
  std::string sample = testFile("samples/format-1.lscope");
  Json report = withoutCompilers({"show", sample}),
       diff = withoutCompilers({"diff", sample, "--step", "failed"});
  EXPECT_EQ(report["outcome"], "verifier");
  EXPECT_EQ(report["steps"].size(), 4);
  EXPECT_EQ(report["not_run"][0]["pass"], "linalg-bufferize");
  EXPECT_EQ(report["findings"][0]["kind"], "indexing-map");
  EXPECT_EQ(
      report["findings"][0]["origin"],
      Json::parse(
          R"({"name": "tosa.select", "file": "input.mlir", "line": 3, "column": 8, "stack": [], "evidence": "exact", "by": "replay"})"));
  EXPECT_EQ(diff["ops"][1]["before"][0]["name"], "tosa.select");
  EXPECT_EQ(diff["ops"][1]["evidence"], "exact");
}

TEST(SavedTrace, ThatIsDamagedOrNewerGetsAClearMessage) {
  std::string bytes = readFile(testFile("samples/format-1.lscope"));
  auto complaint = [](const std::string &content) {
    return programJson({"show", fileWith(content, "bad.lscope")}, 2)["error"]["message"];
  };
  std::string newer = bytes, flipped = bytes;
  newer[63] = 2;                                      // The last byte of SQLite's user version.
  flipped[bytes.rfind("\x28\xB5\x2F\xFD") + 20] ^= 1; // Within a zstd frame.
  EXPECT_THAT(complaint(newer), HasSubstr("saved by a newer Lowerscope"));
  EXPECT_THAT(complaint(flipped), HasSubstr("is damaged"));
  EXPECT_THAT(complaint(bytes.substr(0, bytes.size() / 2)), HasSubstr("is damaged"));
  EXPECT_THAT(complaint("words"), HasSubstr("not a Lowerscope trace"));
}

TEST(SavedTrace, RunsItsCommandOnlyWhenTrusted) {
  std::string tool = fileWith("#!/bin/sh\ntouch \"$0.ran\"\nexec mlir-opt-15 \"$@\"\n", "opt"),
              output = fileWith("", "bug.mlir");
  fs::permissions(tool, fs::perms::owner_all);
  Words source = sourceOf("select-scalar-indexing-map");
  source[2] = tool;
  std::string saved = save(source);
  ASSERT_TRUE(fs::remove(tool + ".ran"));
  Words exporting{"export", saved, "--format", "reproducer", "-o", output};
  programJson({"run", saved}, 1);
  EXPECT_THAT(programJson(exporting, 2)["error"]["message"], HasSubstr("--trust"));
  EXPECT_EQ(programJson(exporting + Words{"--tool", "mlir-opt-15"}, 0)["verified"], true);
  EXPECT_EQ(programJson({"run", saved, "--tool", "mlir-opt-16"}, 0)["outcome"], "ok");
  EXPECT_FALSE(fs::exists(tool + ".ran"));
  EXPECT_EQ(programJson(exporting + Words{"--trust"}, 0)["verified"], true);
  EXPECT_TRUE(fs::exists(tool + ".ran"));
}

TEST(SavedTrace, AKillInTheMiddleOfASaveLeavesTheOldFileWhole) {
  std::string saved = fileWith("the old trace", "run.lscope");
  // Under this limit on file sizes, the kernel kills the program when it has written half of the trace.
  ProcessResult result = runToEnd({.program = findProgram("prlimit"),
                                   .arguments = {"--fsize=6000", findProgram("lowerscope"), "run",
                                                 testFile("samples/format-1.lscope"), "--save", saved}},
                                  {});
  EXPECT_EQ(result.status.text(), "SIGXFSZ");
  EXPECT_EQ(readFile(saved), "the old trace");
}

TEST(SavedTrace, AFullDiskOrAMissingFolderIsAClearError) {
  std::string sample = testFile("samples/format-1.lscope");
  EXPECT_THAT(programJson({"run", sample, "--save", "/dev/full"}, 2)["error"]["message"],
              HasSubstr("No space left on device"));
  EXPECT_THAT(programJson({"run", sample, "--save", "/no/folder/a.lscope"}, 2)["error"]["message"],
              HasSubstr("Choose a folder that exists"));
}

} // namespace
} // namespace lowerscope
