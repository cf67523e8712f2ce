// Explainers say what is wrong with an op, from the IR alone. Each registers itself, so a new one is one new
// file: in `rules/` if it goes by OpInfo, and in its dialect's folder if it knows that dialect's ops.
#pragma once

#include "core/explain/Explanation.h"
#include "core/support/Registered.h"

namespace lowerscope {

struct Explainer {
  /// The first explainer that finds a fault is believed, so the more particular ones go first.
  enum Turn { OwnDialect, Shapes, Elements, NumberKinds, Handovers, Dominance };

  std::string_view name;
  /// Nothing for an op that is right, or that it does not know. `op` may be the only op of its snapshot, with
  /// operands that have types and no values.
  std::optional<Explanation> (*explain)(const Snapshot &snapshot, OpId op);
  Turn turn = OwnDialect;
};

/// Why an op does not verify, if an explainer knows.
std::optional<Explanation> explainInvalidOp(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
