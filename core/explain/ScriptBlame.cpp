#include "core/explain/ScriptBlame.h"

#include "core/support/Text.h"

namespace lowerscope {

std::vector<int> scriptStepsOf(const Trace &trace, int step) {
  std::vector<int> steps;
  for (int child = step - 1; child > 0 && trace.steps[child].script && trace.steps[child].parent == step;
       --child)
    steps.push_back(child);
  std::ranges::reverse(steps);
  return steps;
}

static int lastToTouch(const Analysis &analysis, const std::vector<int> &steps, OpRef shown,
                       const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  int pass = trace.steps[steps.back()].parent;
  OpId op = shown && trace.steps[steps.back()].ir == trace.steps[pass].ir
                ? followOp(analysis, shown, pass, stop)
                : none;
  for (int step : steps | std::views::reverse) {
    if (op == none || !trace.steps[step].changed)
      continue;
    StepDiffPtr diff = analysis.diff(step, stop);
    if (diff->changeOfAfter[op] != none)
      return step;
    op = diff->lineage->formerSelfOf(op);
  }
  return none;
}

/// The interpreter tells in notes which other ops are involved, such as the one that consumed a handle.
static void addCompilersNotes(Finding &finding) {
  constexpr size_t mostNotes = 4;
  for (std::string_view line : splitLines(finding.fullMessage))
    if (std::optional<Diagnostic> note = parseDiagnosticLine(line);
        note && note->severity == Severity::Note && note->where.line > 0 && !contains(note->message, ":") &&
        finding.explanation.notes.size() < mostNotes)
      finding.explanation.notes.push_back(
          concat("At ", shortPlace(note->where), ": ", shorten(note->message, 300), '.'));
}

void blameScriptOp(const Analysis &analysis, Finding &finding, const std::function<bool(int)> &isWrong,
                   const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  std::vector<int> steps = finding.cause ? scriptStepsOf(trace, finding.cause->step) : std::vector<int>();
  if (!finding.cause || steps.empty())
    return;
  auto wrong = std::ranges::find_if(steps, isWrong);
  int guilty = wrong != steps.end() ? *wrong : lastToTouch(analysis, steps, {finding.step, finding.op}, stop);
  if (guilty == none)
    return;
  finding.cause->scriptStep = guilty;
  const ScriptOp &script = *trace.steps[guilty].script;
  const Step &step = trace.steps[guilty];
  std::string role = wrong == steps.end()                               ? "Last transformed by"
                     : step.status != StepStatus::Done && !step.changed ? "The script stopped at"
                                                                        : "Transformed by";
  if (int start = trace.steps[steps[0]].before; script.line > 0)
    finding.related.push_back(
        mention(analysis, {start, analysis.plainSnapshot(start)->opAtLine(script.line)}, role, stop));
  else
    finding.explanation.notes.push_back(concat(role, ' ', step.pass, ", ", shortPlace(script.where), '.'));
  if (finding.explanation.kind == FindingKind::Error)
    addCompilersNotes(finding);
}

std::vector<OpRef> payloadOf(const Analysis &analysis, int step, const Handle &handle) {
  int holder = handle.isResult ? step : analysis.trace().steps[step].before;
  SnapshotPtr snapshot = analysis.plainSnapshot(holder);
  std::vector<OpRef> ops;
  for (int line : handle.lines)
    if (OpId op = line > 0 ? snapshot->opAtLine(line) : none; op != none)
      ops.push_back({holder, op});
  return ops;
}

std::string describeHandles(const Analysis &analysis, int step) {
  const ScriptOp *script = analysis.trace().steps[step].script.get();
  if (!script)
    return {};
  std::array<std::vector<std::string>, 2> sides;
  for (const Handle &handle : script->handles) {
    std::map<std::string, int> counts;
    std::vector<OpRef> ops = payloadOf(analysis, step, handle);
    for (OpRef op : ops)
      ++counts[std::string(analysis.plainSnapshot(op.step)->ops[op.op].name)];
    std::vector<std::string> kinds;
    kinds.reserve(counts.size() + 1);
    for (const auto &[name, count] : counts)
      kinds.push_back(count == 1 ? name : concat(count, ' ', name));
    if (ops.size() < handle.lines.size())
      kinds.push_back(counted(handle.lines.size() - ops.size(), ops.empty() ? "op" : "other op"));
    sides[handle.isResult].push_back(
        concat(handle.name, ": ", kinds.empty() ? "nothing" : join(kinds, ", ")));
  }
  return std::string(trim(concat(sides[0].empty() ? "" : concat("Takes ", join(sides[0], "; "), ". "),
                                 sides[1].empty() ? "" : concat("Gives ", join(sides[1], "; "), '.'))));
}

} // namespace lowerscope
