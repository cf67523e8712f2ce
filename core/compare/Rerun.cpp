#include "core/compare/Rerun.h"

#include "core/analysis/Ancestry.h"
#include "core/diff/Linking.h"
#include "core/diff/Sentence.h"
#include "core/support/Text.h"

namespace lowerscope {

/// A step is known by its pass, by the passes that ran it, and by how many such came before.
static int sameStep(const Trace &earlier, int step, const Trace &later) {
  auto pathOf = [](const Trace &trace, const Step &last) {
    std::string path = last.pass;
    for (int parent = last.parent; parent != none; parent = trace.steps[parent].parent)
      path += '/' + trace.steps[parent].pass;
    return path;
  };
  std::string path = pathOf(earlier, earlier.steps[step]);
  int skipped = std::ranges::count_if(std::span(earlier.steps).first(step),
                                      [&](const Step &each) { return pathOf(earlier, each) == path; });
  auto same = std::ranges::find_if(
      later.steps, [&](const Step &each) { return pathOf(later, each) == path && skipped-- == 0; });
  return same == later.steps.end() ? none : same->number;
}

static OpId lookalike(const Snapshot &before, OpId op, const Snapshot &after, const std::stop_token &stop) {
  if (before.text() == after.text())
    return op;
  return mainTarget(linkSteps(before, after, nullptr, stop), after, op).value_or(Link()).after;
}

static std::vector<OpId> madeFrom(const Analysis &analysis, OpId input, int step, std::string_view name,
                                  const std::stop_token &stop) {
  std::vector<OpId> ops;
  SnapshotPtr snapshot = analysis.plainSnapshot(step);
  for (LineagePtr lineage = analysis.lineage(0, step, stop); const Link &link : lineage->targetsOf(input))
    if (snapshot->ops[link.after].name == name)
      ops.push_back(link.after);
  std::ranges::sort(ops);
  return ops;
}

/// Lowered ops look much alike, so one is found again by way of the input's op that it was made from.
static OpId sameOp(const Analysis &earlier, OpRef op, const Analysis &later, int step,
                   const std::stop_token &stop) {
  SnapshotPtr before = earlier.plainSnapshot(op.step), after = later.plainSnapshot(step);
  OpId origin = op.step == 0 || before->text() == after->text() ? none : followOp(earlier, op, 0, stop);
  if (OpId now =
          origin == none ? none : lookalike(*earlier.plainSnapshot(0), origin, *later.plainSnapshot(0), stop);
      now != none) {
    std::string_view name = before->ops[op.op].name;
    std::vector<OpId> old = madeFrom(earlier, origin, op.step, name, stop),
                      fresh = madeFrom(later, now, step, name, stop);
    if (fresh.empty())
      return followOp(later, {0, now}, step, stop);
    return fresh[std::min<size_t>(std::ranges::lower_bound(old, op.op) - old.begin(), fresh.size() - 1)];
  }
  return lookalike(*before, op.op, *after, stop);
}

std::optional<Place> placeInRerun(const Analysis &earlier, Place place, const Analysis &later,
                                  const std::stop_token &stop) {
  Place found{sameStep(earlier.trace(), place.step, later.trace())};
  if (found.step == none)
    return std::nullopt;
  if (int step = place.op ? sameStep(earlier.trace(), place.op.step, later.trace()) : none; step != none)
    if (OpId op = sameOp(earlier, place.op, later, step, stop); op != none)
      found.op = {step, op};
  return found;
}

static std::string describeVerdict(const Trace &trace, const Report &a, const Report &b) {
  if (b.outcome == Outcome::Ok)
    return a.outcome != Outcome::Ok                 ? "It no longer fails. "
           : a.findings.size() == b.findings.size() ? ""
                                                    : concat("It has ", counted(b.findings.size(), "warning"),
                                                             ", and had ", a.findings.size(), ". ");
  if (b.findings.empty() || b.outcome == Outcome::Incomplete)
    return "It did not finish. ";
  const Finding &now = b.findings[0];
  std::string where = now.step == 0 ? "on the input" : "in " + trace.steps[now.step].pass;
  if (a.outcome == Outcome::Ok || a.findings.empty())
    return concat("It now fails ", where, ". ");
  return concat(a.findings[0].explanation.headline == now.explanation.headline ? "It still fails "
                                                                               : "It fails in another way ",
                where, ". ");
}

std::string describeRerun(const Comparison &runs, const Report &a, const Report &b,
                          const std::stop_token &stop) {
  std::string verdict = describeVerdict(runs.b.trace(), a, b);
  const StepPair *first = runs.divergence();
  if (!first)
    return verdict + "Every step is the same.";
  if (first->isInA != first->isInB ||
      runs.a.trace().steps[first->a].status != runs.b.trace().steps[first->b].status)
    return verdict.empty() ? "The passes that ran are others." : std::string(trim(verdict));
  return concat(verdict,
                first->b == 0 ? "In the input: "
                              : concat("First at step ", first->b, ", ", runs.passOf(*first), ": "),
                sentenceOf(*runs.merged().diff(runs.mergedStep(*first), stop)));
}

} // namespace lowerscope
