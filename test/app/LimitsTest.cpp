#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

class Limits : public Terminal {
protected:
  Limits() : Terminal("files") {}
};

TEST_F(Limits, ATimeoutCoversTheTimeInWhichNoPassRuns) {
  writeScript("early-opt", "[[ $* == *pass-pipeline* ]] && exec sleep 300\nexec mlir-opt-22 \"$@\"");
  writeScript("reading-opt", "[[ $1 == *.mlir ]] && exec sleep 300\nexec mlir-opt-22 \"$@\"");
  writeScript("late-opt", "mlir-opt-22 \"$@\"\n[[ $* != *pass-pipeline* ]] || exec sleep 300");
  for (const char *tool : {"early", "reading", "late"})
    EXPECT_EQ(
        json(concat("run a.mlir --pipeline cse --pass-timeout 2 --tool ./", tool, "-opt"), 1)["outcome"],
        "hang")
        << tool;
  writeScript("mute-opt", "exec sleep 300");
  EXPECT_THAT(sh("lowerscope run a.mlir --pipeline cse --pass-timeout 1 --tool ./mute-opt", 2),
              HasSubstr("did not answer --help"));
}

TEST_F(Limits, AResultThatIsNotVerifiedExitsWithOne) {
  writeScript("flaky-opt",
              "[[ $* == *print-ir* ]] || set -- \"${@/canonicalize/cse}\"\nexec mlir-opt-22 \"$@\"");
  for (const char *command : {"reduce", "export --format lit", "export --format issue"})
    EXPECT_EQ(
        json(concat(command, " slice.mlir --tool ./flaky-opt --pipeline canonicalize -o out"), 1)["verified"],
        false)
        << command;
}

TEST_F(Limits, AFullDiskIsNamed) {
  if (!contains(sh("mkdir small; unshare -rm mount -t tmpfs none small && echo mounted; true"), "mounted"))
    GTEST_SKIP() << "This system lets no user mount a small disk.";
  std::string ir = "func.func @f(%a: i32, %m: memref<?xi32>) {\n";
  for (int i = 0; i < 1500; ++i)
    ir += concat("  %c", i, " = arith.constant ", i, " : index\n  memref.store %a, %m[%c", i,
                 "] : memref<?xi32>\n");
  write("mid.mlir", ir + "  return\n}\n");
  for (int size : {4, 100, 300, 380, 460, 540})
    EXPECT_THAT(sh(concat("unshare -rm sh -c 'mount -t tmpfs -o size=", size,
                          "k none small; TMPDIR=$PWD/small lowerscope run mid.mlir --pipeline "
                          "convert-arith-to-llvm,convert-to-llvm'"),
                   2),
                HasSubstr("no space left in TMPDIR"))
        << size;
}

} // namespace
} // namespace lowerscope
