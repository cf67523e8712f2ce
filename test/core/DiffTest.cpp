#include "core/diff/Linking.h"
#include "core/diff/TextRows.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

std::string function(std::string_view body) {
  return concat("func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) {\n", body, "}\n");
}

const std::string plain = function(R"(  %0 = t.exp %a : tensor<4xf32>
  %1 = t.log %b : tensor<4xf32>
  %2 = t.add %0, %1 {k = 1} : tensor<4xf32>
  return %2 : tensor<4xf32>
)");

TEST(Diff, RenumberedValuesAreNotChanges) {
  EXPECT_THAT(diffTexts(plain, replaceAll(replaceAll(plain, "%0", "%77"), "%a", "%input"))->changes,
              IsEmpty());
}

TEST(Diff, TheModuleThatAToolAddsIsNotAChange) {
  EXPECT_THAT(describeChanges(*diffTexts(plain, "module {\n" + plain + "}\n")), IsEmpty());
}

TEST(Diff, AnotherAttributeIsAChange) {
  EXPECT_THAT(describeChanges(*diffTexts(plain, replaceAll(plain, "k = 1", "k = 2"))),
              ElementsAre("changed: t.add -> t.add"));
}

TEST(Diff, SwappedOperandsAreAChange) {
  EXPECT_THAT(describeChanges(*diffTexts(plain, replaceAll(plain, "%0, %1", "%1, %0"))),
              ElementsAre("changed: t.add -> t.add"));
}

