#include "core/support/Shell.h"
#include "test/support/Programs.h"

namespace lowerscope {
namespace {

class PyTorch : public AmongPrograms {
protected:
  PyTorch() : AmongPrograms("frameworks") {}
};

TEST_F(PyTorch, AnOpThatTheDialectLacksOpensOnItsLineAndReduces) {
  Json finding = jsonOf("run", "python models.py Unsupported", 1)["findings"][0];
  EXPECT_EQ(finding["op"]["name"], "torch.aten.cummin");
  EXPECT_EQ(modelLineOf(finding["origin"]), lineWith("models.py", "No pass lowers this"));
  EXPECT_THAT(finding["explanation"].get<std::string>(), HasSubstr("dialect has no op torch.aten.cummin"));
  EXPECT_EQ(jsonOf("export --reduce --format lit -o test.mlir", "python models.py Unsupported")["verified"],
            true);
  EXPECT_THAT(content("test.mlir"), testing::AllOf(HasSubstr("cummin"), Not(HasSubstr("tanh"))));
}

TEST_F(PyTorch, AWrongLoweringGetsItsPassOpAndLineFromTheScriptAlone) {
  Json finding = jsonOf("execute", "python models.py Wrong", 1)["findings"][0];
  EXPECT_EQ(finding["kind"], "miscompile");
  EXPECT_EQ(finding["cause"]["pass"], "convert-torch-to-linalg");
  EXPECT_EQ(finding["cause"]["op"]["name"], "torch.quantized_decomposed.dequantize_per_channel");
  EXPECT_EQ(modelLineOf(finding["cause"]["origin"]), lineWith("models.py", "lowered wrongly"));
  EXPECT_EQ(finding["inputs"][0], "2x2xui8=3 250 140 7");
  EXPECT_EQ(finding["mismatch"]["first"]["expected"], "51"); // |(250 - 200) * 0.5 * 2| + 1
}

TEST_F(PyTorch, AHealthyModelAgreesWithItsWeights) {
  Json report = jsonOf("execute --trials 20", "python models.py Healthy");
  EXPECT_THAT(report["execution"]["reference"].get<std::string>(), HasSubstr("PyTorch"));
  EXPECT_EQ(report["execution"]["seeded_weights"], false);
  EXPECT_EQ(report["steps"].back()["result"]["verdict"], "agrees");
}

TEST_F(PyTorch, EveryModelOfAScriptIsExecuted) {
  Json report = jsonOf("execute --trials 5", "python models.py Unspecified Healthy Wrong", 1);
  EXPECT_EQ(report["outcome"], "miscompile");
  EXPECT_EQ(report["run"], 3);
}

TEST_F(PyTorch, WhatItLeavesOpenIsNoFault) {
  EXPECT_THAT(jsonOf("execute --trials 20", "python models.py Unspecified")["findings"], IsEmpty());
}

TEST_F(PyTorch, IsTheReferenceForAPlainFileToo) {
  Json report = json("execute " + shellCommand(sourceOf("dequantize-unsigned-zero-point")), 1);
  EXPECT_THAT(report["execution"]["reference"].get<std::string>(), HasSubstr("PyTorch"));
  EXPECT_EQ(report["findings"][0]["cause"]["pass"], "convert-torch-to-linalg");
}

TEST_F(PyTorch, RunsNoOpThatReachesAFile) {
  write("file.mlir", R"(func.func @f() -> !torch.vtensor<[4],f32> {
  %name = torch.constant.str "made"
  %yes = torch.constant.bool true
  %size = torch.constant.int 4
  %no = torch.constant.none
  %0 = torch.operator "torch.aten.from_file"(%name, %yes, %size, %no, %no, %no, %no) : (!torch.str, !torch.bool, !torch.int, !torch.none, !torch.none, !torch.none, !torch.none) -> !torch.vtensor<[4],f32>
  return %0 : !torch.vtensor<[4],f32>
})");
  EXPECT_THAT(sh("lowerscope execute file.mlir --tool torch-mlir-opt --pipeline cse", 2),
              HasSubstr("No step can be run"));
  EXPECT_FALSE(exists("made"));
}

} // namespace
} // namespace lowerscope
