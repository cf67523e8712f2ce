#include "core/diff/Linking.h"

#include "core/diff/LinkBuilder.h"
#include "core/ir/Location.h"
#include "core/support/Error.h"
#include "core/support/Sequence.h"
#include "core/support/Text.h"

#include <algorithm>

#include <utility>

namespace lowerscope {

LinkBuilder::LinkBuilder(const Snapshot &before, const Snapshot &after, std::stop_token stop)
    : before(before), after(after), stop(std::move(stop)), sources(after.ops.size()),
      targets(before.ops.size()), survivor(before.ops.size(), none), named(after.ops.size()) {}

void LinkBuilder::followLocations() {
  for (OpId to = 0; to < after.ops.size(); ++to) {
    if (hasSource(to) || after.ops[to].location.empty() || after.isRoot(to))
      continue;
    auto [entry, isNew] = resolved.try_emplace(after.ops[to].location);
    if (isNew)
      entry->second = (locations ? *locations : locations.emplace(before)).resolve(entry->first);
    named[to] = entry->second.sources.empty() ? nullptr : &entry->second;
  }
}

bool LinkBuilder::allows(OpId from, OpId to) const {
  auto holds = [&](const LocationIndex::Holders *ops) { return std::ranges::binary_search(*ops, from); };
  // An op that had no location may have been given its neighbour's, but stays itself.
  return !named[to] || std::ranges::any_of(named[to]->sources, holds) ||
         std::ranges::any_of(named[to]->callers, holds) ||
         (isUnknownLocation(before.ops[from].location) && sameContent(before, from, after, to));
}

void LinkBuilder::link(OpId from, OpId to, LinkKind kind, Evidence evidence) {
  throwIfStopped(stop);
  if (evidence == Evidence::Inferred && kind != LinkKind::Merged && named[to]) {
    if (!allows(from, to))
      return;
    if (std::ranges::any_of(named[to]->sources,
                            [&](const auto *ops) { return ops->size() == 1 && ops->front() == from; }))
      evidence = Evidence::Located;
  }
  // One op may have thousands of links, as a constant that stands for all its twins does.
  if (targets[from].size() < sources[to].size() ? std::ranges::count(targets[from], to) > 0
                                                : std::ranges::count(sources[to], from, &Link::before) > 0)
    return;
  sources[to].push_back({.before = from, .after = to, .kind = kind, .evidence = evidence});
  targets[from].push_back(to);
  if (kind == LinkKind::Same)
    survivor[from] = to;
}

void LinkBuilder::unlink(OpId to) {
  named[to] = nullptr;
  for (const Link &link : std::exchange(sources[to], {})) {
    std::erase(targets[link.before], to);
    if (survivor[link.before] == to)
      survivor[link.before] = none;
  }
}

std::vector<std::pair<OpId, OpId>> LinkBuilder::inferredScopes() const {
  std::vector<std::pair<OpId, OpId>> scopes;
  for (OpId to = 0; to < after.ops.size(); ++to) {
    if (!hasSource(to) || !after.ops[to].hasRegions() || sources[to][0].evidence == Evidence::Exact)
      continue;
    if (OpId from = mainSource(to); survivor[from] == to || !before.ops[from].symbol.empty())
      scopes.emplace_back(from, to);
  }
  return scopes;
}

void LinkBuilder::linkAlike(std::span<const OpId> earlier, std::span<const OpId> later, LinkKind kind) {
  // A step that failed is in generic form, and then only names can be compared.
  bool sameForm = before.ops[0].isGeneric == after.ops[0].isGeneric && !earlier.empty() && !later.empty() &&
                  before.ops[earlier[0]].isGeneric == after.ops[later[0]].isGeneric;
  auto keys = [&](const Snapshot &snapshot, std::span<const OpId> ops) {
    std::vector<uint64_t> all;
    for (OpId id : ops) {
      const Op &op = snapshot.ops[id];
      all.push_back(!sameForm ? hashText(op.name) : op.isGeneric ? op.genericHash : op.customHash);
    }
    return all;
  };
  for (auto [i, j] : alignSequences(keys(before, earlier), keys(after, later)))
    link(earlier[i], later[j], kind, Evidence::Inferred);
}

Lineage LinkBuilder::finish() const {
  std::vector<Link> links;
  for (const std::vector<Link> &some : sources)
    links.insert(links.end(), some.begin(), some.end());
  return Lineage(std::move(links));
}

bool sameContent(const Snapshot &before, OpId a, const Snapshot &after, OpId b) {
  const Op &x = before.ops[a], &y = after.ops[b];
  if (x.weightsHash != 0 && y.weightsHash != 0 && x.weightsHash != y.weightsHash)
    return false;
  if (x.customHash != 0 && y.customHash != 0)
    return x.customHash == y.customHash;
  if (x.genericHash != 0 && y.genericHash != 0)
    return x.genericHash == y.genericHash;
  // One is in custom form and one in generic form, so only names and types can be compared.
  return x.name == y.name && x.symbol == y.symbol && x.operands.size() == y.operands.size() &&
         std::ranges::equal(before.results(a), after.results(b), [](const Value &p, const Value &q) {
           return p.type == q.type || p.type.empty() || q.type.empty();
         });
}

static Lineage runPhases(LinkBuilder linker, const IrText *replayed, bool hasLocations) {
  if (replayed)
    linkByReplay(linker, *replayed);
  if (hasLocations) {
    linkUnchangedFunctions(linker);
    linker.followLocations();
  }
  if (replayed)
    returnBorrowedLocations(linker);
  linkByStructure(linker);
  linkByOwnLocation(linker);
  if (hasLocations && !replayed)
    returnBorrowedLocations(linker);
  linkBranches(linker);
  linkByPlace(linker);
  linkRewritesByDataflow(linker);
  linkBySharedLocation(linker);
  linkNamesakes(linker);
  linkBodies(linker);
  linkWrappedOps(linker);
  linkMergedFunctions(linker);
  linkMerges(linker);
  return linker.finish();
}

Lineage linkSteps(const Snapshot &before, const Snapshot &after, const IrText *replayed,
                  const std::stop_token &stop) {
  return runPhases({before, after, stop}, replayed, false);
}

Lineage linkLocatedSteps(const Snapshot &before, const Snapshot &after, const IrText *replayed,
                         const std::stop_token &stop) {
  return runPhases({before, after, stop}, replayed,
                   !before.ir->locations.empty() && !after.ir->locations.empty());
}

} // namespace lowerscope
