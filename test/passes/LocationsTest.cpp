#include "core/analysis/Ancestry.h"
#include "core/analysis/Phases.h"
#include "core/analysis/Selector.h"
#include "core/dispatch/Dispatches.h"
#include "core/source/ModelSource.h"
#include "passes/config/Resources.h"
#include "test/support/Accuracy.h"
#include "test/support/Compilers.h"

namespace lowerscope {
namespace {

Analysis compile(const std::string &file) {
  return recordRecipe({.input = file, .stages = {presetNamed("iree-cpu").stage}});
}

std::string modelLineOf(const std::optional<Origin> &origin) {
  const SourcePoint *frame = origin ? modelFrame(origin->input.stack) : nullptr;
  return frame ? shortPlace(*frame) : "none";
}

/// Follows an op of the input to its dispatch, its vector ops and its LLVM ops, and from each back.
void expectFollowed(const Analysis &run, const std::string &op, const std::string &dispatch,
                    const std::string &line) {
  SCOPED_TRACE(op);
  OpId asked = selectByIdOrName(run, 0, op)[0];
  std::set<std::string> names;
  for (const AncestryEntry &entry : ancestryOf(run, 0, {asked}, {}).steps) {
    ASSERT_NE(entry.principal, none) << entry.step;
    if (entry.kernel.empty() || !names.insert(entry.name).second)
      continue;
    EXPECT_THAT(entry.kernel, HasSubstr(dispatch)) << entry.step;
    std::optional<Origin> origin = originOf(run, {entry.step, entry.principal}, {});
    EXPECT_EQ(origin.value_or(Origin()).input.op, asked) << entry.step;
    EXPECT_EQ(modelLineOf(origin), line) << entry.step;
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"vector.contract", "vector.fma", "llvm.intr.fmuladd"}));
}

TEST(Locations, LeadFromAModelsLineThroughIreeAndBack) {
  Analysis run = compile(testFile("inputs/iree/net.mlir"));
  expectFollowed(run, "torch.aten.convolution#1", "dispatch_1", "net.py:12");
  expectFollowed(run, "torch.aten.convolution#2", "dispatch_3", "net.py:6");
  expectFollowed(run, "torch.aten.convolution#3", "dispatch_4", "net.py:7");
  expectFollowed(run, "torch.aten.mm#1", "dispatch_6", "net.py:15");
  expectFollowed(run, "torch.aten.mm#2", "dispatch_7", "net.py:16");
  EXPECT_EQ(phasesOf(run.trace()).size(), 12);
}

TEST(Locations, FollowABodyBehindItsWrapperAndContradictNoOrigin) {
  Analysis run = compile(testFile("inputs/iree/mlp.mlir"));
  expectFollowed(run, "stablehlo.dot_general#1", "dispatch_0", "mlp.py:8");
  expectFollowed(run, "stablehlo.dot_general#2", "dispatch_1", "mlp.py:13");
  EXPECT_THAT(describeChanges(*run.diff(run.trace().findStep("iree-abi-wrap-entry-points"), {})),
              Not(Contains(HasSubstr("linalg.fill -> hal"))));
  OriginCheck check;
  check.add(run);
  EXPECT_GT(check.located, 10'000);
  EXPECT_THAT(check.contradictions, IsEmpty());
}

TEST(Locations, LeadADispatchThatWasMergedToItsTwin) {
  std::string layer = " = stablehlo.dot_general %IN, %w, contracting_dims = [1] x [0] : (tensor<8x8xf32>, "
                      "tensor<8x8xf32>) -> tensor<8x8xf32>\n";
  Analysis run = compile(fileWith(concat(
      "func.func @f(%x: tensor<8x8xf32>, %w: tensor<8x8xf32>) -> tensor<8x8xf32> {\n%a",
      replaceAll(layer, "IN", "x"), "%b", replaceAll(layer, "IN", "a"), "return %b : tensor<8x8xf32>\n}\n")));
  std::vector<Dispatch> dispatches = findDispatches(run, {});
  ASSERT_EQ(dispatches.size(), 1);
  ASSERT_EQ(dispatches[0].origins.size(), 2);
  EXPECT_EQ(dispatches[0].origins[1].input.where.line, 3);
  Ancestry second = ancestryOf(run, 0, selectBySourceLine(run, "3"), {});
  EXPECT_TRUE(std::ranges::any_of(second.steps, [&](const AncestryEntry &entry) {
    return entry.name == "vector.fma" && entry.kernel == dispatches[0].name;
  }));
}

} // namespace
} // namespace lowerscope
