// Warns of a static size or a rank that a result or a signature has lost by the end.
#include "core/analysis/TypeHistory.h"
#include "core/explain/Checks.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/FunctionType.h"
#include "core/ir/Liveness.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>
#include <map>
#include <set>

namespace lowerscope {
namespace {

/// Whether `now` has the shape of `old`, but for something that it no longer knows.
bool hasLostShape(const Type &old, const Type &now) {
  if (!old.ranked || !now.isDynamic())
    return false;
  return !now.ranked || (diffTypes(old, now).verdict == TypeVerdict::Lost && old.rank() == now.rank() &&
                         old.dims != now.dims);
}

/// Whether no cast, on either side, has what the value lacks.
bool staysLost(const Type &old, const Snapshot &snapshot, ValueId value) {
  auto lacks = [&](ValueId other) { return hasLostShape(old, parseType(snapshot.values[other].type)); };
  return lacks(value) && lacks(behindCasts(snapshot, value)) &&
         std::ranges::none_of(snapshot.uses(value), [&](Use use) {
           const Op &user = snapshot.ops[use.op];
           return isCast(user) && user.results.size() == 1 && looksShaped(snapshot.results(use.op)[0].type) &&
                  !lacks(user.results.begin);
         });
}

/// An op that was put into a loop works on a tile, and the last tile may be smaller.
int loopsAround(const Snapshot &snapshot, OpId op) {
  int count = 0;
  for (op = snapshot.ops[op].parent; op != none; op = snapshot.ops[op].parent)
    count += snapshot.ops[op].is(Trait::Loop);
  return count;
}

Explanation explain(const std::string &what, std::string_view old, std::string_view now) {
  return {.kind = FindingKind::LostSize,
          .headline = concat(what, " was ", spellType(old), " and ends as ", spellType(now), '.'),
          .table = shapeTable({{"input", parseType(old)}, {"at the end", parseType(now), true}}),
          .advice = "No later pass brings the size back, so buffers and loops become dynamic and callers see "
                    "another type. Build the new type from the old one, or add a pass that infers shapes."};
}

/// The last step in which more than materializations have a shape.
int lastStepWithShapes(const Analysis &analysis, const std::vector<int> &steps) {
  for (int step : steps | std::views::reverse) {
    SnapshotPtr snapshot = analysis.plainSnapshot(step);
    if (std::ranges::any_of(snapshot->values, [&](const Value &value) {
          return looksShaped(value.type) && !value.type.starts_with("vector") &&
                 (value.op == none || !isAuxiliary(*snapshot, value.op));
        }))
      return step;
  }
  return steps.front();
}

struct Signature {
  OpId function = none;
  FunctionType type;
};

std::map<std::string, Signature> signaturesIn(const Snapshot &snapshot) {
  std::map<std::string, Signature> signatures;
  for (OpId function : functionsOf(snapshot))
    if (std::optional<FunctionType> type = functionTypeOf(snapshot, function))
      signatures[qualifiedName(snapshot, function)] = {function, std::move(*type)};
  return signatures;
}

class Search {
public:
  Search(const Analysis &analysis, std::stop_token stop)
      : analysis(analysis), stop(std::move(stop)), steps(changingSteps(analysis.trace())),
        last(lastStepWithShapes(analysis, steps)), input(analysis.plainSnapshot(steps.front())),
        end(analysis.plainSnapshot(last)) {}

  std::vector<Finding> run() {
    if (last == steps.front() || !mayHaveLost())
      return {};
    std::map<std::string, Signature> finals = signaturesIn(*end);
    for (const auto &[name, old] : signaturesIn(*input))
      if (auto now = finals.find(name); now != finals.end())
        for (auto side : {&FunctionType::inputs, &FunctionType::results})
          compareSignatures(name, old.type.*side, now->second.type.*side, side);
    // Inferred links are quick, and rule out most runs before the tool is asked.
    if (findings.empty() && !lostResults(Analysis(analysis.tracePtr(), nullptr)).empty())
      for (ValueId value : lostResults(analysis))
        blameResult(value);
    return std::move(findings);
  }

private:
  using Side = std::vector<std::string> FunctionType::*;

