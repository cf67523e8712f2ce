#include "core/diff/LinkBuilder.h"
#include "core/ir/OpTraits.h"

#include <unordered_map>

namespace lowerscope {

static void linkBranchesIn(LinkBuilder &linker, OpId scope, OpId laterScope) {
  const Snapshot &before = linker.before, &after = linker.after;
  std::vector<OpId> structured, moved, forks, jumps, plain;
  for (OpId to : after.children(laterScope))
    if (int ways = after.ops[to].successors.size(); !linker.hasSource(to))
      (ways > 1 ? forks : ways == 1 ? jumps : plain).push_back(to);
  for (OpId from = scope + 1; !forks.empty() && from < before.ops[scope].end;) {
    bool opens =
        !linker.hasTarget(from) && before.ops[from].hasRegions() && !before.ops[from].is(Trait::Structured);
    if (!linker.hasTarget(from) && (opens || !isTerminator(before, from)))
      (opens ? structured : moved).push_back(from);
    from = opens ? from + 1 : before.ops[from].end;
  }
  // Each loop and each conditional forks once, and they keep their order.
  if (forks.empty() || forks.size() != structured.size())
    return;

  std::unordered_map<BlockId, OpId> headerOf, enteredFrom;
  auto link = [&](OpId from, OpId to) {
    if (to != none && !linker.hasSource(to))
      linker.link(from, to, LinkKind::Derived, Evidence::Inferred);
  };
  for (size_t i = 0; i < forks.size(); ++i) {
    link(structured[i], forks[i]);
    for (BlockId block : after.successors(forks[i]))
      enteredFrom.emplace(block, structured[i]);
    if (!before.ops[structured[i]].is(Trait::Loop))
      continue;
    headerOf[after.ops[forks[i]].block] = structured[i];
    if (before.ops[structured[i]].regions.size() == 1 && !after.operands(forks[i]).empty())
      link(structured[i], after.definer(after.operands(forks[i])[0].value)); // The counter's test.
  }
  OpId latest = structured[0];
  for (OpId jump : jumps) {
    BlockId target = after.successors(jump)[0];
    auto header = headerOf.find(target), entered = enteredFrom.find(after.ops[jump].block);
    latest = header != headerOf.end()       ? header->second
             : entered != enteredFrom.end() ? entered->second
                                            : latest;
    link(latest, jump);
    bool goesBack =
        header != headerOf.end() && target <= after.ops[jump].block && before.ops[latest].regions.size() == 1;
    if (goesBack && !after.operands(jump).empty() && after.definer(after.operands(jump)[0].value) == jump - 1)
      link(latest, jump - 1); // The counter's step.
  }
  std::erase_if(plain, [&](OpId to) { return linker.hasSource(to); });
  linker.linkAlike(moved, plain, LinkKind::Same);
}

void linkBranches(LinkBuilder &linker) {
  for (auto [scope, laterScope] : linker.inferredScopes())
    linkBranchesIn(linker, scope, laterScope);
}

} // namespace lowerscope
