#include "core/diff/ValuePairing.h"

#include "core/ir/OpTraits.h"

#include <algorithm>

namespace lowerscope {
namespace {

class ValuePairer {
public:
  explicit ValuePairer(StepDiff &diff) : diff(diff), before(*diff.before), after(*diff.after) {}

  void run() {
    diff.formerValue.assign(after.values.size(), none);
    for (const Link &link : diff.lineage->links()) {
      bool sameFunction = !before.ops[link.before].symbol.empty() &&
                          before.ops[link.before].symbol == after.ops[link.after].symbol;
      if (link.kind == LinkKind::Same && !(changesShape(link) && pairReplacements(link.before)))
        pairAll(before.ops[link.before].results, after.ops[link.after].results);
      if (link.kind == LinkKind::Same || sameFunction)
        pairAll(before.entryArguments(link.before), after.entryArguments(link.after));
    }
    for (const OpChange &change : diff.changes)
      if (change.status == ChangeStatus::Rewritten)
        for (OpId from : change.before)
          if (diff.lineage->survivorOf(from) == none)
            pairReplacements(from);

    for (ValueId value = 0; value < after.values.size(); ++value) {
      std::string_view old = diff.formerType(value), now = after.values[value].type;
      TypeVerdict verdict = old.empty() || now.empty() ? TypeVerdict::Same : diffTypes(old, now).verdict;
      const Value &info = after.values[value];
      if (verdict != TypeVerdict::Same)
        diff.types.push_back({.before = diff.formerValue[value],
                              .after = value,
                              .op = info.op != none ? info.op : after.blocks[info.block].parent,
                              .verdict = verdict});
    }
    std::ranges::stable_sort(diff.types, {}, &TypeChange::op);
  }

private:
  void pairAll(Span earlier, Span later) {
    if (earlier.size() != later.size())
      return;
    std::vector<ValueId> reordered = findReordering(earlier, later);
    for (int i = 0; i < earlier.size(); ++i)
      diff.formerValue[later.begin + i] = reordered.empty() ? earlier.begin + i : reordered[i];
  }

  /// A pass may put a loop's values in another order. For each later value, the earlier one; or nothing,
  /// unless only that order explains their types.
  std::vector<ValueId> findReordering(Span earlier, Span later) const {
    constexpr int mostValues = 64;
    auto fits = [&](ValueId old, ValueId now) {
      std::string_view was = before.values[old].type, is = after.values[now].type;
      return was == is || diffTypes(was, is).verdict != TypeVerdict::Conflict;
    };
    if (earlier.size() < 2 || earlier.size() > mostValues ||
        std::ranges::equal(earlier.ids(), later.ids(), fits))
      return {};
    std::vector<ValueId> left(earlier.ids().begin(), earlier.ids().end()), order;
    for (ValueId now : later.ids()) {
      auto found = std::ranges::find_if(left, [&](ValueId old) { return fits(old, now); });
      if (found == left.end())
        return {};
      order.push_back(*found);
      left.erase(found);
    }
    return order;
  }

  /// Such an op may have handed its users over to a new one, which restores the shape.
  bool changesShape(const Link &same) const {
    return diff.lineage->targetsOf(same.before).size() > 1 &&
           !std::ranges::equal(before.results(same.before), after.results(same.after),
                               [](const Value &old, const Value &now) {
                                 return diffTypes(old.type, now.type).verdict != TypeVerdict::Conflict;
                               });
  }

  bool madeFrom(OpId to, OpId from) const {
    return to != none && std::ranges::count(diff.lineage->sourcesOf(to), from, &Link::before) > 0;
  }

  /// Whether `to`, or an op around it, was made from `from`.
  bool within(OpId to, OpId from) const {
    while (to != none && !madeFrom(to, from))
      to = after.ops[to].parent;
    return to != none;
  }

  /// Says whether any result found one.
  bool pairReplacements(OpId from) {
    bool paired = false;
    Span results = before.ops[from].results;
    std::vector<ValueId> used, unused;
    for (const Link &link : diff.lineage->targetsOf(from)) {
      if (link.kind != LinkKind::Derived || within(after.ops[link.after].parent, from))
        continue;
      for (ValueId value : after.ops[link.after].results.ids()) {
        std::span<const Use> uses = after.uses(value);
        if (std::ranges::any_of(uses, [&](Use use) { return !within(use.op, from); }))
          used.push_back(value);
        else if (uses.empty())
          unused.push_back(value);
      }
    }
    // What others use stands for the old results. Shared helpers, such as constants, come earlier.
    for (int i = 0; i < results.size(); ++i) {
      ValueId result = results.end - 1 - i;
      bool shaped = looksShaped(before.values[result].type);
      std::vector<ValueId> &candidates = used.empty() && before.uses(result).empty() ? unused : used;
      auto found = std::ranges::find_if(candidates | std::views::reverse, [&](ValueId value) {
        return couldReplace(before.values[result].type, after.values[value].type, shaped);
      });
      if (found == candidates.rend())
        continue;
      ValueId replacement = behindMaterialization(*found, result, from);
      candidates.erase(std::next(found).base(), candidates.end());
      if (diff.formerValue[replacement] == none)
        diff.formerValue[replacement] = result;
      paired = true;
    }
    return paired;
  }

  /// A rewrite hands its users the shape that they had, so a value of another shape is a helper.
  static bool couldReplace(std::string_view old, std::string_view now, bool shaped) {
    if (!looksShaped(now))
      return !shaped || !now.starts_with("i");
    return shaped && diffTypes(old, now).verdict != TypeVerdict::Conflict;
  }

  /// A cast back to the old type only serves old users. The news is the value that it is cast from.
  ValueId behindMaterialization(ValueId value, ValueId old, OpId from) const {
    OpId op = after.values[value].op;
    if (!isCast(after.ops[op]) || after.values[value].type != before.values[old].type ||
        after.operands(op).size() != 1)
      return value;
    ValueId source = after.operands(op)[0].value;
    return madeFrom(after.definer(source), from) ? source : value;
  }

  StepDiff &diff;
  const Snapshot &before, &after;
};

} // namespace

void pairValues(StepDiff &diff) {
  ValuePairer(diff).run();
}

} // namespace lowerscope
