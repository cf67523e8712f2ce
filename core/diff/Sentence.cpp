#include "core/diff/Sentence.h"

#include "core/ir/OpTraits.h"
#include "core/ir/Type.h"
#include "core/support/Text.h"

#include <map>
#include <set>

namespace lowerscope {
namespace {

/// What happened to ops, the most telling first.
enum class Verb {
  Became,
  Inlined,
  Fused,
  Rewritten,
  Merged,
  Removed,
  Added,
  Retyped,
  Fed,
  Reweighted,
  Changed,
  Moved
};

/// Changes that one clause can tell.
struct Group {
  Verb verb;
  bool isMinor;
  std::map<std::string_view, int> subjects; ///< How many of each kind of op.
  std::string_view outcome;
  std::set<std::string_view> companions; ///< Made beside the outcome in every one of the changes.
  int count = 0;
};

/// It serves other ops, and does none of the program's work.
bool isMinor(const Snapshot &snapshot, OpId id) {
  const Op &op = snapshot.ops[id];
  return isAuxiliary(snapshot, id) || isCast(op) || isAllocation(op) || op.is(Trait::Dim) ||
         (op.is(Trait::Terminator) && op.successors.size() == 0 && !isReturn(snapshot, id));
}

/// The ops that do work, without those nested in others of the list.
std::vector<OpId> workers(const Snapshot &snapshot, const std::vector<OpId> &ops) {
  std::vector<OpId> found;
  for (OpId op : ops)
    if ((found.empty() || !snapshot.encloses(found.back(), op)) && !isMinor(snapshot, op))
      found.push_back(op);
  return found;
}

/// Whether the op came or went with the op around it.
bool followsParent(const StepDiff &diff, const Snapshot &snapshot, const std::vector<int> &changeOf,
                   OpId op) {
  OpId parent = snapshot.ops[op].parent;
  if (parent == none || changeOf[parent] == none || !snapshot.ops[parent].symbol.empty())
    return false;
  ChangeStatus status = diff.changes[changeOf[parent]].status;
  return status != ChangeStatus::Changed && status != ChangeStatus::Moved;
}

/// The calls of the change that are gone, where it has ops of another function too.
std::map<std::string_view, int> inlinedCalls(const StepDiff &diff, const OpChange &change) {
  const Snapshot &before = *diff.before;
  std::map<std::string_view, int> calls;
  std::set<OpId> functions;
  for (OpId op : change.before) {
    functions.insert(enclosingFunction(before, op));
    if (before.ops[op].is(Trait::Call) && diff.lineage->survivorOf(op) == none)
      ++calls[before.ops[op].name];
  }
  if (functions.size() < 2 ||
      std::ranges::all_of(change.before, [&](OpId op) { return before.ops[op].is(Trait::Call); }))
    calls.clear();
  return calls;
}

Group groupOfRewrite(const StepDiff &diff, const OpChange &change) {
  const Snapshot &before = *diff.before, &after = *diff.after;
  if (std::map<std::string_view, int> calls = inlinedCalls(diff, change); !calls.empty()) {
    int count = 0;
    for (auto [name, ofName] : calls)
      count += ofName;
    return {.verb = Verb::Inlined,
            .isMinor = false,
            .subjects = std::move(calls),
            .outcome = {},
            .companions = {},
            .count = count};
  }
  OpId from = principalOp(before, change.before), to = principalOp(after, change.after);
  if (OpId self = diff.lineage->survivorOf(from);
      self != none && after.ops[self].name == before.ops[from].name)
    to = self;
  Group group{.verb = Verb::Became,
              .isMinor = isMinor(before, from),
              .subjects = {{before.ops[from].name, 1}},
              .outcome = after.ops[to].name,
              .companions = {},
              .count = 1};
  int alike = std::ranges::count(change.before, group.outcome, [&](OpId op) { return before.ops[op].name; });
  if (group.outcome != before.ops[from].name) {
    for (OpId op : workers(after, change.after))
      if (after.ops[op].name != group.outcome &&
          looksShaped(after.results(op).empty() ? "" : after.results(op)[0].type))
        group.companions.insert(after.ops[op].name);
  } else if (alike >
             std::ranges::count(change.after, group.outcome, [&](OpId op) { return after.ops[op].name; })) {
    group = {.verb = diff.lineage->formerSelfOf(to) != none && change.after.size() == 1 ? Verb::Merged
                                                                                        : Verb::Fused,
             .isMinor = group.isMinor,
             .subjects = {{group.outcome, alike}},
             .outcome = {},
             .companions = {},
             .count = alike};
  } else if (std::vector<OpId> made = workers(after, change.after);
             made.size() == 2 && std::erase(made, to) == 1) {
    group = {.verb = Verb::Added,
             .isMinor = false,
             .subjects = {{after.ops[made[0]].name, 1}},
             .outcome = {},
             .companions = {},
             .count = 1};
  } else {
    group = {.verb = Verb::Rewritten,
             .isMinor = group.isMinor,
             .subjects = group.subjects,
             .outcome = {},
             .companions = {},
             .count = 1};
  }
  return group;
}

std::optional<Group> groupOf(const StepDiff &diff, const OpChange &change,
                             const std::map<OpId, Verb> &retyped) {
  if (change.status == ChangeStatus::Rewritten && !change.before.empty() && !change.after.empty())
    return groupOfRewrite(diff, change);
  bool isGone = change.after.empty();
  const Snapshot &snapshot = isGone ? *diff.before : *diff.after;
  OpId op = principalOp(snapshot, isGone ? change.before : change.after);
  if (followsParent(diff, snapshot, isGone ? diff.changeOfBefore : diff.changeOfAfter, op))
    return std::nullopt;
  bool isDuplicate = isGone && std::ranges::any_of(diff.lineage->targetsOf(op), [&](const Link &link) {
                       return diff.after->ops[link.after].name == snapshot.ops[op].name;
                     });
  bool hasOtherWeights = change.status == ChangeStatus::Changed &&
                         diff.before->ops[change.before[0]].weightsHash != snapshot.ops[op].weightsHash;
  Verb verb = isGone                                 ? isDuplicate ? Verb::Merged : Verb::Removed
              : change.before.empty()                ? Verb::Added
              : change.status == ChangeStatus::Moved ? Verb::Moved
              : retyped.contains(op)                 ? retyped.at(op)
              : hasOtherWeights                      ? Verb::Reweighted
                                                     : Verb::Changed;
  return Group{.verb = verb,
               .isMinor = (isMinor(snapshot, op) && !hasOtherWeights) || verb == Verb::Moved,
               .subjects = {{snapshot.ops[op].name, 1}},
               .outcome = {},
               .companions = {},
               .count = 1};
}

void absorb(Group &into, const Group &other) {
  into.count += other.count;
  for (auto [name, count] : other.subjects)
    into.subjects[name] += count;
  std::erase_if(into.companions, [&](std::string_view name) { return !other.companions.contains(name); });
}

/// Groups with one fate become one, where naming each kind of op would fill the sentence.
std::vector<Group> gather(const StepDiff &diff, const std::function<bool(const OpChange &)> &isTold) {
  std::map<OpId, Verb> retyped;
  for (const TypeChange &change : diff.types)
    retyped.emplace(change.op, Verb::Retyped);
  for (const OpChange &change : diff.changes)
    if (change.status == ChangeStatus::Changed &&
        !std::ranges::equal(diff.before->operands(change.before[0]), diff.after->operands(change.after[0]),
                            [](const Operand &a, const Operand &b) { return a.type == b.type; }) &&
        diff.before->operands(change.before[0]).size() == diff.after->operands(change.after[0]).size())
      retyped.emplace(change.after[0], Verb::Fed);
  std::map<std::tuple<bool, Verb, std::string_view>, std::map<std::string_view, Group>> byFate;
  for (const OpChange &change : diff.changes) {
    if (std::optional<Group> one =
            !isTold || isTold(change) ? groupOf(diff, change, retyped) : std::nullopt) {
      auto [known, isNew] =
          byFate[{one->isMinor, one->verb, one->outcome}].emplace(one->subjects.begin()->first, *one);
      if (!isNew)
        absorb(known->second, *one);
    }
  }
  std::vector<Group> groups;
  for (const auto &[fate, kinds] : byFate) {
    groups.push_back(kinds.begin()->second);
    for (const auto &[name, group] : kinds | std::views::drop(1))
      absorb(groups.back(), group);
  }
  // An op that needs others beside it says more about a pass than one that is only renamed.
  std::ranges::stable_sort(groups, {}, [](const Group &group) {
    return std::tuple(group.isMinor, group.verb > Verb::Fused, group.companions.empty(), -group.count);
  });
  return groups;
}

std::string_view dialectOf(std::string_view name) {
  return name.substr(0, name.find('.'));
}

std::string subjectOf(const Group &group) {
  std::string_view dialect = dialectOf(group.subjects.begin()->first);
  std::vector<std::string> kinds;
  kinds.reserve(group.subjects.size());
  for (auto [name, count] : group.subjects)
    kinds.push_back(concat(count, ' ', name));
  if (kinds.size() <= 2)
    return join(kinds, " and ");
  return concat(group.count, ' ',
                dialect == dialectOf(group.subjects.rbegin()->first) ? concat(dialect, ' ') : "", "ops");
}

std::string companionsOf(const Group &group) {
  std::vector<std::string> names;
  for (std::string_view name : group.companions | std::views::take(2)) {
    if (std::ranges::count(name, '.') == 1)
      consume(name, concat(dialectOf(group.outcome), '.'));
    names.push_back(concat(contains("aeiou", name.substr(0, 1)) ? "an " : "a ", name));
  }
  return names.empty() ? "" : concat(group.count > 1 ? ", each with " : ", with ", join(names, " and "));
}

std::string clauseOf(const Group &group) {
  constexpr std::array predicates{"became ",
                                  "% inlined",
                                  "% fused",
                                  "% rewritten",
                                  "",
                                  "% removed",
                                  "% added",
                                  "changed types",
                                  "got operands of other types",
                                  "got other weights",
                                  "changed operands or attributes",
                                  "moved"};
  if (group.verb == Verb::Merged)
    return subjectOf(group) +
           (group.count == 1 ? " was merged as a duplicate" : " were merged as duplicates");
  return concat(subjectOf(group), ' ',
                replaceAll(predicates.at(size_t(group.verb)), "%", group.count == 1 ? "was" : "were"),
                group.outcome, companionsOf(group));
}

} // namespace

std::string sentenceOf(const StepDiff &diff, const std::function<bool(const OpChange &)> &isTold) {
  constexpr size_t mostClauses = 3;
  std::vector<std::string> clauses;
  int others = 0;
  for (const Group &group : gather(diff, isTold)) {
    if (clauses.size() < mostClauses)
      clauses.push_back(clauseOf(group));
    else
      others += group.count;
  }
  if (others > 0)
    clauses.push_back(concat("and ", counted(others, "other change")));
  if (clauses.empty())
    return diff.types.empty() || isTold ? "No op changed."
                                        : concat(counted(diff.types.size(), "type"), " changed.");
  return join(clauses, "; ") + '.';
}

std::string sentenceOf(const StepDiff &diff, const Step &step) {
  if (diff.from == diff.to)
    return "";
  if (step.status == StepStatus::Done || step.isInput() || diff.from != step.before)
    return sentenceOf(diff);
  if (step.changed)
    return sentenceOf(diff) +
           (step.status == StepStatus::Failed ? " Then the step failed." : " It did not end.");
  return step.status == StepStatus::Failed ? "The pass failed, and left the IR as it was."
                                           : "The pass did not end. This is the IR that it started from.";
}

} // namespace lowerscope
