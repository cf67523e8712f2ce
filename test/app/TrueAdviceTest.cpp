#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

class TrueAdvice : public Terminal {
protected:
  TrueAdvice() : Terminal("advice") {}

  void writeFunction(const std::string &arguments, const std::string &body) const {
    write("in.mlir", concat("func.func @f(", arguments, ") {\n  ", body, "\n  return\n}\n"));
  }
  /// Makes the edit that the finding shows, and asks the verifier.
  void expectCorrectionVerifies(const std::string &file) const {
    std::string said = sh("lowerscope run " + file, 1), ir = content(file);
    auto lineAfter = [&](std::string_view mark) {
      size_t at = said.find(mark) + mark.size();
      return said.substr(at, said.find('\n', at) - at);
    };
    ASSERT_THAT(said, HasSubstr("\n    + ")) << ir;
    write("corrected.mlir", replaceAll(ir, lineAfter("\n    - "), lineAfter("\n    + ")));
    sh("cat corrected.mlir; mlir-opt-22 corrected.mlir");
  }
};

TEST_F(TrueAdvice, ASuggestedTypeOrOpVerifies) {
  for (const char *file : {"subview.mlir", "collapse.mlir", "tf32.mlir"})
    expectCorrectionVerifies(file);
  for (auto [arguments, op] : std::vector<std::pair<const char *, const char *>>{
           {"%a: memref<8x8x8xf32, 3>, %i: index",
            "memref.subview %a[%i, 1, 2] [1, 4, 2] [1, 2, 1] : memref<8x8x8xf32, 3> to memref<4x3xf32, 3>"},
           {"%a: memref<?x8xi8, strided<[?, 2], offset: 4>>, %n: index",
            "memref.subview %a[0, 1] [%n, 3] [1, 1] : memref<?x8xi8, strided<[?, 2], offset: 4>> to "
            "memref<5x3xi8>"},
           {"%a: tensor<8x8xf32, \"enc\">", "tensor.extract_slice %a[0, 0] [4, 4] [1, 1] : tensor<8x8xf32, "
                                            "\"enc\"> to tensor<4x5xf32, \"enc\">"},
           {"%a: memref<2x3x1xf32, strided<[12, 4, 1], offset: ?>>",
            "memref.collapse_shape %a [[0, 1, 2]] : memref<2x3x1xf32, strided<[12, 4, 1], offset: ?>> into "
            "memref<7xf32>"},
           {"%a: memref<2x3xf32, #gpu.address_space<workgroup>>",
            "memref.collapse_shape %a [[0, 1]] : memref<2x3xf32, #gpu.address_space<workgroup>> into "
            "memref<5xf32, #gpu.address_space<workgroup>>"}}) {
    writeFunction(arguments, concat("%0 = ", op));
    expectCorrectionVerifies("in.mlir");
  }
}

TEST_F(TrueAdvice, KnowsThatArithTakesNoSigns) {
  EXPECT_THAT(sh("lowerscope run unsigned.mlir", 1),
              HasSubstr("a cast to the signless i8 and then arith.uitofp"));
  writeFunction("%a: tensor<4xf32>", "%0 = tensor.cast %a : tensor<4xf32> to tensor<4xui16>");
  EXPECT_THAT(sh("lowerscope run in.mlir", 1), HasSubstr("arith.fptoui and then a cast from i16 to ui16"));
  write("in.mlir",
        "func.func @f(%a: memref<4xf32, 1>) -> memref<4xf32> {\n  return %a : memref<4xf32, 1>\n}\n");
  EXPECT_THAT(sh("lowerscope run in.mlir", 1), HasSubstr("memref.memory_space_cast"));
  write("in.mlir", replaceAll(content("in.mlir"), "f32, 1", "f64"));
  EXPECT_THAT(sh("lowerscope run in.mlir", 1), HasSubstr("arith.truncf, element by element"));
  writeFunction("%a: i32", "%0 = arith.extui %a : i32 to f32");
  EXPECT_THAT(sh("lowerscope run in.mlir", 1), HasSubstr("+ arith.uitofp"));
}

TEST_F(TrueAdvice, AGuessedTypeIsSettledByItsUsersOrMarked) {
  Json known = json("history load.log --op 'fir.load#1'")["type_history"][0];
  EXPECT_EQ(known["type"], "i32");
  EXPECT_EQ(known["guessed"], false);
  write("open.log", replaceAll(content("load.log"), "arith.addi", "fir.combine"));
  EXPECT_EQ(json("history open.log --op 'fir.load#1'")["type_history"][0]["guessed"], true);
  EXPECT_THAT(sh("lowerscope history open.log --op 'fir.load#1'"), HasSubstr("!fir.ref<i32> (guessed)"));
  writeFunction("%s: !llvm.struct<(i8, f32)>", "%0 = llvm.extractvalue %s[1] : !llvm.struct<(i8, f32)>");
  EXPECT_THAT(sh("lowerscope history in.mlir --pipeline symbol-dce --op llvm.extractvalue"),
              testing::AllOf(HasSubstr("f32"), Not(HasSubstr("guessed"))));
}

TEST_F(TrueAdvice, AnOpWithAnEffectIsLive) {
  EXPECT_EQ(json("run unused.mlir --pipeline symbol-dce")["findings"][0]["kind"], "index-out-of-bounds");
  writeFunction("%m: memref<4xf32>",
                "%c = arith.constant 4 : index\n  %0 = memref.generic_atomic_rmw %m[%c] : memref<4xf32> {\n  "
                "^bb0(%x: f32):\n    memref.atomic_yield %x : f32\n  }");
  EXPECT_EQ(json("run in.mlir --pipeline symbol-dce")["findings"][0]["kind"], "index-out-of-bounds");
  writeFunction("%m: memref<4xf32>",
                "%c = arith.constant 4 : index\n  %0 = memref.load %m[%c] : memref<4xf32>");
  EXPECT_THAT(json("run in.mlir --pipeline symbol-dce")["findings"], IsEmpty());
}

TEST_F(TrueAdvice, TheLastDimensionsOfATransferMayBeItsElements) {
  EXPECT_THAT(json("run vecmem.mlir --pipeline cse")["findings"], IsEmpty());
  write("in.mlir", replaceAll(content("vecmem.mlir"), "vector<2x4xf32>", "vector<3x4xf32>"));
  EXPECT_THAT(sh("lowerscope run in.mlir --pipeline cse"), HasSubstr("uses index 2 in dimension 1"));
}

TEST_F(TrueAdvice, WhatStandsAroundAModuleInLlvmIsNoLeftover) {
  std::string outer = "func.func @host() -> f32 {\n  %0 = arith.constant 1.0 : f32\n  return %0 : "
                      "f32\n}\nmodule @device {\n",
              pipeline = " --pipeline 'cse,builtin.module(convert-func-to-llvm,reconcile-unrealized-casts)'";
  write("in.mlir", concat(outer, "func.func @k() {\n  return\n}\n}\n"));
  EXPECT_THAT(json("run in.mlir" + pipeline)["findings"], IsEmpty());
  write("in.mlir", concat(outer, content("a.mlir"), "}\n"));
  EXPECT_THAT(sh("lowerscope run in.mlir" + pipeline), HasSubstr("1 arith.addi op"));
}

TEST_F(TrueAdvice, AContainerOfConvertedOpsIsNoLeftover) {
  EXPECT_THAT(json("run vm.mlir --tool iree-opt --pipeline "
                   "'vm.module(iree-vm-ordinal-allocation),vm.module(iree-convert-vm-to-emitc)'")["findings"],
              IsEmpty());
}

} // namespace
} // namespace lowerscope
