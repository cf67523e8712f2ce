// Holds the links between the ops of two steps. Every link says whether the compiler showed it, or it was
// inferred.
#pragma once

#include "core/ir/Snapshot.h"

namespace lowerscope {

enum class Evidence {
  Exact,    ///< The compiler said so, in a replay that reproduced the step.
  Located,  ///< The compiler said so, by a location that only the earlier op had.
  Inferred, ///< Concluded from structure and dataflow.
};

/// "exact" where the compiler said so, and else "inferred".
std::string_view evidenceName(Evidence evidence);
/// "replay", "location" or "structure".
std::string_view evidenceSource(Evidence evidence);

enum class LinkKind {
  Same,    ///< The op is still there, though perhaps changed. At most one for each op.
  Derived, ///< The later op was made from the earlier one.
  Merged,  ///< The earlier op is gone, and its users now use the later one.
};

struct Link {
  OpId before = none;
  OpId after = none;
  LinkKind kind = LinkKind::Same;
  Evidence evidence = Evidence::Exact;
  bool operator==(const Link &) const = default;
};

/// Which ops of one step became which of another: many to many.
class Lineage {
public:
  Lineage() = default;
  explicit Lineage(std::vector<Link> links);

  /// Of a step that changed nothing.
  static Lineage identity(int opCount);

  /// Across both steps. A link is exact only if both parts are.
  Lineage then(const Lineage &later) const;

  /// Both lists hold the closest kind of link first.
  std::span<const Link> targetsOf(OpId before) const;
  std::span<const Link> sourcesOf(OpId after) const;

  /// The op itself on the other side, or none.
  OpId survivorOf(OpId before) const;
  OpId formerSelfOf(OpId after) const;

  std::span<const Link> links() const { return byBefore; }

  /// That an op is gone or new is certain only where a replay spoke for every function of the later step.
  Evidence evidenceOfAbsence(const Snapshot &after) const;

private:
  std::vector<Link> byBefore, byAfter;
};

using LineagePtr = std::shared_ptr<const Lineage>;

} // namespace lowerscope
