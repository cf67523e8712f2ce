// Collects the links of two steps while the phases of linking find them. A later phase never overrules an
// exact link unasked.
#pragma once

#include "core/diff/Lineage.h"
#include <stop_token>

namespace lowerscope {

/// The links of two steps while they are being found. Each phase adds what it can to what the
/// phases before it found.
class LinkBuilder {
public:
  LinkBuilder(const Snapshot &before, const Snapshot &after, std::stop_token stop);

  void link(OpId from, OpId to, LinkKind kind, Evidence evidence);
  /// Forgets where a later op came from.
  void unlink(OpId to);

  /// The first earlier op that `to` was linked to, or none.
  OpId mainSource(OpId to) const { return sources[to].empty() ? none : sources[to][0].before; }
  bool hasSource(OpId to) const { return !sources[to].empty(); }
  bool hasTarget(OpId from) const { return !targets[from].empty(); }

  /// Each op with regions that is still there, or is a function in another dialect, and that no replay
  /// placed.
  std::vector<std::pair<OpId, OpId>> inferredScopes() const;
  /// Links those of the two lists that read the same and are in the same order.
  void linkAlike(std::span<const OpId> earlier, std::span<const OpId> later, LinkKind kind);
  Lineage finish() const;

  const Snapshot &before;
  const Snapshot &after;
  std::stop_token stop; ///< Each link checks it, and so does each search that may go on without making one.
  std::vector<std::vector<Link>> sources; ///< By later op.
  std::vector<std::vector<OpId>> targets; ///< By earlier op.
  std::vector<OpId> survivor;             ///< By earlier op.
};

/// Links each later op to the earlier ops that its replayed location names.
void linkByReplay(LinkBuilder &linker, const IrText &replayed);

/// Takes back links to an op that only lent its location to a new op beside it.
void returnBorrowedLocations(LinkBuilder &linker);

/// Pairs unlinked ops that are alike and stand in the same place.
void linkByStructure(LinkBuilder &linker);

/// Links the branches of a function to the loops and conditionals that they replace, and pairs what was in
/// those.
void linkBranches(LinkBuilder &linker);
/// Links runs of new ops to the vanished ops in whose place they stand, where no replay has spoken.
void linkByPlace(LinkBuilder &linker);
/// Links new ops to the vanished ops whose values they now supply or consume.
void linkRewritesByDataflow(LinkBuilder &linker);

/// Links vanished ops to the ops that absorbed them: by `cse`, folding or fusion.
void linkMerges(LinkBuilder &linker);

} // namespace lowerscope
