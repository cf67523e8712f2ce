#include "test/support/Program.h"

namespace lowerscope {
namespace {

Json searched(const std::string &query, const Words &source = {"--example", "attention"}) {
  return programJson(Words{"search", "--for", query} + source, 0);
}

TEST(Search, FindsTheFirstStepWithAnOpATypeOrAValue) {
  Json steps = programJson({"run", "--example", "attention"}, 0)["steps"];
  auto firstPass = [&](const std::string &query) {
    return steps[searched(query)["first"].get<int>()]["pass"];
  };
  EXPECT_EQ(firstPass("tosa.matmul"), "input");
  EXPECT_EQ(firstPass("BATCH_MATMUL"), "tosa-to-linalg-named");
  EXPECT_EQ(firstPass("memref<1x8x16"), "one-shot-bufferize");
  EXPECT_EQ(firstPass("%expanded"), "tosa-to-linalg");
  EXPECT_EQ(searched("tosa.matmul")["steps"][0]["count"], 2);
  EXPECT_EQ(searched("1x8x1 f32")["first"], 0);
  EXPECT_EQ(searched("x8x1x")["first"], 0);
  EXPECT_EQ(searched("6x8x8")["first"], nullptr);
}

TEST(Search, FindsATorchShapeAsItIsShownAndFollowsASourceLine) {
  EXPECT_EQ(searched("3x4x5", sourceOf("view-dynamic-to-static"))["steps"][0]["ops"][0]["name"],
            "torch.aten.view");
  Json found = searched("line 16", sourceOf("view-dynamic-to-static"))["steps"];
  EXPECT_EQ(found[0]["ops"][0]["name"], "torch.aten.view");
  EXPECT_EQ(found[1]["pass"], "convert-torch-to-linalg");
  EXPECT_GT(found[1]["count"], 5);
}

TEST(Chart, CountsEachDialectAndTimesEachPass) {
  Json steps = programJson({"chart", "--example", "attention", "--time"}, 0)["steps"];
  EXPECT_EQ(steps[0]["seconds"], nullptr);
  for (const Json &step : steps) {
    int sum = 0;
    for (const Json &count : step["dialects"])
      sum += count.get<int>();
    EXPECT_EQ(step["ops"], sum);
    EXPECT_EQ(step["seconds"].is_number(), step["step"] != 0) << step;
  }
}

TEST(Export, AGraphCanBeNarrowedToWhatOneOpBecame) {
  std::string picture = fileWith("", "graph.svg");
  programJson({"export", "--example", "attention", "--step", "tosa-to-linalg", "--format", "svg", "--focus",
               "became", "--op", "linalg.reduce#1", "-o", picture},
              0);
  EXPECT_THAT(readFile(picture), testing::AllOf(HasSubstr("tosa.reduce_max"),
                                                HasSubstr("tensor.expand_shape"), Not(HasSubstr("matmul"))));
}

} // namespace

} // namespace lowerscope