  bool mayHaveLost() const {
    auto typesIn = [](const Snapshot &snapshot) {
      std::set<std::string_view> texts;
      for (const Value &value : snapshot.values)
        texts.insert(value.type);
      std::vector<Type> types(texts.size());
      std::ranges::transform(texts, types.begin(), parseType);
      return types;
    };
    std::vector<Type> olds = typesIn(*input);
    return std::ranges::any_of(typesIn(*end), [&](const Type &now) {
      return now.isDynamic() &&
             std::ranges::any_of(olds, [&](const Type &old) { return hasLostShape(old, now); });
    });
  }

  void compareSignatures(const std::string &name, const std::vector<std::string> &olds,
                         const std::vector<std::string> &nows, Side side) {
    for (size_t i = 0; olds.size() == nows.size() && i < olds.size(); ++i) {
      Type old = parseType(olds[i]);
      OpRef lostAt;
      for (int step : hasLostShape(old, parseType(nows[i])) ? steps : std::vector<int>()) {
        Signature now = signaturesIn(*analysis.plainSnapshot(step))[name];
        bool lacks = i < (now.type.*side).size() && hasLostShape(old, parseType((now.type.*side)[i]));
        if (step <= last && lacks != bool(lostAt))
          lostAt = {step, lacks ? now.function : none};
      }
      if (lostAt)
        findings.push_back(warningAt(
            analysis, lostAt,
            explain(concat(side == &FunctionType::inputs ? "Argument " : "Result ", i, " of ", name), olds[i],
                    nows[i]),
            stop));
    }
  }

  /// Values of the input.
  std::vector<ValueId> lostResults(const Analysis &linked) const {
    constexpr size_t mostResults = 20;
    StepDiffPtr diff = linked.diff(steps.front(), last, stop);
    std::vector<bool> live = liveOps(*diff->after);
    std::vector<ValueId> lost;
    for (const TypeChange &change : diff->types)
      if (const Value &old = diff->before->values[change.before];
          lost.size() < mostResults && old.op != none && !isCast(diff->before->ops[old.op]) &&
          live[change.op] && loopsAround(*diff->after, change.op) <= loopsAround(*diff->before, old.op) &&
          staysLost(parseType(old.type), *diff->after, change.after))
        lost.push_back(change.before);
    return lost;
  }

  void blameResult(ValueId value) {
    const Value &old = input->values[value];
    std::vector<TypeStage> stages = typeHistoryOf(analysis, {steps.front(), old.op}, old.index, stop);
    std::erase_if(stages,
                  [&](const TypeStage &stage) { return stage.step > last || !looksShaped(stage.type); });
    auto lacks = [&](const TypeStage &stage) {
      return hasLostShape(parseType(stages[0].type), parseType(stage.type));
    };
    auto lost = std::ranges::find_if_not(stages | std::views::reverse, lacks).base();
    if (lost != stages.end())
      findings.push_back(warningAt(
          analysis, {lost->step, lost->op},
          explain(concat("The result of ", input->ops[old.op].name), stages[0].type, stages.back().type),
          stop));
  }

  const Analysis &analysis;
  std::stop_token stop;
  std::vector<int> steps;
  int last;
  SnapshotPtr input, end;
  std::vector<Finding> findings;
};

std::vector<Finding> findLostSizes(const Analysis &analysis, const std::stop_token &stop) {
  // Reading the steps from the end is costly, and needless where no type can be dynamic. A dialect's own type
  // may lack its rank without any sign.
  if (std::ranges::none_of(changingSteps(analysis.trace()), [&](int step) {
        std::string_view text = analysis.trace().steps[step].ir->text;
        return contains(text, "?") || contains(text, "*") || contains(text, " !");
      }))
    return {};
  return Search(analysis, stop).run();
}

const Registered<RunCheck> check({"lost-sizes", findLostSizes});

} // namespace
} // namespace lowerscope
