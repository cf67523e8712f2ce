// Says why an op is still there: the shortest chain of uses from it to something that cannot be removed.
#include "core/ir/Liveness.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/why/Why.h"

namespace lowerscope {
namespace {

std::string symbolOf(const Snapshot &snapshot, OpId op) {
  return snapshot.ops[op].symbol.empty() ? unquote(snapshot.attribute(op, "sym_name").value_or(""))
                                         : std::string(snapshot.ops[op].symbol);
}

Reason ofSymbol(const Question &question, const Snapshot &snapshot) {
  constexpr size_t mostListed = 12;
  OpId asked = question.op.op, table = snapshot.ops[asked].parent;
  std::string symbol = symbolOf(snapshot, asked);
  // From anywhere but its own module, a symbol is named through that module.
  auto names = [&](OpId user) {
    OpId around = snapshot.ops[user].parent;
    while (around != table && around != none && !snapshot.ops[around].is(Trait::Module))
      around = snapshot.ops[around].parent;
    return mentions(snapshot, user, concat('@', symbol)) &&
           (around == table || (table != none && !snapshot.ops[table].symbol.empty() &&
                                mentions(snapshot, user, concat('@', snapshot.ops[table].symbol))));
  };
  Reason reason{.kind = "alive", .evidence = Evidence::Exact};
  int count = 0;
  for (OpId user = 0; user < snapshot.ops.size(); ++user)
    if (!snapshot.encloses(asked, user) && names(user) && symbolOf(snapshot, user) != symbol &&
        count++ < mostListed)
      reason.related.push_back(question.mention({question.op.step, user}, "use"));
  if (count > 0) {
    reason.explanation = concat('@', symbol, " is named by ", counted(count, "op"), '.');
  } else if (hasKeyword(snapshot, asked, "private") ||
             snapshot.attribute(asked, "sym_visibility") == "\"private\"") {
    reason.kind = "unused";
    reason.explanation = concat("Nothing else names @", symbol,
                                ", and it is private. It stays until a pass such as symbol-dce removes it.");
  } else {
    reason.explanation =
        concat("Nothing here names @", symbol, ", but it is not private, so another module may.");
  }
  return reason;
}

/// The values that depend on one use. A loop or a branch hands each of its values on by itself.
std::vector<ValueId> valuesAfter(const Snapshot &snapshot, Use use) {
  bool ends = isTerminator(snapshot, use.op) && snapshot.ops[use.op].parent != none;
  OpId owner = ends ? snapshot.ops[use.op].parent : use.op;
  const Op &op = snapshot.ops[owner];
  int fromEnd = snapshot.ops[use.op].operands.size() - use.operand;
  bool isCarried = op.info->yields == Yields::Carried && fromEnd <= op.results.size() &&
                   fromEnd <= snapshot.entryArguments(owner).size();
  if (isCarried)
    return {op.results.end - fromEnd, snapshot.entryArguments(owner).end - fromEnd};
  if (ends && op.info->yields == Yields::Results && fromEnd <= op.results.size())
    return {op.results.end - fromEnd};
  return {op.results.ids().begin(), op.results.ids().end()};
}

OpId effectIn(const Snapshot &snapshot, OpId op) {
  auto inner = std::views::iota(op, snapshot.ops[op].end);
  auto found = std::ranges::find_if(inner, [&](OpId one) { return hasEffect(snapshot, one); });
  return found == inner.end() ? none : *found;
}

/// The op that cannot go if this one stands in it or is it, or none.
OpId rootAt(const Snapshot &snapshot, OpId op) {
  if (isReturn(snapshot, op) || snapshot.ops[op].successors.size() > 0)
    return op;
  OpId owner = isTerminator(snapshot, op) && snapshot.ops[op].parent != none ? snapshot.ops[op].parent : op;
  bool handsOnValues = owner != op && (snapshot.ops[owner].info->yields == Yields::Carried ||
                                       snapshot.ops[owner].info->yields == Yields::Results);
  return !handsOnValues && effectIn(snapshot, owner) != none ? owner : none;
}

/// From the op's first user to a root. Empty where there is no such chain.
std::vector<OpId> chainFrom(const Snapshot &snapshot, OpId start) {
  struct Reached {
    ValueId value;
    OpId user; ///< Of the value before it.
    int from;
  };
  std::vector<Reached> queue;
  std::set<ValueId> seen;
  for (ValueId result : snapshot.ops[start].results.ids())
    queue.push_back({result, none, none});
  for (int next = 0; next < queue.size(); ++next)
    for (Use use : snapshot.uses(queue[next].value)) {
      if (OpId root = rootAt(snapshot, use.op); root != none) {
        std::vector<OpId> chain{root};
        for (int at = next; queue[at].user != none; at = queue[at].from)
          chain.push_back(queue[at].user);
        std::ranges::reverse(chain);
        return chain;
      }
      for (ValueId value : valuesAfter(snapshot, use))
        if (seen.insert(value).second)
          queue.push_back({value, use.op, next});
    }
  return {};
}

std::vector<Reason> askAlive(const Question &question) {
  SnapshotPtr held = question.analysis.snapshot(question.op.step, question.stop);
  const Snapshot &snapshot = *held;
  auto [step, asked] = question.op;
  const Op &op = snapshot.ops[asked];
  if (op.is(Trait::Module) || (isTerminator(snapshot, asked) && rootAt(snapshot, asked) != asked))
    return {};
  if (op.results.size() == 0 && !symbolOf(snapshot, asked).empty())
    return {ofSymbol(question, snapshot)};
  bool isRoot = rootAt(snapshot, asked) == asked;
  std::vector<OpId> chain = isRoot ? std::vector<OpId>() : chainFrom(snapshot, asked);
  if (!isRoot && chain.empty())
    return {{.kind = "unused",
             .explanation =
                 liveOps(snapshot)[asked]
                     ? "It only feeds a result of a loop or a branch that nothing uses. It stays until a "
                       "pass such as remove-dead-values drops that result."
                     : "Nothing that has an effect needs it. It stays until a pass such as canonicalize or "
                       "cse removes it, which those do only if they know it to have no effect.",
             .evidence = op.is(Trait::Pure) ? Evidence::Exact : Evidence::Inferred}};

  OpId root = isRoot ? asked : chain.back(), effect = effectIn(snapshot, root);
  std::string why = isReturn(snapshot, root) ? "returns from the function"
                    : effect == none         ? "leads to another block"
                    : effect == root
                        ? "has an effect"
                        : concat("holds ", question.name({step, effect}), ", which has an effect");
  Reason reason{.kind = "alive",
                .evidence = effect != none && snapshot.ops[effect].info->isGuessed ? Evidence::Inferred
                                                                                   : Evidence::Exact};
  constexpr size_t shownAtEachEnd = 4;
  for (size_t i = 0; i < chain.size(); ++i)
    if (i < shownAtEachEnd || i + shownAtEachEnd >= chain.size())
      reason.related.push_back(question.mention({step, chain[i]}, i == 0 ? "use" : "then"));
  size_t uses = 0;
  for (ValueId result : op.results.ids())
    uses += snapshot.uses(result).size();
  reason.explanation =
      isRoot ? concat("It ", why, '.')
             : concat(uses > 1 ? concat("It has ", uses, " uses. One is by ") : "It is used by ",
                      question.name({step, chain[0]}),
                      chain.size() == 1
                          ? ""
                          : concat(", which leads",
                                   chain.size() == 2 ? "" : " over " + counted(chain.size() - 2, "more op"),
                                   " to ", question.name({step, root})),
                      ". That ", why, '.');
  return {reason};
}

const Registered<WhyRule> rule({"uses", askAlive});

} // namespace
} // namespace lowerscope