TEST(Diff, ReorderedOpsAreMoved) {
  StepDiffPtr diff = diffTexts(plain, function(R"(  %0 = t.log %b : tensor<4xf32>
  %1 = t.exp %a : tensor<4xf32>
  %2 = t.add %1, %0 {k = 1} : tensor<4xf32>
  return %2 : tensor<4xf32>
)"));
  EXPECT_THAT(describeChanges(*diff), ElementsAre("moved: t.log -> t.log"));
}

TEST(Diff, OneOpIsRewrittenToManyAndSaysThatItWasInferred) {
  StepDiffPtr diff =
      diffTexts(plain, replaceAll(plain, "%1 = t.log %b", "%x = u.abs %b : tensor<4xf32>\n  %1 = u.log %x"));
  EXPECT_THAT(describeChanges(*diff), ElementsAre("rewritten: t.log -> u.abs u.log"));
  EXPECT_EQ(diff->changes[0].evidence, Evidence::Inferred);
  EXPECT_EQ(std::pair(diff->added, diff->removed), std::pair(2, 1));
}

TEST(Diff, UnrelatedOpsAreAddedAndRemoved) {
  StepDiffPtr diff = diffTexts(replaceAll(plain, "  return", "  t.old\n  return"),
                               replaceAll(plain, "  %1 =", "  t.new\n  %1 ="));
  EXPECT_THAT(describeChanges(*diff), ElementsAre("removed: t.old ->", "added: -> t.new"));
}

TEST(Diff, AMergedTwinIsRemovedAndLeadsToItsSurvivor) {
  StepDiffPtr diff =
      diffTexts(replaceAll(plain, "t.log %b", "t.exp %a"),
                replaceAll(replaceAll(plain, "  %1 = t.log %b : tensor<4xf32>\n", ""), "%0, %1", "%0, %0"));
  ASSERT_THAT(describeChanges(*diff), ElementsAre("removed: t.exp ->"));
  std::span<const Link> links = diff->lineage->targetsOf(diff->changes[0].before[0]);
  ASSERT_EQ(links.size(), 1);
  EXPECT_EQ(links[0].kind, LinkKind::Merged);
  EXPECT_EQ(links[0].after, opNamed(*diff->after, "t.exp"));
}

TEST(Diff, ListsTheTypesOfResultsAndArguments) {
  StepDiffPtr diff = diffTexts(plain, replaceAll(replaceAll(plain, "%b: tensor<4x", "%b: tensor<?x"),
                                                 "%b : tensor<4x", "%b : tensor<5x"));
  std::vector<std::string> types;
  for (const TypeChange &change : diff->types)
    types.push_back(concat(diff->after->values[change.after].name, ' ', verdictName(change.verdict)));
  EXPECT_THAT(types, ElementsAre("%b lost", "%1 conflict"));
}

TEST(Diff, SwappedBranchTargetsAreAChange) {
  std::string text = "func.func @f(%c: i1) {\n  cf.cond_br %c, ^a, ^b\n^a:\n  t.yes\n^b:\n  t.no\n}";
  EXPECT_THAT(describeChanges(*diffTexts(text, replaceAll(text, "^a, ^b", "^b, ^a"))),
              ElementsAre("changed: cf.cond_br -> cf.cond_br"));
}

TEST(Diff, AnOpInAnotherRegionHasMoved) {
  EXPECT_THAT(describeChanges(*diffTexts("t.if {\n  t.work\n} else {\n}", "t.if {\n} else {\n  t.work\n}")),
              ElementsAre("moved: t.work -> t.work"));
}

TEST(Diff, AnArgumentThatMovesUpIsNotAChangeToItsUsers) {
  EXPECT_THAT(describeChanges(*diffTexts("t.f @f(%dead: f32, %b: f32) {\n  t.use %b\n}",
                                         "t.f @f(%b: f32) {\n  t.use %b\n}")),
              ElementsAre("changed: t.f -> t.f"));
}

TEST(TextRows, PutARewrittenOpBesideWhatDoesItsWork) {
  StepDiffPtr diff = diffTexts(
      plain, replaceAll(plain, "%1 = t.log %b", "%x = u.empty : tensor<4xf32>\n  %1 = u.log %b, %x"));
  std::vector<std::pair<int, int>> rows;
  for (const TextRow &row : alignText(*diff))
    rows.emplace_back(row.before, row.after);
  EXPECT_EQ(rows, (std::vector<std::pair<int, int>>{{1, 1}, {2, 2}, {0, 3}, {3, 4}, {4, 5}, {5, 6}, {6, 7}}));
}

TEST(TextRows, MarkOneSizeAndNoValueName) {
  std::string line = "%5 = t.exp %9 : tensor<2x?x8xf32>";
  std::vector<Span> spans = differingTokens(line, "%0 = t.exp %a : tensor<2x16x8xf32>");
  ASSERT_EQ(spans.size(), 1);
  EXPECT_EQ(line.substr(spans[0].begin, spans[0].size()), "?");
}

TEST(Types, OfALoopWhoseValuesWereReorderedAreNoConflict) {
  auto loop = [](std::string_view types) {
    return concat("func.func @f() {\n  %0:2 = \"t.loop\"() : () -> (", types, ")\n  return\n}\n");
  };
  EXPECT_THAT(diffTexts(loop("tensor<2xf32>, tensor<3xf32>"), loop("tensor<3xf32>, tensor<2xf32>"))->types,
              IsEmpty());
  EXPECT_EQ(diffTexts(loop("tensor<2xf32>, tensor<3xf32>"), loop("tensor<3xf32>, tensor<3xf32>"))
                ->types.at(0)
                .verdict,
            TypeVerdict::Conflict);
}

TEST(Linking, StopsWhenItIsAskedTo) {
  SnapshotPtr before = read("func.func @f(%a: i32) {\n  %0 = arith.addi %a, %a : i32\n}\n"),
              after = read("func.func @f(%a: i32) {\n  %0 = llvm.add %a, %a : i32\n}\n");
  std::stop_source stop;
  EXPECT_EQ(linkSteps(*before, *after, nullptr, stop.get_token()).links().size(), 2);
  stop.request_stop();
  EXPECT_THROW(linkSteps(*before, *after, nullptr, stop.get_token()), Cancelled);
}

} // namespace
} // namespace lowerscope
