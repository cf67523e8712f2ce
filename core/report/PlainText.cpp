#include "core/report/PlainText.h"

#include "core/analysis/Phases.h"
#include "core/diff/Sentence.h"
#include "core/execute/Execution.h"
#include "core/report/FindingText.h"
#include "core/report/TextParts.h"
#include "core/source/Compilations.h"
#include "core/source/ModelSource.h"
#include "core/support/Text.h"

#include <algorithm>
#include <utility>

namespace lowerscope {
namespace {

/// Empty unless there are several. Of many, it lists those that failed and those around the chosen one.
std::string runsText(const Recipe &recipe, bool isExecuted) {
  if (!recipe.compilations || recipe.compilations->all.size() < 2)
    return {};
  constexpr int near = 10;
  const std::vector<Compilation> &all = recipe.compilations->all;
  int chosen = recipe.compilations->choose(recipe.run);
  Rows rows{{"run", "of", "", ""}};
  for (int i = 0; i < all.size(); ++i)
    if (std::abs(i - chosen) <= near || all[i].ending != Ending::Finished)
      rows.push_back(
          {concat(i + 1), shorten(all[i].title, 80),
           isExecuted && all[i].ending == Ending::Finished ? "compiles" : std::string(all[i].outcome()),
           i == chosen ? "shown below" : ""});
  return concat(columns(rows, ""), "There are ", all.size(), " runs. --run N shows another.\n\n");
}

std::string stepsText(const Trace &trace, const Execution *execution) {
  Rows rows{{"step", "pass", "ops", ""}};
  // A whole compiler has over a thousand steps, and most are of no interest. --json lists all.
  std::vector<PhaseSpan> phases = phasesOf(trace);
  std::vector<bool> isSide = sideSteps(trace);
  int leftOut = 0;
  std::string heading;
  for (const Step &step : trace.steps) {
    if (auto phase =
            std::ranges::find(phases, step.number, [](const PhaseSpan &one) { return one.steps.begin; });
        phase != phases.end())
      heading = concat('[', phase->name, ']');
    bool wasRun = execution && execution->steps[step.number].verdict != Verdict::NotRun;
    if (!phases.empty() && step.number > 0 && step.status == StepStatus::Done && !wasRun &&
        (execution || !step.changed || isSide[step.number] || isAdaptor(step))) {
      ++leftOut;
      continue;
    }
    if (!heading.empty())
      rows.push_back({"", std::exchange(heading, {})});
    std::string note = step.status == StepStatus::Failed        ? "FAILED"
                       : step.status == StepStatus::Interrupted ? "INTERRUPTED"
                       : step.isMissing                         ? "missing from the log"
                       : step.number > 0 && !step.changed       ? "no change"
                                                                : "";
    int depth = 0;
    for (int parent = step.parent; parent != none; parent = trace.steps[parent].parent)
      ++depth;
    if (execution) {
      const StepResult &result = execution->steps[step.number];
      std::string detail = step.number > 0 && !step.changed && phases.empty() ? "" : result.note();
      note = concat(result.verdict == Verdict::Differs ? "DIFFERS" : verdictName(result.verdict),
                    detail.empty() ? "" : ": ", detail, note.empty() ? "" : ", ", note);
    }
    if (step.script && step.script->where.line > 0)
      note += concat(note.empty() ? "" : ", ", shortPlace(step.script->where));
    if (step.parent != none)
      note += concat(note.empty() ? "" : ", ", "run by step ", step.parent);
    if (step.number > 0 && step.stage != trace.steps[step.number - 1].stage)
      rows.push_back({"", "| " + trace.recipe.stages[step.stage].tool});
    rows.push_back({concat(step.number), std::string(size_t(2) * depth, ' ') + step.pass,
                    concat(step.counts.total), note});
  }
  for (const PlannedPass &pass : trace.notRun)
    rows.push_back({"-", pass.name, "", "not run"});
  return columns(rows, "") +
         (leftOut == 0
              ? ""
              : concat(counted(leftOut, "step"),
                       execution ? " were not run"
                                 : " changed nothing, only ran other passes, or compiled another module",
                       ". --json lists them.\n"));
}

} // namespace

std::string describeOutcome(const Trace &trace) {
  if (trace.isComparison)
    return "Two runs, compared";
  int ran = int(trace.steps.size()) - 1, total = ran + trace.notRun.size();
  std::string where = trace.failedStep() > 0 ? concat(" in step ", trace.failedStep(), " of ", total)
                                             : concat(" after step ", ran);
  switch (trace.ending) {
  case Ending::Running:
    return concat("Running: ", counted(ran, "step"), " so far");
  case Ending::Finished:
    return ran == 0 ? "No pass has run"
                    : concat("Finished ", counted(ran, "step"),
                             trace.provenance == Provenance::Dumps &&
                                     trace.endingDetail.starts_with(withoutLastResult)
                                 ? ", " + trace.endingDetail
                                 : "");
  case Ending::Failed:
    return "Failed" + where;
  case Ending::BadInput:
    return "The input was refused";
  case Ending::Crashed:
    return "Crashed" + where;
  case Ending::TimedOut:
    return "Timed out" + where;
  case Ending::Mismatch:
    return "The tool finished, but the steps are not what it did";
  case Ending::Stopped:
    return (trace.provenance == Provenance::Dumps ? "The log ends" : "Stopped") + where;
  }
  return {};
}

std::string reportText(const Analysis &analysis, const Report &report) {
  std::string out = runsText(analysis.trace().recipe, report.execution != nullptr) +
                    stepsText(analysis.trace(), report.execution.get());
  for (const Finding &finding : report.findings)
    out += concat('\n', findingText(analysis, finding));
  return concat(out, '\n', outcomeName(report.outcome), ": ", describeOutcome(analysis.trace()), '.',
                report.execution ? ' ' + report.execution->summary() : "", '\n');
}

std::string diffText(const StepDiff &diff) {
  std::string out =
      concat("Step ", diff.from, " -> ", diff.to, ": +", diff.added, " -", diff.removed, " ops\n");
  if (diff.changes.empty() && diff.types.empty())
    return out + "Nothing changed.\n";
  out += sentenceOf(diff) + '\n';
  Rows rows;
  for (const OpChange &change : diff.changes) {
    std::vector<std::string> sides;
    if (!change.before.empty())
      sides.push_back(listOps(*diff.before, change.before));
    if (!change.after.empty())
      sides.push_back(listOps(*diff.after, change.after));
    rows.push_back({std::string(statusName(change.status)), std::string(evidenceName(change.evidence)),
                    join(sides, " -> ")});
  }
  out += concat('\n', columns(rows, ""));
  rows.clear();
  for (const TypeChange &change : diff.types) {
    const Value &value = diff.after->values[change.after];
    std::string_view old = diff.before->values[change.before].type;
    rows.push_back({std::string(verdictName(change.verdict)),
                    concat("line ", diff.after->ops[change.op].line),
                    concat(value.name, " of ", diff.after->ops[change.op].name),
                    concat(withAliases(old, diff.before->aliasNames),
                           diff.before->values[change.before].isGuessed ? guessMark : "", " -> ",
                           withAliases(value.type, diff.after->aliasNames), value.isGuessed ? guessMark : "",
                           "  (", describeTypeChange(old, value.type), ')')});
  }
  return rows.empty() ? out : concat(out, "\nTypes\n", columns(rows, ""));
}

std::string describeLeftOut(const Trace &trace) {
  return trace.leftOut.empty() ? "" : concat("Left out of the command: ", join(trace.leftOut, "; "), '.');
}

} // namespace lowerscope
