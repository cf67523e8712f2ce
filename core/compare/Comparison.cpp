#include "core/compare/Comparison.h"

#include "core/ir/Distinct.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Sequence.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// Ids follow the order of the text, so two snapshots of one structure have the same ids.
bool isSameIr(const Snapshot &a, const Snapshot &b) {
  if (a.ops.size() != b.ops.size() || a.allSuccessors != b.allSuccessors ||
      distinctIdsIn(a.text()) != distinctIdsIn(b.text()) ||
      !std::ranges::equal(a.values, b.values, {}, &Value::type, &Value::type) ||
      !std::ranges::equal(a.allOperands, b.allOperands, {}, &Operand::value, &Operand::value))
    return false;
  return std::ranges::equal(a.ops, b.ops, [](const Op &one, const Op &other) {
    return one.name == other.name && one.block == other.block &&
           ((one.customHash != 0 && one.customHash == other.customHash) ||
            (one.genericHash != 0 && one.genericHash == other.genericHash));
  });
}

bool differ(const Comparison &runs, int a, int b, const std::stop_token &stop) {
  const Step &one = runs.a.trace().steps[a], &other = runs.b.trace().steps[b];
  if (one.status != other.status || (runs.weightsDiffer && contains(one.ir->text, "dense_resource")))
    return true;
  // Two versions may print one op in two ways, which their generic forms see through.
  return !one.isMissing && !other.isMissing && one.ir->text != other.ir->text &&
         !isSameIr(*runs.a.plainSnapshot(a), *runs.b.plainSnapshot(b)) &&
         (one.counts.total != other.counts.total ||
          !isSameIr(*runs.a.snapshot(a, stop), *runs.b.snapshot(b, stop)));
}

struct Passes {
  std::vector<int> steps;
  std::vector<uint64_t> keys;

  explicit Passes(const Trace &trace) {
    for (const Step &step : trace.steps)
      if (step.parent == none && step.number > 0) {
        steps.push_back(step.number);
        keys.push_back(hashText(step.pass));
      }
  }
};

/// Each step's own run knows its types. No pass leads from A to B, so links are inferred.
class BothReplayer : public Replayer {
public:
  std::optional<Replay> replay(const Trace &, const Step &, const std::stop_token &) const override {
    return std::nullopt;
  }

  std::optional<IrText> genericForm(const Trace &, const Step &step,
                                    const std::stop_token &stop) const override {
    const auto &[run, number] = origins[step.number];
    return run.replayerOrNull()
               ? run.replayerOrNull()->genericForm(run.trace(), run.trace().steps[number], stop)
               : std::nullopt;
  }

  std::vector<std::pair<Analysis, int>> origins; ///< By merged step.
};

std::string_view endingOf(const Trace &trace, int step) {
  StepStatus status = trace.steps[step].status;
  return status == StepStatus::Done        ? "ends well"
         : status == StepStatus::Failed    ? "fails"
         : trace.ending == Ending::Crashed ? "crashes"
                                           : "does not end";
}

} // namespace

