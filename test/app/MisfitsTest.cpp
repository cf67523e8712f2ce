#include "test/support/Terminal.h"

namespace lowerscope {
namespace {

struct Misfit {
  const char *kind, *arguments, *wrong, *words;
  std::pair<const char *, const char *>
      mending; ///< What to replace, in the arguments and the op, for valid IR.
};

class Misfits : public Terminal, public testing::WithParamInterface<Misfit> {};

TEST_P(Misfits, AreExplainedAndTheAdviceHolds) {
  const Misfit &misfit = GetParam();
  std::string text = concat("func.func @f(", misfit.arguments, ") {\n", misfit.wrong, "\nreturn\n}\n");
  write("f.mlir", text);
  Json finding = json("run f.mlir --pipeline cse", 1)["findings"][0];
  EXPECT_EQ(finding["kind"], misfit.kind);
  EXPECT_THAT(finding["explanation"].get<std::string>(), HasSubstr(misfit.words));
  write("f.mlir", replaceAll(text, misfit.mending.first, misfit.mending.second));
  EXPECT_THAT(json("run f.mlir --pipeline cse")["findings"], IsEmpty());
}

const std::vector<Misfit> &misfits() {
  static const std::vector<Misfit> all{
      {"packing",
       "%a: tensor<30xf32>, %d: tensor<4x8xf32>, %p: f32",
       "%0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [8] into %d : tensor<30xf32> -> "
       "tensor<4x8xf32>",
       "Give a padding_value",
       {"%a inner", "%a padding_value(%p : f32) inner"}},
      {"packing",
       "%a: tensor<32x8xf32>, %d: tensor<4x2x8x4xf32>",
       "%0 = linalg.unpack %d outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [8, 4] into %a "
       ": tensor<4x2x8x4xf32> -> tensor<32x8xf32>",
       "tensor<2x4x8x4xf32>",
       {"4x2x8x4", "2x4x8x4"}},
      {"transpose",
       "%a: vector<2x3xf32>",
       "%0 = vector.transpose %a, [1, 0] : vector<2x3xf32> to vector<3x3xf32>",
       "vector<3x2xf32>",
       {"3x3", "3x2"}},
      {"transfer",
       "%a: memref<8x8xf32>, %i: index, %p: f32",
       "%0 = vector.transfer_read %a[%i, %i], %p {in_bounds = [true, true]} : memref<8x8xf32>, vector<4xf32>",
       "in_bounds has 2 entries",
       {"true, true", "true"}},
      {"mask",
       "%a: memref<8x8xf32>, %i: index, %p: f32, %m: vector<4x2xi1>",
       "%0 = vector.mask %m { vector.transfer_read %a[%i, %i], %p {permutation_map = affine_map<(i, j) -> "
       "(j, i)>} : memref<8x8xf32>, vector<4x2xf32> } : vector<4x2xi1> -> vector<4x2xf32>",
       "needs a vector<2x4xi1>",
       {"4x2xi1", "2x4xi1"}},
      {"mask",
       "",
       "%0 = vector.constant_mask [9] : vector<8xi1>",
       "The bound of dimension 0 is 9",
       {"[9]", "[8]"}},
      {"indexing-map",
       "%a: tensor<1x8x3xf32>, %k: tensor<3x3x5xf32>, %o: tensor<1x4x5xf32>",
       "%0 = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>} ins(%a, %k : tensor<1x8x3xf32>, "
       "tensor<3x3x5xf32>) outs(%o : tensor<1x4x5xf32>) -> tensor<1x4x5xf32>",
       "or the padded input's 9",
       {"1x8x3", "1x9x3"}},
      {"window",
       "%a: tensor<1x9x9x3xf32>",
       "%0 = tosa.max_pool2d %a {kernel = array<i64: 3, 3>, stride = array<i64: 2, 2>, pad = array<i64: 0, "
       "0, 0, 0>} : (tensor<1x9x9x3xf32>) -> tensor<1x5x4x3xf32>",
       "Make the result's size 4",
       {"1x5x4", "1x4x4"}},
      {"affine-operand",
       "%a: memref<8xf32>, %n: index",
       "scf.for %i = %n to %n step %n {\n%v = affine.load %a[%i] : memref<8xf32>\n}",
       "induction variable of the scf.for",
       {"affine.load", "memref.load"}},
      {"affine-operand",
       "%a: memref<8xf32>",
       "affine.for %i = 0 to 8 {\n%v = affine.load %a[symbol(%i)] : memref<8xf32>\n}",
       "pass it as a dimension",
       {"symbol(%i)", "%i"}}};
  return all;
}

INSTANTIATE_TEST_SUITE_P(Ops, Misfits, testing::ValuesIn(misfits()), [](const auto &info) {
  return concat(replaceAll(info.param.kind, "-", "_"), info.index);
});

} // namespace
} // namespace lowerscope
