#include "core/diff/StepDiff.h"

#include "core/diff/Linking.h"
#include "core/diff/ValuePairing.h"
#include "core/ir/Distinct.h"
#include "core/ir/OpTraits.h"
#include "core/support/Sequence.h"
#include "core/support/Text.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace lowerscope {
namespace {

/// Sets of earlier ops that were rewritten together.
class Groups {
public:
  explicit Groups(size_t size) : leader(size) { std::iota(leader.begin(), leader.end(), 0); }

  int find(int member) {
    while (leader[member] != member)
      member = leader[member] = leader[leader[member]];
    return member;
  }
  void unite(int a, int b) {
    a = find(a);
    b = find(b);
    leader[std::max(a, b)] = std::min(a, b);
  }

private:
  std::vector<int> leader;
};

class Differ {
public:
  explicit Differ(StepDiff &diff)
      : diff(diff), before(*diff.before), after(*diff.after), lineage(*diff.lineage) {}

  void run() {
    diff.changeOfBefore.assign(before.ops.size(), none);
    diff.changeOfAfter.assign(after.ops.size(), none);
    collectRewrites();
    std::vector<bool> moved = findMoved();
    for (OpId from = 0; from < before.ops.size(); ++from) {
      OpId to = lineage.survivorOf(from);
      if (to == none && isOnlySpelledOut(from, false))
        continue;
      diff.removed += to == none && !before.isRoot(from);
      if (diff.changeOfBefore[from] != none || (to == none && before.isRoot(from)))
        continue;
      std::span<const Link> targets = lineage.targetsOf(from);
      Evidence evidence = targets.empty() ? overallEvidence : targets[0].evidence;
      if (to == none)
        add({.status = ChangeStatus::Removed, .before = {from}, .after = {}, .evidence = evidence});
      else if (!sameContent(before, from, after, to) || !sameOperands(from, to) ||
               !sameSuccessors(from, to) || !sameDistinct(from, to))
        add({.status = ChangeStatus::Changed, .before = {from}, .after = {to}, .evidence = evidence});
      else if (moved[to])
        add({.status = ChangeStatus::Moved, .before = {from}, .after = {to}, .evidence = evidence});
    }
    for (OpId to = 0; to < after.ops.size(); ++to) {
      if (lineage.formerSelfOf(to) != none || after.isRoot(to) || isOnlySpelledOut(to, true))
        continue;
      ++diff.added;
      if (diff.changeOfAfter[to] == none)
        add({.status = ChangeStatus::Added, .before = {}, .after = {to}, .evidence = overallEvidence});
    }
  }

private:
  void add(OpChange change) {
    for (OpId from : change.before)
      diff.changeOfBefore[from] = diff.changes.size();
    for (OpId to : change.after)
      diff.changeOfAfter[to] = diff.changes.size();
    diff.changes.push_back(std::move(change));
  }

  /// Whether the op is one that custom form leaves out on the other side: a named op's body, or an
  /// empty terminator. IR that fails to verify is printed in generic form, which shows them.
  bool isOnlySpelledOut(OpId id, bool later) const {
    const Snapshot &here = later ? after : before, &there = later ? before : after;
    OpId parent = here.ops[id].parent;
    OpId twin = parent == none ? none : later ? lineage.formerSelfOf(parent) : lineage.survivorOf(parent);
    if (twin == none || !here.ops[parent].isGeneric || there.ops[twin].isGeneric)
      return false;
    return !there.ops[twin].hasRegions() ||
           (isTerminator(here, id) && here.operands(id).empty() && here.successors(id).empty());
  }

  /// Whether a link puts its two ops into one rewrite.
  bool joins(const Link &link) const {
    if (link.kind != LinkKind::Derived || isOnlySpelledOut(link.after, true))
      return false;
    // An op that is shared by several rewrites, such as a constant, is listed with the first.
    return !isConstant(after.ops[link.after]) || link == lineage.sourcesOf(link.after)[0];
  }

  void collectRewrites() {
    Groups groups(before.ops.size());
    std::vector<bool> rewritten(before.ops.size());
    for (const Link &link : lineage.links()) {

      if (!joins(link))
        continue;
      OpId main = lineage.sourcesOf(link.after)[0].before;
      groups.unite(link.before, main);
      rewritten[link.before] = rewritten[main] = true;
    }
    std::unordered_map<int, int> changeOfGroup;
    std::vector<OpChange> rewrites;
    for (OpId from = 0; from < before.ops.size(); ++from) {
      if (!rewritten[from])
        continue;
      auto [entry, isNew] = changeOfGroup.try_emplace(groups.find(from), rewrites.size());
      OpChange &change = isNew ? rewrites.emplace_back(OpChange{.status = ChangeStatus::Rewritten})
                               : rewrites[entry->second];
      change.before.push_back(from);
      for (const Link &link : lineage.targetsOf(from))
        if (link.kind == LinkKind::Same || joins(link))
          change.after.push_back(link.after);
    }
    for (OpChange &change : rewrites) {
      std::ranges::sort(change.after);
      change.after.erase(std::ranges::unique(change.after).begin(), change.after.end());
      // Helpers whose place was inferred do not put the rewrite itself in doubt.
      for (const Link &link : lineage.sourcesOf(principalOp(after, change.after)))
        if (link.kind != LinkKind::Merged)
          change.evidence = std::max(change.evidence, link.evidence);
      add(std::move(change));
    }
  }

  bool linked(OpId from, OpId to) const {
    return std::ranges::count(lineage.targetsOf(from), to, &Link::after) > 0;
  }

