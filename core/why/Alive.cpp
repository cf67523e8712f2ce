// Says why an op is still there: the shortest chain of uses from it to something that cannot be removed.
#include "core/ir/Liveness.h"
#include "core/ir/OpTraits.h"
#include "core/why/Why.h"

namespace lowerscope {
namespace {

Reason ofSymbol(const Question &question, const Snapshot &snapshot) {
  constexpr size_t mostListed = 12;
  const Op &op = snapshot.ops[question.op.op];
  Reason reason{.kind = "alive", .evidence = Evidence::Exact};
  int count = 0;
  for (OpId user = 0; user < snapshot.ops.size(); ++user)
    if (!snapshot.encloses(question.op.op, user) && snapshot.ops[user].symbol != op.symbol &&
        mentions(snapshot, user, concat('@', op.symbol)) && count++ < mostListed)
      reason.related.push_back(question.mention({question.op.step, user}, "use"));
  if (count > 0) {
    reason.explanation = concat('@', op.symbol, " is named by ", counted(count, "op"), '.');
  } else if (hasKeyword(snapshot, question.op.op, "private")) {
    reason.kind = "unused";
    reason.explanation = concat("Nothing names @", op.symbol,
                                ", and it is private. It stays until a pass such as symbol-dce removes it.");
  } else {
    reason.explanation =
        concat("Nothing here names @", op.symbol, ", but it is not private, so another module may.");
  }
  return reason;
}

/// Its results' users; for a terminator, the op that it hands its values to.
std::vector<OpId> dependantsOf(const Snapshot &snapshot, OpId op) {
  std::vector<OpId> ops;
  for (ValueId result : snapshot.ops[op].results.ids())
    for (Use use : snapshot.uses(result))
      ops.push_back(use.op);
  if (isTerminator(snapshot, op) && snapshot.ops[op].parent != none)
    ops.push_back(snapshot.ops[op].parent);
  return ops;
}

std::vector<Reason> askAlive(const Question &question) {
  SnapshotPtr snapshot = question.analysis.plainSnapshot(question.op.step);
  auto [step, asked] = question.op;
  if (snapshot->ops[asked].is(Trait::Module))
    return {};
  if (!snapshot->ops[asked].symbol.empty() && snapshot->ops[asked].results.size() == 0)
    return {ofSymbol(question, *snapshot)};
  if (!liveOps(*snapshot)[asked])
    return {{.kind = "unused",
             .explanation = "Nothing that has an effect needs it. It stays until a pass such as canonicalize "
                            "or cse removes it, which those do only if they know it to have no effect.",
             .evidence = snapshot->ops[asked].is(Trait::Pure) ? Evidence::Exact : Evidence::Inferred}};

  auto effectIn = [&](OpId op) {
    auto inner = std::views::iota(op, snapshot->ops[op].end);
    auto found = std::ranges::find_if(inner, [&](OpId one) { return hasEffect(*snapshot, one); });
    return found == inner.end() ? none : *found;
  };
  std::map<OpId, OpId> reachedFrom{{asked, none}};
  std::vector<OpId> queue{asked};
  auto holds = [&](OpId op) {
    return isReturn(*snapshot, op) || snapshot->ops[op].successors.size() > 0 || effectIn(op) != none;
  };
  size_t next = 0;
  for (; next < queue.size() && !holds(queue[next]); ++next)
    for (OpId dependant : dependantsOf(*snapshot, queue[next]))
      if (reachedFrom.emplace(dependant, queue[next]).second)
        queue.push_back(dependant);
  if (next == queue.size())
    return {};

  OpId root = queue[next], effect = effectIn(root);
  std::vector<OpId> chain;
  for (OpId op = root; op != asked; op = reachedFrom.at(op))
    chain.push_back(op);
  std::ranges::reverse(chain);
  std::string why = isReturn(*snapshot, root) ? "returns from the function"
                    : effect == none          ? "leads to another block"
                    : effect == root
                        ? "has an effect"
                        : concat("holds ", question.name({step, effect}), ", which has an effect");
  Reason reason{.kind = "alive",
                .evidence = effect != none && snapshot->ops[effect].info->isGuessed ? Evidence::Inferred
                                                                                    : Evidence::Exact};
  constexpr size_t shownAtEachEnd = 4;
  for (size_t i = 0; i < chain.size(); ++i)
    if (i < shownAtEachEnd || i + shownAtEachEnd >= chain.size())
      reason.related.push_back(question.mention({step, chain[i]}, i == 0 ? "use" : "then"));
  size_t users = dependantsOf(*snapshot, asked).size();
  reason.explanation =
      chain.empty()
          ? concat("It ", why, '.')
          : concat(users > 1 ? concat("It has ", users, " uses. One is ") : "It is used by ",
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
