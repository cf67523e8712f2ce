#include "core/diff/Lineage.h"

#include <algorithm>

namespace lowerscope {

std::string_view evidenceName(Evidence evidence) {
  return evidence == Evidence::Exact ? "exact" : "inferred";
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
    links[op] = {op, op};
  return Lineage(std::move(links));
}

Lineage Lineage::then(const Lineage &later) const {
  std::vector<Link> links;
  for (const Link &first : byBefore)
    for (const Link &second : later.targetsOf(first.after))
      links.push_back({first.before, second.after, std::max(first.kind, second.kind),
                       std::max(first.evidence, second.evidence)});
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
