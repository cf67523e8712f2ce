#include "core/diff/TypeDiff.h"
#include "core/ir/AffineMap.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

TEST(Type, IsUnderstoodByDimension) {
  EXPECT_EQ(shortType("tensor<1x?x7xcomplex<f32>>"), "1×?×7 complex<f32>");
  EXPECT_EQ(shortType("tensor<0xindex>"), "0 index");
  EXPECT_EQ(shortType("tensor<f32>"), "rank 0 f32");
  EXPECT_EQ(shortType("tensor<*xf32>"), "unranked f32");
  EXPECT_EQ(shortType("vector<2x[4]xi8>"), "vector 2×[4] i8");
  EXPECT_EQ(shortType("memref<2xvector<4xf32>>"), "memref 2 vector<4xf32>");
  EXPECT_EQ(shortType("!torch.vtensor<[1,?],si64>"), "1×? si64");
  EXPECT_EQ(shortType("!torch.tensor"), "unranked unk");
  EXPECT_EQ(shortType("!llvm.ptr"), "!llvm.ptr");
}

TEST(Type, TellsLayoutFromMemorySpace) {
  Type both = parseType("memref<4x4xf32, strided<[?, 1], offset: ?>, 3>");
  EXPECT_EQ(both.layout, "strided<[?, 1], offset: ?>");
  EXPECT_EQ(both.memorySpace, "3");
  Type space = parseType("memref<4xf32, #gpu.address_space<workgroup>>");
  EXPECT_EQ(space.layout, "");
  EXPECT_EQ(space.memorySpace, "#gpu.address_space<workgroup>");
}

TEST(TypeDiff, GivesEachVerdict) {
  auto verdict = [](const char *before, const char *after) {
    return verdictName(diffTypes(before, after).verdict);
  };
  EXPECT_EQ(verdict("tensor<2x3xf32>", "tensor<*xf32>"), "lost");
  EXPECT_EQ(verdict("tensor<?x3xf32>", "tensor<2x?xf32>"), "lost");
  EXPECT_EQ(verdict("tensor<?xf32>", "memref<4xf32>"), "refined");
  EXPECT_EQ(verdict("!torch.vtensor<[4],unk>", "!torch.vtensor<[4],f32>"), "refined");
  EXPECT_EQ(verdict("!torch.vtensor<[1,?],si64>", "tensor<1x?xi64>"), "converted");
  EXPECT_EQ(verdict("index", "i64"), "converted");
  EXPECT_EQ(verdict("tensor<2x?xf32>", "tensor<3x4xf32>"), "conflict");
  EXPECT_EQ(verdict("tensor<4xf32>", "tensor<4x1xf32>"), "conflict");
  EXPECT_EQ(verdict("vector<4xf32>", "vector<[4]xf32>"), "conflict");
  EXPECT_EQ(verdict("!torch.vtensor<[1, 2], f32>", "!torch.vtensor<[1,2],f32>"), "same");
}

TEST(TypeDiff, NamesEachChangedDimension) {
  EXPECT_THAT(diffTypes("tensor<5x6x7xf32>", "tensor<?x6x?xf32>").changedDims, ElementsAre(0, 2));
  EXPECT_EQ(describeTypeChange("tensor<5x6xf32>", "memref<?x6xf32, 1>"),
            "dimension 0: 5 → ?; tensor → memref; memory space: none → 1");
}

TEST(AffineMap, EvaluatesAsMlirDoes) {
  AffineMap map = parseAffineMap("affine_map<(i, j)[s] -> (i * 2 + j - 1, -i floordiv 2, -i mod 4, (i + j) "
                                 "ceildiv 3, s, i floordiv 0)>")
                      .value_or(AffineMap());
  std::vector<std::optional<int64_t>> values;
  values.reserve(map.results.size());
  for (int result = 0; result < map.results.size(); ++result)
    values.push_back(map.evaluate(result, std::vector<int64_t>{3, 4}));
  EXPECT_THAT(values, ElementsAre(9, -2, 1, 3, std::nullopt, std::nullopt));
}

} // namespace
} // namespace lowerscope