  /// Whether the op still gets the same values, or what became of them.
  bool sameOperands(OpId from, OpId to) const {
    return std::ranges::equal(
        before.operands(from), after.operands(to), [&](const Operand &a, const Operand &b) {
          if (a.value == none || b.value == none)
            return a.value == b.value;
          const Value &old = before.values[a.value], &now = after.values[b.value];
          if (old.op == none || now.op == none)
            return old.op == now.op && sameArgument(old, now);
          for (const Link &link : lineage.targetsOf(old.op))
            if (link.after == now.op)
              return link.kind == LinkKind::Derived ||
                     (old.index == now.index &&
                      (link.kind == LinkKind::Same || sameContent(before, old.op, after, now.op)));
          return false;
        });
  }

  bool sameArgument(const Value &old, const Value &now) const {
    const Block &oldBlock = before.blocks[old.block], &newBlock = after.blocks[now.block];
    // Where arguments came or went, the others moved up or down by at most that many places.
    int growth = newBlock.arguments.size() - oldBlock.arguments.size(), shift = now.index - old.index;
    return shift >= std::min(growth, 0) && shift <= std::max(growth, 0) &&
           (oldBlock.parent == none || newBlock.parent == none || linked(oldBlock.parent, newBlock.parent));
  }

  /// Their numbers may shift, so long as attributes that were one stay one, and no two become one.
  bool sameDistinct(OpId from, OpId to) {
    return !hasDistinct || before.ops[from].isGeneric != after.ops[to].isGeneric ||
           std::ranges::equal(distinctIdsOf(before, from), distinctIdsOf(after, to),
                              [&](int64_t old, int64_t now) {
                                return laterId.try_emplace(old, now).first->second == now &&
                                       earlierId.try_emplace(now, old).first->second == old;
                              });
  }

  /// A block is known by the ops in it.
  bool sameSuccessors(OpId from, OpId to) const {
    return std::ranges::equal(before.successors(from), after.successors(to), [&](BlockId old, BlockId now) {
      if (old == none || now == none)
        return old == now;
      return std::ranges::any_of(before.blocks[old].ops.ids(), [&](OpId op) {
        return std::ranges::any_of(lineage.targetsOf(op),
                                   [&](const Link &link) { return after.ops[link.after].block == now; });
      });
    });
  }

  /// By later op: whether it left its parent, or the longest run of siblings that kept their order.
  std::vector<bool> findMoved() const {
    std::vector<bool> moved(after.ops.size());
    for (OpId parent = none; parent < int(after.ops.size()); ++parent) {
      std::vector<int> stayers, oldPlaces;
      for (OpId to : after.children(parent)) {
        OpId from = lineage.formerSelfOf(to);
        if (from == none)
          continue;
        moved[to] = true;
        OpId oldParent = before.ops[from].parent;
        bool top = parent == none || after.isRoot(parent),
             wasTop = oldParent == none || before.isRoot(oldParent);
        bool leftRegion =
            !top && !wasTop && before.ops[oldParent].regions.size() == after.ops[parent].regions.size() &&
            before.blocks[before.ops[from].block].region != after.blocks[after.ops[to].block].region;
        if (top || wasTop ? top == wasTop : linked(oldParent, parent) && !leftRegion) {
          stayers.push_back(to);
          oldPlaces.push_back(from);
        }
      }
      for (int kept : longestIncreasing(oldPlaces))
        moved[stayers[kept]] = false;
    }
    return moved;
  }

  StepDiff &diff;
  const Snapshot &before, &after;
  const Lineage &lineage;
  bool hasDistinct = contains(before.text(), "distinct[");
  std::unordered_map<int64_t, int64_t> laterId, earlierId;
  Evidence overallEvidence = lineage.evidenceOfAbsence(after);
};

} // namespace

std::string_view statusName(ChangeStatus status) {
  constexpr std::array<std::string_view, 5> names{"added", "removed", "changed", "moved", "rewritten"};
  return names[size_t(status)];
}

std::string_view StepDiff::formerType(ValueId value) const {
  return value == none || formerValue[value] == none ? std::string_view()
                                                     : before->values[formerValue[value]].type;
}

StepDiff diffSteps(int from, SnapshotPtr before, int to, SnapshotPtr after, LineagePtr lineage) {
  StepDiff diff{.from = from,
                .to = to,
                .before = std::move(before),
                .after = std::move(after),
                .lineage = std::move(lineage)};
  Differ(diff).run();
  pairValues(diff);
  return diff;
}

OpId principalOp(const Snapshot &snapshot, std::span<const OpId> ops) {
  OpId best = none, outer = none;
  int bestWeight = -1;
  for (OpId id : ops) {
    if (outer != none && id > outer && snapshot.encloses(outer, id))
      continue;
    outer = id;
    const Op &op = snapshot.ops[id];
    bool shaped =
        std::ranges::any_of(snapshot.operands(id), [](const Operand &use) { return looksShaped(use.type); });
    int weight = isConstant(op)                                                             ? 0
                 : isCast(op) || isAllocation(op)                                           ? 1
                 : op.is(Trait::Fill) || op.is(Trait::Dim)                                  ? 2
                 : op.hasRegions() || op.is(Trait::Structured)                              ? 6
                 : shaped && op.is(Trait::Multiplication) && !op.info->dialect->isHighLevel ? 5
                 : shaped                                                                   ? 4
                                                                                            : 3;
    if (weight >= bestWeight) {
      best = id;
      bestWeight = weight;
    }
  }
  return best;
}

} // namespace lowerscope
