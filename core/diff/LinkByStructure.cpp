#include "core/diff/LinkBuilder.h"
#include "core/diff/Linking.h"
#include "core/ir/OpTraits.h"
#include "core/support/Error.h"
#include "core/support/Sequence.h"
#include "core/support/Text.h"

#include <algorithm>
#include <deque>

namespace lowerscope {
namespace {

uint64_t mix(uint64_t a, uint64_t b) {
  return hashText({reinterpret_cast<const char *>(&b), sizeof b}, a);
}

/// Keys under which an op of one step can be looked for in the other.
struct Keys {
  std::vector<uint64_t> name;    ///< What the op is.
  std::vector<uint64_t> content; ///< All that its text says.
  std::vector<uint64_t> lineage; ///< That, its body, and the same of all that it is computed from.

  /// Where the steps are printed in different forms, attributes cannot be compared.
  Keys(const Snapshot &snapshot, uint64_t Op::*hash) {
    for (OpId op = 0; op < snapshot.ops.size(); ++op) {
      name.push_back(hashText(snapshot.ops[op].name));
      uint64_t key = hash ? snapshot.ops[op].*hash : hashText(snapshot.ops[op].symbol, name.back());
      for (const Value &result : snapshot.results(op))
        key = hash ? key : hashText(result.type, key);
      content.push_back(key);
    }
    for (OpId op = 0; op < snapshot.ops.size(); ++op) {
      uint64_t key = content[op];
      for (OpId inner = op + 1; inner < snapshot.ops[op].end; inner = snapshot.ops[inner].end)
        key = mix(key, content[inner]);
      for (const Operand &operand : snapshot.operands(op)) {
        OpId definer = snapshot.definer(operand.value);
        key = mix(key, definer != none && definer < op ? lineage[definer] : 0);
        key = mix(key, operand.value == none ? 0 : snapshot.values[operand.value].index);
      }
      lineage.push_back(key);
    }
  }
};

uint64_t Op::*sharedHash(const LinkBuilder &linker) {
  for (uint64_t Op::*hash : {&Op::customHash, &Op::genericHash}) {
    auto allHave = [&](const Snapshot &snapshot) {
      return std::ranges::all_of(snapshot.ops, [&](const Op &op) { return op.*hash != 0; });
    };
    if (allHave(linker.before) && allHave(linker.after))
      return hash;
  }
  return nullptr;
}

class Matcher {
public:
  explicit Matcher(LinkBuilder &linker)
      : linker(linker), beforeKeys(linker.before, sharedHash(linker)),
        afterKeys(linker.after, sharedHash(linker)) {}

  void run() {
    std::vector<OpId> tops = linker.before.children(none), laterTops = linker.after.children(none);
    // A file that a person wrote may leave out the module that a tool prints.
    bool wrapped = !tops.empty() && linker.before.isRoot(0),
         laterWrapped = !laterTops.empty() && linker.after.isRoot(0);
    if (wrapped && laterWrapped && !linker.hasSource(0))
      pair(0, 0);
    scopes.emplace_back(wrapped ? 0 : none, laterWrapped ? 0 : none);
    for (OpId from = wrapped; from < linker.before.ops.size(); ++from)
      if (linker.survivor[from] != none && linker.before.ops[from].hasRegions())
        scopes.emplace_back(from, linker.survivor[from]);
    matchScopes();
    matchByLocation();
    matchMoved();
  }

private:
  void matchScopes() {
    for (; !scopes.empty(); scopes.pop_front())
      matchChildren(scopes.front().first, scopes.front().second);
  }

