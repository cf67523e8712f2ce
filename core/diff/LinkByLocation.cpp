#include "core/diff/LinkBuilder.h"
#include "core/diff/Linking.h"
#include "core/diff/StepDiff.h"
#include "core/ir/Location.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// The ops of the earlier step that the function around a later op was made from.
class Homes {
public:
  explicit Homes(const LinkBuilder &linker) : linker(linker), functionOf(linker.after.ops.size(), none) {
    for (OpId function : functionsOf(linker.after))
      std::fill(functionOf.begin() + function + 1, functionOf.begin() + linker.after.ops[function].end,
                function);
  }

  /// Those of the holders that stood there; or all of them, if none did.
  std::span<const OpId> narrow(const LocationIndex::Holders &holders, OpId to) const {
    OpId home = functionOf[to] == none ? none : linker.mainSource(functionOf[to]);
    std::span<const OpId> inside;
    if (home != none)
      inside = {std::ranges::upper_bound(holders, home),
                std::ranges::lower_bound(holders, linker.before.ops[home].end)};
    return inside.empty() ? holders : inside;
  }

private:
  const LinkBuilder &linker;
  std::vector<OpId> functionOf;
};

/// Of ops that share a location, the one that a new op is likeliest to come from.
OpId likeliestOf(const LinkBuilder &linker, std::span<const OpId> ops, bool isDefinition) {
  const Snapshot &before = linker.before;
  std::vector<OpId> fitting, vanished;
  // A function has the location of an op in it, but its new ops do not come from it.
  std::ranges::copy_if(ops, std::back_inserter(fitting),
                       [&](OpId op) { return before.ops[op].symbol.empty(); });
  if (auto function = std::ranges::find_if(
          ops, [&](OpId op) { return before.ops[op].is(Trait::Function) && linker.survivor[op] == none; });
      isDefinition && function != ops.end())
    return *function;
  std::ranges::copy_if(fitting, std::back_inserter(vanished),
                       [&](OpId op) { return linker.survivor[op] == none; });
  return principalOp(before, !vanished.empty() ? vanished : !fitting.empty() ? fitting : ops);
}

} // namespace

uint64_t likenessOf(const Snapshot &snapshot, OpId op) {
  uint64_t key = hashText(snapshot.ops[op].name, hashText(snapshot.ops[op].location));
  for (OpId inner = op + 1; inner < snapshot.ops[op].end; inner = snapshot.ops[inner].end)
    key = hashText(snapshot.ops[inner].name, key);
  return key;
}

void linkUnchangedFunctions(LinkBuilder &linker) {
  const Snapshot &before = linker.before, &after = linker.after;
  std::unordered_map<std::string_view, std::deque<OpId>> byText;
  for (OpId from : functionsOf(before))
    if (!linker.hasTarget(from))
      byText[before.text(before.ops[from].span)].push_back(from);
  for (OpId to : byText.empty() ? std::vector<OpId>() : functionsOf(after)) {
    auto twins = linker.hasSource(to) ? byText.end() : byText.find(after.text(after.ops[to].span));
    if (twins == byText.end() || twins->second.empty())
      continue;
    OpId from = twins->second.front();
    std::span<const Op> old = std::span(before.ops).subspan(from, before.ops[from].end - from),
                        now = std::span(after.ops).subspan(to, after.ops[to].end - to);
    if (!std::ranges::equal(old, now, {}, &Op::location, &Op::location))
      continue;
    twins->second.pop_front();
    for (int offset = 0; offset < now.size(); ++offset)
      linker.link(from + offset, to + offset, LinkKind::Same, Evidence::Located);
  }
}

void linkByOwnLocation(LinkBuilder &linker) {
  const Snapshot &before = linker.before, &after = linker.after;
  if (std::ranges::count(linker.named, nullptr) == linker.named.size())
    return;
  Homes homes(linker);
  std::map<std::pair<const OpId *, size_t>, std::unordered_map<uint64_t, OpId>> originals;
  for (OpId to = 0; to < after.ops.size(); ++to) {
    if (linker.hasSource(to) || !linker.named[to])
      continue;
    if (after.ops[to].hasRegions() || after.ops[to].is(Trait::Structured)) {
      std::span<const OpId> near = homes.narrow(*linker.named[to]->sources[0], to);
      auto [alike, isNew] = originals.try_emplace({near.data(), near.size()});
      for (OpId from : isNew ? near : std::span<const OpId>())
        alike->second.emplace(likenessOf(before, from), from);
      if (auto found = alike->second.find(likenessOf(after, to)); found != alike->second.end()) {
        linker.link(found->second, to, LinkKind::Derived, Evidence::Inferred);
        std::vector<OpId> body = before.children(found->second), copy = after.children(to);
        for (size_t i = 0; i < std::min(body.size(), copy.size()); ++i)
          if (!linker.hasSource(copy[i]))
            linker.link(body[i], copy[i], LinkKind::Derived, Evidence::Inferred);
        continue;
      }
    }
    const LocationIndex::Named &named = *linker.named[to];
    if (!std::ranges::all_of(named.sources, [](const auto *ops) { return ops->size() == 1; }))
      continue;
    for (const LocationIndex::Holders *ops : named.sources) {
      // New constants and casts are sometimes located at the function that they are put in.
      OpId from = ops->front(), container = linker.survivor[from];
      if (container != none && after.encloses(container, to) && !after.ops[container].symbol.empty())
        continue;
      bool absorbed = ops != named.sources[0] && isConstant(before.ops[from]);
      linker.link(from, to, absorbed ? LinkKind::Merged : LinkKind::Derived, Evidence::Located);
    }
    for (const LocationIndex::Holders *calls : named.callers)
      if (calls->size() == 1 && before.ops[calls->front()].is(Trait::Call))
        linker.link(calls->front(), to, LinkKind::Derived, Evidence::Located);
  }
}

