#include "core/diff/Lineage.h"
#include "core/ir/OpTraits.h"

#include <algorithm>

namespace lowerscope {

std::string_view evidenceName(Evidence evidence) {
  return evidence == Evidence::Inferred ? "inferred" : "exact";
}

std::string_view evidenceSource(Evidence evidence) {
  constexpr std::array<std::string_view, 3> names{"replay", "location", "structure"};
  return names[size_t(evidence)];
}

Evidence Lineage::evidenceOfAbsence(const Snapshot &after) const {
  auto isReplayed = [&](OpId function) {
    return std::ranges::any_of(Span{function, after.ops[function].end}.ids(), [&](OpId op) {
      return std::ranges::count(sourcesOf(op), Evidence::Exact, &Link::evidence) > 0;
    });
  };
  return std::ranges::count(byBefore, Evidence::Exact, &Link::evidence) > 0 &&
                 std::ranges::all_of(functionsOf(after), isReplayed)
             ? Evidence::Exact
             : Evidence::Inferred;
}

Lineage::Lineage(std::vector<Link> links) : byBefore(std::move(links)) {
  std::ranges::sort(byBefore, {},
                    [](const Link &l) { return std::tuple(l.before, l.after, l.kind, l.evidence); });
  auto repeats =
      std::ranges::unique(byBefore, {}, [](const Link &l) { return std::pair(l.before, l.after); });
  byBefore.erase(repeats.begin(), repeats.end());
  byAfter = byBefore;
  std::ranges::sort(byBefore, {}, [](const Link &l) { return std::tuple(l.before, l.kind, l.after); });
  std::ranges::sort(byAfter, {},
                    [](const Link &l) { return std::tuple(l.after, l.kind, l.evidence, l.before); });
}

Lineage Lineage::identity(int opCount) {
  std::vector<Link> links(opCount);
  for (OpId op = 0; op < opCount; ++op)
    links[op] = {.before = op, .after = op};
  return Lineage(std::move(links));
}

Lineage Lineage::then(const Lineage &later) const {
  std::vector<Link> links;
  for (const Link &first : byBefore)
    for (const Link &second : later.targetsOf(first.after))
      links.push_back({.before = first.before,
                       .after = second.after,
                       .kind = std::max(first.kind, second.kind),
                       .evidence = std::max(first.evidence, second.evidence)});
  return Lineage(std::move(links));
}

std::span<const Link> Lineage::targetsOf(OpId before) const {
  auto found = std::ranges::equal_range(byBefore, before, {}, &Link::before);
  return {found.begin(), found.end()};
}

std::span<const Link> Lineage::sourcesOf(OpId after) const {
  auto found = std::ranges::equal_range(byAfter, after, {}, &Link::after);
  return {found.begin(), found.end()};
}

OpId Lineage::survivorOf(OpId before) const {
  std::span<const Link> targets = targetsOf(before);
  return !targets.empty() && targets[0].kind == LinkKind::Same ? targets[0].after : none;
}

OpId Lineage::formerSelfOf(OpId after) const {
  std::span<const Link> sources = sourcesOf(after);
  return !sources.empty() && sources[0].kind == LinkKind::Same ? sources[0].before : none;
}

} // namespace lowerscope
