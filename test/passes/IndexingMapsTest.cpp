#include "core/examine/Examine.h"
#include "core/explain/Explainers.h"
#include "core/explain/Findings.h"
#include "test/support/Compilers.h"

namespace lowerscope {
namespace {

/// A function around one op, whose operands have these types; the last is its output.
std::string linalgOp(std::string_view head, const std::vector<std::string> &shapes, std::string_view tail) {
  std::vector<std::string> arguments, names, types;
  for (int i = 0; i < shapes.size(); ++i) {
    names.push_back(concat("%a", i));
    types.push_back(concat("tensor<", shapes[i], shapes[i].empty() ? "" : "x", "f32>"));
    arguments.push_back(concat(names.back(), ": ", types.back()));
  }
  auto inputs = [](const std::vector<std::string> &all) {
    return join(std::span(all).first(all.size() - 1), ", ");
  };
  return concat("func.func @f(", join(arguments, ", "), ") {\n  %r = ", head, " ins(", inputs(names), " : ",
                inputs(types), ") outs(", names.back(), " : ", types.back(), ") ",
                replaceAll(tail, "OUT", types.back()), "\n  return\n}\n");
}

std::string generic(const std::vector<std::string> &maps, int loops, const std::vector<std::string> &shapes) {
  std::vector<std::string> scalars;
  scalars.reserve(shapes.size());
  for (int i = 0; i < shapes.size(); ++i)
    scalars.push_back(concat("%s", i, ": f32"));
  return linalgOp(
      concat("linalg.generic {indexing_maps = [affine_map<", join(maps, ">, affine_map<"),
             ">], iterator_types = [", join(std::vector<std::string>(loops, "\"parallel\""), ", "), "]}"),
      shapes, concat("{\n  ^bb0(", join(scalars, ", "), "):\n    linalg.yield %s0 : f32\n  } -> OUT"));
}

/// Versions word these errors differently, and print the ops differently.
class IndexingMaps : public testing::TestWithParam<std::string> {
protected:
  static Explanation explain(const std::string &text) {
    Report report = examine(recordFile(fileWith(text), GetParam(), "cse"), {});
    EXPECT_EQ(report.outcome, Outcome::BadInput);
    EXPECT_EQ(report.findings.at(0).line, 2);
    return report.findings.at(0).explanation;
  }

  /// The map that was offered must satisfy the compiler.
  static void expectRepairs(const std::string &text, const Explanation &explanation) {
    EXPECT_EQ(recordFile(fileWith(replaceAll(text, explanation.wrong, explanation.right)), GetParam(), "cse")
                  .trace()
                  .ending,
              Ending::Finished);
  }
};
INSTANTIATE_TEST_SUITE_P(Tools, IndexingMaps, testing::Values("mlir-opt-16", "mlir-opt-19", "lowerscope-opt"),
                         asTestName);

const std::string identity = "(d0, d1) -> (d0, d1)";

TEST_P(IndexingMaps, TooFewLoopDimensions) {
  std::string text = generic({"(d0) -> (d0)", identity}, 2, {"5", "3x5"});
  Explanation found = explain(text);
  EXPECT_EQ(found.headline, "The map for operand 0 has 1 loop dimension; this linalg.generic has 2 loops.");
  EXPECT_EQ(found.right, "affine_map<(d0, d1) -> (d1)>");
  expectRepairs(text, found);
}

TEST_P(IndexingMaps, TooManyIteratorTypes) {
  Explanation found = explain(generic({identity, identity}, 3, {"3x5", "3x5"}));
  EXPECT_EQ(found.headline, "Every map has 2 loop dimensions; this linalg.generic has 3 loops.");
  EXPECT_THAT(found.advice, HasSubstr("iterator_types"));
}

TEST_P(IndexingMaps, ResultsAgainstRank) {
  std::string text = generic({"(d0, d1) -> (d1, d0)", identity}, 2, {"3", "3x5"});
  Explanation found = explain(text);
  EXPECT_EQ(found.headline, "The map for operand 0 has 2 results; that operand has rank 1.");
  EXPECT_EQ(found.right, "affine_map<(d0, d1) -> (d0)>");
  expectRepairs(text, found);
}

TEST_P(IndexingMaps, SizesThatDisagreeBlameTheOddOneOut) {
  std::string text = generic({"(d0, d1) -> (d1, d0)", identity, identity}, 2, {"1x3", "3x5", "3x5"});
  Explanation found = explain(text);
  EXPECT_EQ(found.headline, "Loop d1 has size 5 in operand 1, but size 1 in operand 0.");
  EXPECT_THAT(found.table.rows[0].cells, ElementsAre("0", "1×3 f32", "(d1, d0)", "3", "1"));
  EXPECT_EQ(found.right, "affine_map<(d0, d1) -> (0, d0)>");
  expectRepairs(text, found);
}

TEST_P(IndexingMaps, FewerMapsThanOperands) {
  Explanation found = explain(generic({identity, identity}, 2, {"3x5", "3x5", "3x5"}));
  EXPECT_EQ(found.headline, "This linalg.generic has 2 indexing maps for 3 operands.");
  EXPECT_THAT(found.operands, ElementsAre(2));
}

TEST_P(IndexingMaps, MapsThatCannotBeInverted) {
  Explanation found = explain(generic({"(d0, d1) -> (d0 + d1)", "(d0, d1) -> (d0)"}, 2, {"8", "6"}));
  EXPECT_EQ(found.headline, "No operand gives loop d1 its size, so the maps cannot be inverted.");
  EXPECT_THAT(found.operands, ElementsAre(0));
}

TEST_P(IndexingMaps, NamedOps) {
  EXPECT_EQ(explain(linalgOp("linalg.matmul", {"2x3", "4x5", "2x5"}, "-> OUT")).headline,
            "Loop d2 has size 3 in operand 0, but size 4 in operand 1.");
  EXPECT_EQ(explain(linalgOp("linalg.matmul", {"1x2x3", "3x5", "2x5"}, "-> OUT")).headline,
            "Operand 0 has rank 3; this linalg.matmul needs rank 2 there.");
  EXPECT_EQ(explain(linalgOp("linalg.batch_matmul", {"7x2x3", "3x5", "7x2x5"}, "-> OUT")).headline,
            "Operand 1 has rank 2; this linalg.batch_matmul needs rank 3 there.");
  EXPECT_EQ(explain(linalgOp("linalg.conv_1d", {"8", "3", "7"}, "-> OUT")).headline,
            "In dimension 0, a window of 3 and stride 1 has 6 places on 8 elements; the result of this "
            "linalg.conv_1d has 7.");
  EXPECT_EQ(explain(linalgOp("linalg.transpose", {"2x3", "2x2"}, "permutation = [1, 0]")).headline,
            "Loop d0 has size 3 in operand 0, but size 2 in operand 1.");
  EXPECT_EQ(explain(linalgOp("linalg.broadcast", {"2", "3x4"}, "dimensions = [1]")).headline,
            "Loop d0 has size 2 in operand 0, but size 3 in operand 1.");
}

TEST_P(IndexingMaps, AreNotBlamedForAnotherError) {
  std::string text =
      replaceAll(generic({identity, identity}, 2, {"3x5", "3x5"}), "%s1: f32", "%s1: f32, %extra: f32");
  EXPECT_EQ(kindName(explain(text).kind), "element-type");
}

} // namespace
} // namespace lowerscope
