#include "core/diff/LinkDraft.h"
#include "core/diff/Linking.h"
#include "core/ir/Location.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

/// Of the ops that carry `from`'s location, the one that is `from` itself, or none.
OpId findSurvivor(const LinkDraft &draft, OpId from, const std::vector<OpId> &heirs) {
  const Op &original = draft.before.ops[from];
  OpId best = none;
  for (OpId heir : heirs) {
    const Op &candidate = draft.after.ops[heir];
    if (candidate.name != original.name || draft.hasSource(heir))
      continue;
    if (sameContent(draft.before, from, draft.after, heir))
      return heir;
    if (best == none ||
        (!draft.after.encloses(best, heir) && candidate.results.size() == original.results.size()))
      best = heir;
  }
  return best;
}

} // namespace

void linkByReplay(LinkDraft &draft, const IrText &replayed) {
  struct Claim {
    OpId from, to;
    LinkKind kind;
  };
  std::vector<std::vector<OpId>> heirs(draft.before.ops.size());
  std::vector<Claim> claims;
  std::unordered_map<const void *, std::vector<OpId>> named;
  for (OpId to = 0; to < draft.after.ops.size(); ++to) {
    std::string_view location = replayed.locationAt(draft.after.ops[to].lastLine);
    auto [entry, isNew] = named.try_emplace(location.data());
    if (isNew)
      for (const SourcePoint &point : pointsIn(location))
        if (OpId from = draft.before.opAt(point.line, point.column); from != none)
          entry->second.push_back(from);
    for (OpId from : entry->second) {
      // A constant that stands for several has all their locations, but was not made from them.
      bool absorbed = from != entry->second[0] && isConstant(draft.before.ops[from]);
      claims.push_back({from, to, absorbed ? LinkKind::Merged : LinkKind::Derived});
      if (!absorbed && !location.starts_with("callsite"))
        heirs[from].push_back(to);
    }
  }
  for (OpId from = 0; from < heirs.size(); ++from)
    if (OpId to = findSurvivor(draft, from, heirs[from]); to != none)
      draft.link(from, to, LinkKind::Same, Evidence::Exact);
  for (auto [from, to, kind] : claims) {
    // New constants and casts are sometimes located at the function that they are put in.
    OpId container = draft.survivor[from];
    bool lent = container != none && container != to && draft.after.encloses(container, to) &&
                !draft.after.ops[container].symbol.empty();
    if (!lent)
      draft.link(from, to, kind, Evidence::Exact);
  }
}

} // namespace lowerscope