  /// Ops that moved to another function or into a loop, and kept their location. Those that kept most go
  /// first.
  void matchByLocation() {
    const Snapshot &before = linker.before, &after = linker.after;
    enum Kept { Dataflow, Content, Body, Name };
    auto keyOf = [](const Snapshot &snapshot, const Keys &keys, OpId op, Kept kept) {
      return kept == Body ? likenessOf(snapshot, op)
                          : hashText(snapshot.ops[op].location, (kept == Dataflow  ? keys.lineage
                                                                 : kept == Content ? keys.content
                                                                                   : keys.name)[op]);
    };
    auto isOpen = [&](OpId to) { return linker.named[to] && !linker.hasSource(to); };
    for (Kept kept : {Dataflow, Content, Body, Name}) {
      if (std::ranges::none_of(std::views::iota(0, int(after.ops.size())), isOpen))
        return;
      // An op without a body that only has its name in common may be any of the many that a lowering makes.
      auto qualifies = [&](const Op &op) {
        return kept < Body || op.hasRegions() || op.is(Trait::Structured);
      };
      std::unordered_map<uint64_t, std::deque<OpId>> waiting;
      for (OpId from = 0; from < before.ops.size(); ++from)
        if (!linker.hasTarget(from) && !before.ops[from].location.empty() && qualifies(before.ops[from]))
          waiting[keyOf(before, beforeKeys, from, kept)].push_back(from);
      for (OpId to = 0; to < after.ops.size(); ++to) {
        auto twins = isOpen(to) ? waiting.find(keyOf(after, afterKeys, to, kept)) : waiting.end();
        while (twins != waiting.end() && !twins->second.empty() && !linker.hasSource(to)) {
          if (OpId from = twins->second.front(); !linker.hasTarget(from))
            pair(from, to);
          twins->second.pop_front();
        }
        matchScopes();
      }
    }
  }

  bool isFree(OpId from, OpId to) const { return linker.survivor[from] == none && !linker.hasSource(to); }

  void pair(OpId from, OpId to) {
    linker.link(from, to, LinkKind::Same, Evidence::Inferred);
    if (linker.survivor[from] == to && linker.before.ops[from].hasRegions() && !linker.before.isRoot(from))
      scopes.emplace_back(from, to);
  }

  void matchChildren(OpId parent, OpId laterParent) {
    throwIfStopped(linker.stop);
    earlier = linker.before.children(parent);
    later = linker.after.children(laterParent);
    if (std::ranges::all_of(later, [&](OpId to) { return linker.hasSource(to); }))
      return;
    auto symbolKey = [](const Op &op) {
      return op.symbol.empty() ? 0 : hashText(op.symbol, op.hasRegions());
    };
    matchAnywhere([&](OpId from) { return symbolKey(linker.before.ops[from]); },
                  [&](OpId to) { return symbolKey(linker.after.ops[to]); });
    auto bodyKey = [](const Snapshot &snapshot, const Keys &keys, OpId op) {
      uint64_t key = 0; // A function that was renamed is known by its body.
      for (OpId inner = op + 1; !snapshot.ops[op].symbol.empty() && inner < snapshot.ops[op].end; ++inner)
        key = mix(key, keys.content[inner]);
      return key;
    };
    matchAnywhere(
        [&](OpId from) { return linker.hasTarget(from) ? 0 : bodyKey(linker.before, beforeKeys, from); },
        [&](OpId to) { return bodyKey(linker.after, afterKeys, to); });
    // Twins, such as equal constants, are told apart by their users before they are by position.
    pairTerminators();
    matchAnywhere([&](OpId from) { return beforeKeys.lineage[from]; },
                  [&](OpId to) { return afterKeys.lineage[to]; });
    followOperands();
    matchInOrder(beforeKeys.lineage, afterKeys.lineage, false);
    followOperands();
    matchInOrder(beforeKeys.content, afterKeys.content, false);
    followOperands();
    matchInOrder(beforeKeys.name, afterKeys.name, true);
    followOperands();
  }

  void pairTerminators() {
    if (earlier.empty() || !isFree(earlier.back(), later.back()))
      return;
    if (isTerminator(linker.before, earlier.back()) &&
        beforeKeys.name[earlier.back()] == afterKeys.name[later.back()])
      pair(earlier.back(), later.back());
  }

