#include "test/support/Programs.h"

namespace lowerscope {
namespace {

class OtherCompilers : public AmongPrograms {
protected:
  void importOnnx(const std::string &ops) const {
    sh(concat("python write_onnx.py ", ops,
              " && python -m torch_mlir.tools.import_onnx gate.onnx -o gate.mlir"));
  }

  std::string heir = "heir-opt secret.mlir --annotate-module='backend=openfhe scheme=bgv' "
                     "--mlir-to-bgv=min-slot-count=8 --scheme-to-openfhe";
};

TEST_F(OtherCompilers, OnnxOpsGoByTheirOwnNames) {
  importOnnx("Relu Tanh");
  Json report = json("run gate.mlir --preset auto --save run.lscope");
  EXPECT_EQ(report["steps"][1]["pass"], "convert-torch-onnx-to-torch");
  EXPECT_THAT(each(json("history run.lscope --step last --op math.tanh")["origins"], "name"),
              ElementsAre("onnx.Tanh"));
  EXPECT_EQ(
      passesIn(jsonOf("run --preset auto", "python -m torch_mlir.tools.import_onnx gate.onnx -o /dev/null")),
      passesIn(report));
}

TEST_F(OtherCompilers, AnOnnxOpWithNoConversionIsBlamedOnThePassForOnnx) {
  importOnnx("Relu Tanh");
  write("gate.mlir", replaceAll(content("gate.mlir"), "onnx.Tanh", "onnx.Unheard"));
  Json finding = json("run gate.mlir --preset auto", 1)["findings"][0];
  EXPECT_EQ(finding["op"]["name"], "onnx.Unheard");
  EXPECT_EQ(finding["cause"]["pass"], "convert-torch-onnx-to-torch");
  EXPECT_THAT(finding["explanation"].get<std::string>(), HasSubstr("has no pattern for onnx.Unheard"));
}

TEST_F(OtherCompilers, AutoLowersStablehloAndFir) {
  write("hlo.mlir", "func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {\n"
                    "  %0 = stablehlo.tanh %x : tensor<2xf32>\n  return %0 : tensor<2xf32>\n}\n");
  EXPECT_THAT(sh("lowerscope show hlo.mlir --preset auto --step last"), HasSubstr("math.tanh"));
  sh(concat("flang-22 -fc1 -emit-hlfir ", testFile("inputs/spread.f90"), " -o high.mlir"));
  sh("lowerscope show high.mlir --preset auto --step last >low.mlir");
  EXPECT_THAT(content("low.mlir"), Not(HasSubstr("hlfir.")));
  EXPECT_THAT(sh("lowerscope show low.mlir --preset auto --step last"), HasSubstr("llvm.fmul"));
}

TEST_F(OtherCompilers, AutoFindsAnyOptToolOrSaysWhichIsNeeded) {
  Json report = json("run toggle.mlir --preset auto", 1);
  EXPECT_EQ(report["outcome"], "incomplete");
  EXPECT_EQ(report["findings"][0]["kind"], "needs-tool");
  EXPECT_THAT(report["findings"][0].dump(), HasSubstr("circt-opt"));
  EXPECT_THAT(sh("lowerscope show toggle.mlir --preset auto --step 0"), HasSubstr("seq.compreg"));

  // No file says that any tool has this dialect of HEIR's.
  write("field.mlir", "func.func @f(%x: !mod_arith.int<7 : i32>) -> !mod_arith.int<7 : i32> {\n"
                      "  %0 = mod_arith.add %x, %x : !mod_arith.int<7 : i32>\n"
                      "  return %0 : !mod_arith.int<7 : i32>\n}\n");
  EXPECT_EQ(json("run field.mlir --preset auto")["outcome"], "ok");
}

TEST_F(OtherCompilers, HeirKeepsItsAliasesAndIsFollowedToTheEnd) {
  sh(concat("lowerscope run --save run.lscope -- ", heir));
  std::string history = sh("lowerscope history run.lscope --source-line 2");
  EXPECT_THAT(history, testing::AllOf(HasSubstr("bgv.mul"), HasSubstr("openfhe.mul_no_relin"),
                                      Not(HasSubstr("conflict")), Not(HasSubstr("removed"))));

  sh("lowerscope show run.lscope --step secret-to-bgv >step.mlir");
  std::string line = sh("grep 'bgv.mul ' step.mlir");
  EXPECT_THAT(line, HasSubstr("!ct_"));
  EXPECT_LT(line.size(), 200);
  EXPECT_THAT(sh("heir-opt step.mlir"), HasSubstr(line.substr(line.find(" : "))));

  sh("lowerscope export run.lscope --format svg --step last -o last.svg");
  EXPECT_THAT(content("last.svg"), HasSubstr("openfhe.mul_no_relin"));
}

TEST_F(OtherCompilers, HeirFailuresReduce) {
  write("secret.mlir", replaceAll(content("secret.mlir"), "arith.addi", "arith.divsi"));
  Json reduced = jsonOf("reduce -o small.mlir", heir);
  EXPECT_EQ(reduced["verified"], true);
  EXPECT_THAT(content("small.mlir"), testing::AllOf(HasSubstr("arith.divsi"), Not(HasSubstr("arith.muli"))));
}

TEST_F(OtherCompilers, ARenumberedAliasIsNoChangeAndAChangedOneIsToldByField) {
  auto kernel = [](std::string_view aliases, std::string_view name) {
    return concat(aliases,
                  "tt.func @f() {\n  %0 = tt.make_range {end = 8 : i32, start = 0 : i32} : tensor<8xi32, ",
                  name, ">\n  tt.return\n}\n");
  };
  write("a.mlir", kernel("#blocked = #ttg.blocked<{sizePerThread = [1], order = [0]}>\n", "#blocked"));
  write("b.mlir", kernel("#blocked3 = #ttg.blocked<{sizePerThread = [1], order = [0]}>\n", "#blocked3"));
  write("c.mlir", kernel("#blocked = #ttg.blocked<{sizePerThread = [4], order = [0]}>\n", "#blocked"));
  EXPECT_THAT(json("diff a.mlir b.mlir")["ops"], IsEmpty());
  EXPECT_THAT(sh("lowerscope diff a.mlir c.mlir"), HasSubstr("sizePerThread [1] → [4])"));
}

} // namespace
} // namespace lowerscope
