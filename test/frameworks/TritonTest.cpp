#include "test/support/Programs.h"

namespace lowerscope {
namespace {

class Triton : public AmongPrograms {
protected:
  Triton() : AmongPrograms("frameworks"), cache("TRITON_CACHE_DIR", folder.path() / "cache") {}

  void expectTheCrash(const Json &report) const {
    const Json &finding = report["findings"][0];
    EXPECT_EQ(report["outcome"], "crash");
    EXPECT_EQ(finding["pass"], "convert-triton-gpu-to-llvm");
    EXPECT_THAT(finding["message"].get<std::string>(),
                HasSubstr("Unsupported conversion from f8E5M2 to f64"));
    EXPECT_EQ(modelLineOf(finding["origin"]), lineWith("kernels.py", "tl.float64"));
  }

  ScopedVariable cache;
};

TEST_F(Triton, ACrashIsBlamedOnThePassThatWasRunning) {
  Json report = jsonOf("run", "python kernels.py square widen", 1);
  EXPECT_THAT(each(report["runs"], "outcome"), ElementsAre("ok", "crash"));
  expectTheCrash(report);
  EXPECT_THAT(sh("lowerscope reduce -o small.mlir -- python kernels.py widen", 2), HasSubstr("triton-opt"));
}

TEST_F(Triton, ACachedKernelIsFollowedFromItsLineToLlvmAndBack) {
  sh("python kernels.py square");
  Json report = jsonOf("run --save run.lscope", "python kernels.py square");
  EXPECT_THAT(report["findings"], IsEmpty());
  EXPECT_THAT(report["program"]["output"].get<std::string>(), Not(HasSubstr("IR Dump")));
  std::string line = lineWith("kernels.py", "tl.dot");
  Json last = json("history run.lscope --source-line " + line)["steps"].back();
  EXPECT_EQ(last["step"], report["steps"].back()["step"]);
  EXPECT_THAT(each(last["ops"], "name"), Contains("llvm.inline_asm"));
  EXPECT_EQ(modelLineOf(json(concat("history run.lscope --step last --op ",
                                    last["principal"]["id"].get<int>()))["origins"][0]),
            line);
  EXPECT_THAT(sh("lowerscope show run.lscope --step tritongpu-accelerate-matmul | grep tt.dot"),
              HasSubstr("tensor<32x32xf32, #mma>"));
}

TEST_F(Triton, ItsOwnLogsAndReproducersOpen) {
  sh("TRITON_REPRODUCER_PATH=saved MLIR_ENABLE_DUMP=1 python kernels.py square widen 2>both.log; true");
  Json report = json("show both.log");
  EXPECT_EQ(report["run"], 2);
  expectTheCrash(report);
  EXPECT_THAT(json("show both.log --run 1")["findings"], IsEmpty());
  EXPECT_THAT(sh("lowerscope show saved.make_llir.repro.mlir --step 0"), HasSubstr("tt.fp_to_fp"));
}

} // namespace
} // namespace lowerscope
