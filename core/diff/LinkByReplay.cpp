#include "core/diff/LinkBuilder.h"
#include "core/diff/Linking.h"
#include "core/ir/Location.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

/// Of the ops that carry `from`'s location, the one that is `from` itself, or none.
OpId findSurvivor(const LinkBuilder &linker, OpId from, const std::vector<OpId> &heirs) {
  const Op &original = linker.before.ops[from];
  OpId best = none;
  for (OpId heir : heirs) {
    const Op &candidate = linker.after.ops[heir];
    if (candidate.name != original.name || linker.hasSource(heir))
      continue;
    if (sameContent(linker.before, from, linker.after, heir))
      return heir;
    if (best == none ||
        (!linker.after.encloses(best, heir) && candidate.results.size() == original.results.size()))
      best = heir;
  }
  return best;
}

} // namespace

void linkByReplay(LinkBuilder &linker, const IrText &replayed) {
  struct Claim {
    OpId from, to;
    LinkKind kind;
  };
  std::vector<std::vector<OpId>> heirs(linker.before.ops.size());
  std::vector<Claim> claims;
  std::unordered_map<const void *, std::vector<OpId>> named;
  for (OpId to = 0; to < linker.after.ops.size(); ++to) {
    std::string_view location = replayed.locationAt(linker.after.ops[to].lastLine);
    auto [entry, isNew] = named.try_emplace(location.data());
    if (isNew)
      for (const SourcePoint &point : pointsIn(location))
        if (OpId from = linker.before.opAt(point.line, point.column); from != none)
          entry->second.push_back(from);
    for (OpId from : entry->second) {
      // A constant that stands for several has all their locations, but was not made from them.
      bool absorbed = from != entry->second[0] && isConstant(linker.before.ops[from]);
      claims.push_back({from, to, absorbed ? LinkKind::Merged : LinkKind::Derived});
      if (!absorbed && !location.starts_with("callsite"))
        heirs[from].push_back(to);
    }
  }
  for (OpId from = 0; from < heirs.size(); ++from)
    if (OpId to = findSurvivor(linker, from, heirs[from]); to != none)
      linker.link(from, to, LinkKind::Same, Evidence::Exact);
  for (auto [from, to, kind] : claims) {
    // New constants and casts are sometimes located at the function that they are put in.
    OpId container = linker.survivor[from];
    bool lent = container != none && container != to && linker.after.encloses(container, to) &&
                !linker.after.ops[container].symbol.empty();
    if (!lent)
      linker.link(from, to, kind, Evidence::Exact);
  }
}

} // namespace lowerscope
