// This file is an explainer as a contributor would add it. Nothing else names it.
#include "core/explain/Explainers.h"
#include "core/ir/Accessors.h"
#include "test/support/Support.h"

namespace lowerscope {
namespace {

std::optional<Explanation> explainPad(const Snapshot &snapshot, OpId op) {
  auto widths = snapshot.ops[op].name == "sample.pad" ? listAttribute(snapshot, op, "widths") : std::nullopt;
  if (!widths || widths->size() == 2)
    return std::nullopt;
  return Explanation{.headline = concat("A pad takes 2 widths, and not ", widths->size(), '.')};
}

const Registered<Explainer> explainer({.name = "sample-pad", .explain = explainPad});

TEST(Explainers, OneThatIsOnlyANewFileIsAsked) {
  SnapshotPtr ir = read(
      "\"sample.pad\"() {widths = [1, 2, 3]} : () -> ()\n\"sample.pad\"() {widths = [1, 2]} : () -> ()\n");
  EXPECT_EQ(explainInvalidOp(*ir, opNamed(*ir, "sample.pad")).value_or(Explanation()).headline,
            "A pad takes 2 widths, and not 3.");
  EXPECT_FALSE(explainInvalidOp(*ir, opNamed(*ir, "sample.pad", 1)));
}

} // namespace
} // namespace lowerscope