  /// Pairs ops whose key no other free op has, in any order.
  void matchAnywhere(auto beforeKey, auto afterKey) {
    constexpr OpId several = -2;
    std::unordered_map<uint64_t, std::pair<OpId, OpId>> holders;
    auto note = [&](uint64_t key, OpId std::pair<OpId, OpId>::*side, OpId op) {
      OpId &parentOp = holders.try_emplace(key, none, none).first->second.*side;
      parentOp = parentOp == none ? op : several;
    };
    for (OpId from : earlier)
      if (linker.survivor[from] == none)
        note(beforeKey(from), &std::pair<OpId, OpId>::first, from);
    for (OpId to : later)
      if (!linker.hasSource(to))
        note(afterKey(to), &std::pair<OpId, OpId>::second, to);
    for (OpId to : later) {
      auto found = holders.find(afterKey(to));
      if (found == holders.end() || found->first == 0 || found->second.second != to ||
          found->second.first < 0)
        continue;
      OpId from = found->second.first;
      if (beforeKeys.name[from] == afterKeys.name[to])
        pair(from, to);
      else if (!linker.before.ops[from].symbol.empty()) { // A function in another dialect.
        linker.link(from, to, LinkKind::Derived, Evidence::Inferred);
        scopes.emplace_back(from, to);
      }
    }
  }

  /// Aligns the two lists of siblings. Ops that are paired already keep the others in place.
  void matchInOrder(const std::vector<uint64_t> &beforeKey, const std::vector<uint64_t> &afterKey,
                    bool loose) {
    // Constants lose their locations when they are folded.
    bool isLocated = std::ranges::any_of(later, [&](OpId to) { return linker.named[to] != nullptr; });
    auto placed = [&](uint64_t key, const Op &op) {
      return isLocated && !isConstant(op) ? hashText(op.location, key) : key;
    };
    std::vector<uint64_t> a, b;
    a.reserve(earlier.size());
    b.reserve(later.size());
    for (OpId from : earlier)
      a.push_back(linker.survivor[from] != none ? linker.survivor[from]
                                                : placed(beforeKey[from], linker.before.ops[from]));
    for (OpId to : later)
      b.push_back(linker.hasSource(to) ? to : placed(afterKey[to], linker.after.ops[to]));
    for (auto [i, j] : alignSequences(a, b))
      if (isFree(earlier[i], later[j]) && (!loose || plausiblySame(earlier[i], later[j])))
        pair(earlier[i], later[j]);
  }

  /// For two ops that share only their name and place.
  bool plausiblySame(OpId from, OpId to) const {
    if (linker.hasTarget(from))
      return false;
    if (!isConstant(linker.before.ops[from]))
      return true;
    // A constant with another value is another constant, unless it is used in the same place.
    return std::ranges::any_of(linker.before.uses(linker.before.ops[from].results.begin), [&](Use use) {
      OpId user = linker.survivor[use.op];
      return user != none && use.operand < linker.after.ops[user].operands.size() &&
             linker.after.definer(linker.after.operands(user)[use.operand].value) == to;
    });
  }

  /// The same operand of the same op is made by the same op, if that reads the same or is fed alike.
  void followOperands() {
    for (OpId user : earlier | std::views::reverse) {
      OpId laterUser = linker.survivor[user];
      if (laterUser == none ||
          linker.before.ops[user].operands.size() != linker.after.ops[laterUser].operands.size())
        continue;
      for (int i = 0; i < linker.before.ops[user].operands.size(); ++i) {
        ValueId value = linker.before.operands(user)[i].value;
        OpId from = linker.before.definer(value),
             to = linker.after.definer(linker.after.operands(laterUser)[i].value);
        if (from == none || to == none || linker.hasSource(to))
          continue;
        if (beforeKeys.content[from] != afterKeys.content[to] || linker.before.ops[from].hasRegions())
          from = supplierLike(value, to, 2);
        if (from != none && isFree(from, to))
          pair(from, to);
      }
    }
  }