Comparison compareRuns(Analysis a, Analysis b, const std::stop_token &stop) {
  Comparison runs{.a = std::move(a), .b = std::move(b)};
  Passes left(runs.a.trace()), right(runs.b.trace());
  std::optional<uint64_t> weightsOfA = runs.a.weightsHash(stop), weightsOfB = runs.b.weightsHash(stop);
  runs.weightsAreCompared = weightsOfA && weightsOfB;
  runs.weightsDiffer = weightsOfA.value_or(0) != 0 && weightsOfB.value_or(0) != 0 && weightsOfA != weightsOfB;
  StepPair pair;
  size_t nextA = 0, nextB = 0;
  auto advance = [&](bool inA, bool inB) {
    throwIfStopped(stop);
    pair = {.a = inA ? left.steps[nextA++] : pair.a,
            .b = inB ? right.steps[nextB++] : pair.b,
            .isInA = inA,
            .isInB = inB};
    pair.differs = differ(runs, pair.a, pair.b, stop);
    runs.pairs.push_back(pair);
  };
  runs.pairs.push_back({.differs = differ(runs, 0, 0, stop)});
  // What both start with is paired as it stands: a run that failed lacks the rest, however alike.
  while (nextA < left.keys.size() && nextB < right.keys.size() && left.keys[nextA] == right.keys[nextB])
    advance(true, true);
  size_t common = nextA;
  auto matches = alignSequences(std::span(left.keys).subspan(common), std::span(right.keys).subspan(common));
  matches.emplace_back(left.keys.size() - common, right.keys.size() - common);
  for (auto [inLeft, inRight] : matches) {
    while (nextA < common + inLeft)
      advance(true, false);
    while (nextB < common + inRight)
      advance(false, true);
    if (nextA < left.keys.size())
      advance(true, true);
  }
  return runs;
}

const StepPair *Comparison::divergence() const {
  auto found = std::ranges::find(pairs, true, &StepPair::differs);
  return found == pairs.end() ? nullptr : &*found;
}

const std::string &Comparison::passOf(const StepPair &pair) const {
  return pair.isInA ? a.trace().steps[pair.a].pass : b.trace().steps[pair.b].pass;
}

std::string Comparison::describe(const StepPair &pair) const {
  std::string_view one = endingOf(a.trace(), pair.a), other = endingOf(b.trace(), pair.b);
  if (pair.isInA != pair.isInB)
    return concat("Only ", pair.isInA ? 'A' : 'B', " runs ", passOf(pair), ", which ",
                  one == other ? "changes the IR"
                  : pair.isInA ? one
                               : other,
                  '.');
  if (pair.a == 0)
    return one == other ? concat("The inputs differ", weightsDiffer ? " in their weights." : ".")
                        : concat("Only ", one == "fails" ? 'B' : 'A', "'s tool accepts the input.");
  if (one != other)
    return concat(passOf(pair), ' ', one, " in A, and ", other, " in B.");
  bool hasOtherOptions = a.trace().steps[pair.a].options != b.trace().steps[pair.b].options;
  return concat(passOf(pair), " gives other IR in B than in A",
                hasOtherOptions ? ", and has other options there." : ".");
}

Analysis Comparison::merged() const {
  auto replayer = std::make_shared<BothReplayer>();
  Trace both{.recipe = a.trace().recipe,
             .toolVersions = a.trace().toolVersions,
             .source = a.trace().source,
             .ending = Ending::Finished,
             .output = concat("A:\n", a.trace().output, "\nB:\n", b.trace().output),
             .provenance = a.trace().provenance,
             .openedFrom = a.trace().openedFrom,
             .isTrusted = a.trace().isTrusted,
             .isComparison = true};
  int lastOfA = none;
  auto add = [&](const Analysis &side, int number, std::string name, bool changed) {
    replayer->origins.emplace_back(side, number);
    Step step = side.trace().steps[number];
    std::tie(step.number, step.before, step.stage, step.changed) =
        std::tuple(both.steps.size(), lastOfA, 0, changed);
    step.pass = std::move(name);
    both.steps.push_back(std::move(step));
  };
  for (const StepPair &pair : pairs) {
    if (const Step &own = a.trace().steps[pair.a]; pair.isInA) {
      add(a, pair.a, "A: " + own.pass, own.changed);
      lastOfA = both.steps.back().number;
    }
    add(b, pair.b, concat(pair.isInB ? "B: " : "B: without ", passOf(pair)), pair.differs);
  }
  return {std::make_shared<const Trace>(std::move(both)), std::move(replayer)};
}

int Comparison::mergedStep(const StepPair &pair) const {
  int step = -1;
  for (const StepPair *each = pairs.data(); each <= &pair; ++each)
    step += 1 + each->isInA;
  return step;
}

} // namespace lowerscope
