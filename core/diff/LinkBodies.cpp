#include "core/diff/LinkBuilder.h"
#include "core/ir/OpTraits.h"

namespace lowerscope {

void linkBodies(LinkBuilder &linker) {
  const Snapshot &before = linker.before, &after = linker.after;
  for (OpId holder = 0; holder < before.ops.size(); ++holder) {
    if (!before.ops[holder].hasRegions() || linker.survivor[holder] != none ||
        !before.ops[holder].symbol.empty())
      continue;
    // So far it is only taken for a part of what an op around it became.
    auto isOpen = [&](OpId to) {
      return std::ranges::all_of(linker.sources[to], [&](const Link &link) {
        return link.evidence == Evidence::Inferred && before.encloses(link.before, holder);
      });
    };
    std::map<std::string_view, std::array<std::vector<OpId>, 2>> byMnemonic;
    for (OpId from : before.children(holder))
      if (!linker.hasTarget(from) && !isConstant(before.ops[from]))
        byMnemonic[before.ops[from].mnemonic()][0].push_back(from);
    for (OpId heir : byMnemonic.empty() ? std::vector<OpId>() : linker.targets[holder])
      for (OpId to : after.ops[heir].mnemonic() == before.ops[holder].mnemonic() ? after.children(heir)
                                                                                 : std::vector<OpId>())
        if (isOpen(to))
          byMnemonic[after.ops[to].mnemonic()][1].push_back(to);
    for (const auto &[vanished, made] : byMnemonic | std::views::values)
      for (size_t i = 0; vanished.size() == made.size() && i < made.size(); ++i) {
        linker.unlink(made[i]);
        linker.link(vanished[i], made[i], LinkKind::Derived, Evidence::Inferred);
      }
  }
}

} // namespace lowerscope