  /// The op that is like `to` and supplies `value`, perhaps through ops that pass their operand on and
  /// may have been folded away.
  OpId supplierLike(ValueId value, OpId to, int depth) const {
    constexpr int mostFolded = 8;
    const Snapshot &before = linker.before;
    for (int folded = 0; folded < mostFolded; ++folded) {
      OpId from = before.definer(value);
      if (from == none || isAlike(from, to, depth))
        return from;
      if (before.operands(from).empty() || linker.survivor[from] != none ||
          (!isCast(before.ops[from]) && before.operands(from)[0].type != before.values[value].type))
        break;
      value = before.operands(from)[0].value;
    }
    return none;
  }

  bool isAlike(OpId from, OpId to, int depth) const {
    const Snapshot &before = linker.before, &after = linker.after;
    if (linker.survivor[from] != none || linker.hasSource(to))
      return linker.survivor[from] == to;
    if (beforeKeys.name[from] != afterKeys.name[to] || isConstant(after.ops[to]) || !keepsBody(from, to))
      return false;
    if (isAllocation(after.ops[to])) // Its sizes may have moved into its type.
      return true;
    return std::ranges::equal(
        before.operands(from), after.operands(to), [&](const Operand &old, const Operand &now) {
          OpId supplier = now.value == none ? none : after.definer(behindCasts(after, now.value));
          return depth == 0 || supplier == none || isConstant(after.ops[supplier]) ||
                 supplierLike(old.value, supplier, depth - 1) != none;
        });
  }

  /// Whether a small body has only lost ops.
  bool keepsBody(OpId from, OpId to) const {
    constexpr int small = 64;
    auto body = [](const Snapshot &snapshot, const Keys &keys, OpId op) {
      return std::span(keys.name).subspan(op + 1, snapshot.ops[op].end - op - 1);
    };
    std::span<const uint64_t> old = body(linker.before, beforeKeys, from),
                              now = body(linker.after, afterKeys, to);
    return old.size() > small || now.size() > small ||
           std::ranges::all_of(now, [&](uint64_t name) { return std::ranges::count(old, name) > 0; });
  }

  /// Ops that changed their parent: hoisted constants, and bodies that were inlined or fused.
  void matchMoved() {
    std::unordered_map<uint64_t, std::deque<OpId>> waiting;
    auto keyOf = [](const Snapshot &snapshot, const std::vector<OpId> &functions, const Keys &keys, OpId op) {
      auto next = std::ranges::upper_bound(functions, op);
      std::string_view function = next == functions.begin() ? "" : snapshot.ops[*std::prev(next)].symbol;
      return hashText(function, keys.lineage[op]);
    };
    std::vector<OpId> functions = functionsOf(linker.before), laterFunctions = functionsOf(linker.after);
    for (OpId from = 0; from < linker.before.ops.size(); ++from)
      if (!linker.hasTarget(from) && isConstant(linker.before.ops[from]))
        waiting[keyOf(linker.before, functions, beforeKeys, from)].push_back(from);
    for (OpId to = 0; to < linker.after.ops.size(); ++to) {
      if (linker.hasSource(to) || !isConstant(linker.after.ops[to]))
        continue;
      if (std::deque<OpId> &twins = waiting[keyOf(linker.after, laterFunctions, afterKeys, to)];
          !twins.empty()) {
        pair(twins.front(), to);
        twins.pop_front();
      }
    }
  }

  LinkBuilder &linker;
  Keys beforeKeys, afterKeys;
  std::deque<std::pair<OpId, OpId>> scopes; ///< Paired ops whose children are still to be matched.
  std::vector<OpId> earlier, later;         ///< The children of the current pair.
};

} // namespace

void linkByStructure(LinkBuilder &linker) {
  if (std::ranges::any_of(linker.sources, &std::vector<Link>::empty))
    Matcher(linker).run();
}

} // namespace lowerscope