void linkNamesakes(LinkBuilder &linker) {
  if (std::ranges::count(linker.named, nullptr) == linker.named.size())
    return;
  const Snapshot &before = linker.before, &after = linker.after;
  Homes homes(linker);
  auto isNamesake = [&](OpId from, OpId to) {
    return contains(after.ops[to].mnemonic(), before.ops[from].mnemonic().substr(0, 3)) ||
           (before.ops[from].is(Trait::Multiplication) && after.ops[to].is(Trait::Multiplication));
  };
  auto isOpen = [&](OpId to) {
    return std::ranges::all_of(linker.sources[to], [&](const Link &link) {
      return link.evidence == Evidence::Inferred && link.kind == LinkKind::Derived &&
             !isNamesake(link.before, to);
    });
  };
  LocationIndex::Holders unlocated;
  for (OpId from = 0; from < before.ops.size(); ++from)
    if (isUnknownLocation(before.ops[from].location))
      unlocated.push_back(from);
  // By the first and the number of the ops that hold their location, and by name.
  std::map<std::tuple<OpId, size_t, std::string_view>, std::pair<std::span<const OpId>, std::vector<OpId>>>
      groups;
  for (OpId to = 0; to < after.ops.size(); ++to)
    if ((linker.named[to] || (!unlocated.empty() && isUnknownLocation(after.ops[to].location))) &&
        isOpen(to) && !isConstant(after.ops[to]) && !after.ops[to].hasRegions()) {
      std::span<const OpId> near =
          homes.narrow(linker.named[to] ? *linker.named[to]->sources[0] : unlocated, to);
      auto &[holders, made] = groups[{near[0], near.size(), after.ops[to].name}];
      holders = near;
      made.push_back(to);
    }
  for (const auto &[holders, made] : groups | std::views::values) {
    std::map<std::string_view, std::vector<OpId>> byName;
    for (OpId from : holders)
      if (const Op &op = before.ops[from];
          !linker.hasTarget(from) && !isConstant(op) && !op.hasRegions() && isNamesake(from, made[0]))
        byName[op.name].push_back(from);
    std::erase_if(byName, [&](const auto &entry) { return entry.second.size() != made.size(); });
    if (byName.size() > 1)
      std::erase_if(byName, [&](const auto &entry) {
        return !std::ranges::equal(before.results(entry.second[0]), after.results(made[0]), {}, &Value::type,
                                   &Value::type);
      });
    for (size_t i = 0; byName.size() == 1 && i < made.size(); ++i) {
      linker.unlink(made[i]);
      linker.link(byName.begin()->second[i], made[i], LinkKind::Derived, Evidence::Inferred);
    }
  }
}

void linkBySharedLocation(LinkBuilder &linker) {
  if (std::ranges::count(linker.named, nullptr) == linker.named.size())
    return;
  const Snapshot &after = linker.after;
  Homes homes(linker);
  std::map<std::tuple<const OpId *, size_t, bool>, OpId> chosen;
  for (OpId to = 0; to < after.ops.size(); ++to) {
    if (linker.hasSource(to) || !linker.named[to])
      continue;
    for (const LocationIndex::Holders *holders : linker.named[to]->sources) {
      std::span<const OpId> near = homes.narrow(*holders, to);
      bool isDefinition = !after.ops[to].symbol.empty();
      auto [entry, isNew] = chosen.try_emplace({near.data(), near.size(), isDefinition});
      if (isNew)
        entry->second = likeliestOf(linker, near, isDefinition);
      // An op that is still there only lent its location to a new constant, as a function does to any op.
      if (linker.survivor[entry->second] == none ||
          (!isConstant(after.ops[to]) && (isDefinition || linker.before.ops[entry->second].symbol.empty())))
        linker.link(entry->second, to, LinkKind::Derived, Evidence::Inferred);
    }
  }
}

} // namespace lowerscope
