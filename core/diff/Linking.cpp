#include "core/diff/Linking.h"

#include "core/diff/LinkDraft.h"

#include <algorithm>

#include <utility>

namespace lowerscope {

LinkDraft::LinkDraft(const Snapshot &before, const Snapshot &after)
    : before(before), after(after), sources(after.ops.size()), targets(before.ops.size()),
      survivor(before.ops.size(), none) {}

void LinkDraft::link(OpId from, OpId to, LinkKind kind, Evidence evidence) {
  if (std::ranges::count(sources[to], from, &Link::before) > 0)
    return;
  sources[to].push_back({from, to, kind, evidence});
  targets[from].push_back(to);
  if (kind == LinkKind::Same)
    survivor[from] = to;
}

void LinkDraft::unlink(OpId to) {
  for (const Link &link : std::exchange(sources[to], {})) {
    std::erase(targets[link.before], to);
    if (survivor[link.before] == to)
      survivor[link.before] = none;
  }
}

Lineage LinkDraft::finish() const {
  std::vector<Link> links;
  for (const std::vector<Link> &some : sources)
    links.insert(links.end(), some.begin(), some.end());
  return Lineage(std::move(links));
}

bool sameContent(const Snapshot &before, OpId a, const Snapshot &after, OpId b) {
  const Op &x = before.ops[a], &y = after.ops[b];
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

Lineage linkSteps(const Snapshot &before, const Snapshot &after, const IrText *replayed) {
  LinkDraft draft(before, after);
  if (replayed) {
    linkByReplay(draft, *replayed);
    returnBorrowedLocations(draft);
  }
  linkByStructure(draft);
  linkRewritesByDataflow(draft);
  linkMerges(draft);
  return draft.finish();
}

} // namespace lowerscope
