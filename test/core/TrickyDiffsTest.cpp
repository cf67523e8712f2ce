// A catalogue of changes that a line diff gets wrong. Each is compared with no tool at all.

#include "test/support/Support.h"

namespace lowerscope {
namespace {

std::string function(std::string_view body, std::string_view name = "f") {
  return concat("func.func @", name, "(%a: f32, %b: f32) -> f32 {\n", body, "\n}\n");
}

std::vector<std::string> sourcesOf(const StepDiff &diff, std::string_view name, int nth = 0) {
  std::vector<std::string> found;
  for (const Link &link : diff.lineage->sourcesOf(opNamed(*diff.after, name, nth))) {
    EXPECT_EQ(link.evidence, Evidence::Inferred);
    found.push_back(concat(diff.before->ops[link.before].name, ':', diff.before->ops[link.before].line));
  }
  return found;
}

TEST(TrickyDiffs, RenumberedValuesAreNoChange) {
  StepDiffPtr diff =
      diffTexts(function("%0 = arith.addf %a, %b : f32\n%1 = arith.mulf %0, %a : f32\nreturn %1 : f32"),
                function("%1 = arith.addf %a, %b : f32\n%0 = arith.mulf %1, %a : f32\nreturn %0 : f32"));
  EXPECT_THAT(describeChanges(*diff), IsEmpty());
}

TEST(TrickyDiffs, ReorderedOpsAreMovedAndKeepTheirIdentity) {
  StepDiffPtr diff = diffTexts(
      function(
          "%0 = math.exp %a : f32\n%1 = math.exp %b : f32\n%2 = arith.subf %0, %1 : f32\nreturn %2 : f32"),
      function(
          "%0 = math.exp %b : f32\n%1 = math.exp %a : f32\n%2 = arith.subf %1, %0 : f32\nreturn %2 : f32"));
  EXPECT_THAT(describeChanges(*diff), ElementsAre("moved: math.exp -> math.exp"));
  EXPECT_THAT(sourcesOf(*diff, "math.exp"), ElementsAre("math.exp:3"));
}

TEST(TrickyDiffs, IdenticalTwinsAreToldApartByTheirUsers) {
  StepDiffPtr diff = diffTexts(function("%0 = math.exp %a : f32\n%1 = math.exp %a : f32\n%2 = math.sin %0 : "
                                        "f32\n%3 = math.cos %1 : f32\nreturn %3 : f32"),
                               function("%0 = math.exp %a : f32\n%1 = math.cos %0 : f32\nreturn %1 : f32"));
  EXPECT_THAT(sourcesOf(*diff, "math.exp"), ElementsAre("math.exp:3"));
}

TEST(TrickyDiffs, MergedTwinsBothLeadToTheSurvivor) {
  StepDiffPtr diff = diffTexts(
      function(
          "%0 = math.exp %a : f32\n%1 = math.exp %a : f32\n%2 = arith.addf %0, %1 : f32\nreturn %2 : f32"),
      function("%0 = math.exp %a : f32\n%1 = arith.addf %0, %0 : f32\nreturn %1 : f32"));
  EXPECT_THAT(sourcesOf(*diff, "math.exp"), testing::UnorderedElementsAre("math.exp:2", "math.exp:3"));
  EXPECT_THAT(describeChanges(*diff), ElementsAre("removed: math.exp ->"));
}

TEST(TrickyDiffs, ARenamedFunctionKeepsItsBody) {
  std::string exp = "%0 = math.exp %a : f32\nreturn %0 : f32",
              sin = "%0 = math.sin %a : f32\nreturn %0 : f32";
  StepDiffPtr diff =
      diffTexts(function(exp, "old") + function(sin, "other"), function(sin, "other") + function(exp, "new"));
  EXPECT_THAT(sourcesOf(*diff, "math.exp"), ElementsAre("math.exp:2"));
  EXPECT_THAT(describeChanges(*diff), Contains("changed: func.func -> func.func"));
  EXPECT_EQ(diff->added + diff->removed, 0);
}

TEST(TrickyDiffs, AnInlinedOpComesFromItsOriginalAndFromTheCall) {
  StepDiffPtr diff = diffTexts(
      function("%0 = math.exp %a : f32\n%1 = arith.mulf %0, %b : f32\nreturn %1 : f32", "helper") +
          function(
              "%0 = func.call @helper(%a, %b) : (f32, f32) -> f32\n%1 = math.sin %0 : f32\nreturn %1 : f32"),
      function(
          "%0 = math.exp %a : f32\n%1 = arith.mulf %0, %b : f32\n%2 = math.sin %1 : f32\nreturn %2 : f32"));
  EXPECT_THAT(sourcesOf(*diff, "math.exp"), testing::UnorderedElementsAre("math.exp:2", "func.call:7"));
  EXPECT_THAT(sourcesOf(*diff, "math.sin"), ElementsAre("math.sin:8"));
}

TEST(TrickyDiffs, TwoFusedOpsBothLeadToTheNewOne) {
  StepDiffPtr diff =
      diffTexts(function("%0 = arith.mulf %a, %b : f32\n%1 = arith.addf %0, %b : f32\nreturn %1 : f32"),
                function("%0 = math.fma %a, %b, %b : f32\nreturn %0 : f32"));
  EXPECT_THAT(sourcesOf(*diff, "math.fma"), testing::UnorderedElementsAre("arith.mulf:2", "arith.addf:3"));
}

TEST(TrickyDiffs, ALoopNestComesFromItsOneOp) {
  std::string head = "func.func @f(%v: f32, %m: memref<4x4xf32>, %n: memref<4x4xf32>) {\n",
              copy = "memref.copy %m, %n : memref<4x4xf32> to memref<4x4xf32>\nreturn\n}\n";
  StepDiffPtr diff = diffTexts(head + "linalg.fill ins(%v : f32) outs(%m : memref<4x4xf32>)\n" + copy,
                               head +
                                   "affine.for %i = 0 to 4 {\n  affine.for %j = 0 to 4 {\n    affine.store "
                                   "%v, %m[%i, %j] : memref<4x4xf32>\n  }\n}\n" +
                                   copy);
  EXPECT_THAT(describeChanges(*diff),
              ElementsAre("rewritten: linalg.fill -> affine.for affine.for affine.store"));
}

} // namespace
} // namespace lowerscope
