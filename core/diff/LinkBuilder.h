// Collects the links of two steps while the phases of linking find them. A later phase never overrules an
// exact link unasked.
#pragma once

#include "core/diff/Lineage.h"
#include "core/ir/LocationIndex.h"
#include <stop_token>

namespace lowerscope {

/// The links of two steps while they are being found. Each phase adds what it can to what the
/// phases before it found.
class LinkBuilder {
public:
  LinkBuilder(const Snapshot &before, const Snapshot &after, std::stop_token stop);

  /// Does nothing for an inferred link that the later op's location rules out.
  void link(OpId from, OpId to, LinkKind kind, Evidence evidence);

  /// From here on, each later op that has no source yet is held to its location.
  void followLocations();
  bool allows(OpId from, OpId to) const;
  /// Forgets where a later op came from, and what its location says.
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
  /// By later op, what its location names in the earlier step. Null where that says nothing.
  std::vector<const LocationIndex::Named *> named;

private:
  std::optional<LocationIndex> locations;
  std::unordered_map<std::string_view, LocationIndex::Named> resolved;
};

/// Links each later op to the earlier ops that its replayed location names.
void linkByReplay(LinkBuilder &linker, const IrText &replayed);

/// Takes back links to an op that only lent its location to a new op beside it.
void returnBorrowedLocations(LinkBuilder &linker);

/// Pairs the ops of each function that a step left as it was.
void linkUnchangedFunctions(LinkBuilder &linker);

/// Links new ops to the op that they are copies of, or that alone had their location.
void linkByOwnLocation(LinkBuilder &linker);

/// Links each op that is still without a source to the likeliest of those that share its location.
void linkBySharedLocation(LinkBuilder &linker);

/// Gives each op that would count as removed the new op that has its location and the stem of its name, as
/// `fmul` for `mulf`, or that multiplies as it does, if there are as many of each.
void linkNamesakes(LinkBuilder &linker);

/// Where an op became its namesake in another dialect, as a loop may, so did the ops in its body.
void linkBodies(LinkBuilder &linker);

/// What a wrapper around a single op became is what that op became.
void linkWrappedOps(LinkBuilder &linker);

/// Links a function that is gone to one that had the same body, and is still there.
void linkMergedFunctions(LinkBuilder &linker);

/// What an op keeps when it is tiled or copied: its name, its location and the names in its body.
uint64_t likenessOf(const Snapshot &snapshot, OpId op);

/// Pairs unlinked ops that are alike, and stand in the same place or have the same location.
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
