// Describes what a step changed, op by op and type by type. It follows from the two snapshots and their links
// alone.
#pragma once

#include "core/diff/Lineage.h"
#include "core/diff/TypeDiff.h"

namespace lowerscope {

enum class ChangeStatus {
  Added,
  Removed,
  Changed,   ///< The same op with other attributes, types or operands.
  Moved,     ///< The same op in another parent, or out of its old order.
  Rewritten, ///< Replaced by other ops, or joined by new ones.
};

std::string_view statusName(ChangeStatus status);

struct OpChange {
  ChangeStatus status = ChangeStatus::Added;
  std::vector<OpId> before, after; ///< In the order of the text.
  Evidence evidence = Evidence::Exact;
};

struct TypeChange {
  ValueId before = none, after = none;
  OpId op = none; ///< In the later step: it has the value as a result, or as an argument of its body.
  TypeVerdict verdict = TypeVerdict::Same;
};

/// What happened between two steps. It keeps both alive.
struct StepDiff {
  int from = none, to = none;
  SnapshotPtr before, after;
  LineagePtr lineage;
  std::vector<OpChange> changes;
  std::vector<int> changeOfBefore, changeOfAfter; ///< By op; none for an op that stayed as it was.
  std::vector<TypeChange> types;
  std::vector<ValueId> formerValue; ///< By later value: the earlier value that it stands for, or none.
  int added = 0, removed = 0;       ///< Ops that are not the same op on the other side.

  /// The type that a later value had before, or empty.
  std::string_view formerType(ValueId value) const;
};

using StepDiffPtr = std::shared_ptr<const StepDiff>;

StepDiff diffSteps(int from, SnapshotPtr before, int to, SnapshotPtr after, LineagePtr lineage);

/// Of several ops that were made from one, the one that does its work.
OpId principalOp(const Snapshot &snapshot, std::span<const OpId> ops);

} // namespace lowerscope
