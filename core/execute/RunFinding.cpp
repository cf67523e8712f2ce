#include "core/execute/RunFinding.h"

#include "core/analysis/Ancestry.h"
#include "core/execute/InputChoice.h"
#include "core/explain/ScriptBlame.h"
#include "core/support/Shell.h"
#include "core/support/Text.h"
#include <charconv>

namespace lowerscope {
namespace {

std::string errorText(double error) {
  std::array<char, 16> digits{};
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), error, std::chars_format::general, 3).ptr};
}

/// The first and the worst element, each with a few after it.
Table sideBySide(const Mismatch &mismatch) {
  constexpr int64_t fewEnough = 8, context = 2;
  Table table{{"element", "expected", "actual", "error", ""}};
  if (mismatch.isOfShape()) {
    table.rows.push_back(
        {{"shape", shapeText(mismatch.expected.shape), shapeText(mismatch.actual.shape), "", ""}, true});
    return table;
  }
  int64_t size = mismatch.count == 0 ? 0 : mismatch.expected.size();
  std::set<int64_t> shown;
  for (int64_t start : size <= fewEnough ? Shape{0} : Shape{mismatch.first, mismatch.worst})
    for (int64_t i = start; i < size && (size <= fewEnough || i <= start + context); ++i)
      shown.insert(i);
  for (int64_t i : shown)
    table.rows.push_back({{indexText(mismatch.expected.shape, i), mismatch.expected.textAt(i),
                           mismatch.actual.textAt(i), errorText(double(mismatch.errorAt(i))),
                           i == mismatch.first   ? i == mismatch.worst ? "first, worst" : "first"
                           : i == mismatch.worst ? "worst"
                                                 : ""},
                          mismatch.isWrong[i]});
  return table;
}

class Describer {
public:
  Describer(const Analysis &analysis, const Execution &execution, const Diagnosis &diagnosis,
            std::stop_token stop)
      : analysis(analysis), trace(analysis.trace()), execution(execution), diagnosis(diagnosis),
        stop(std::move(stop)), step(diagnosis.step), result(execution.steps[step]) {}

  Finding run() const {
    const ProgramRun *stopped = result.stoppedRun();
    OpRef op =
        stopped
            ? OpRef{step, opOnLine(analysis, step, stopped->line == 0 ? stopped->allocatedAt : stopped->line)}
            : diagnosis.op;
    OpRef shown{step, op && op.step != step ? followOp(analysis, op, step, stop) : op.op};
    Finding finding = findingAt(analysis, shown, {}, stop);
    finding.severity = Severity::Error;
    if (op)
      finding.origin = originOf(analysis, op, stop);
    if (diagnosis.guilty)
      finding.cause =
          Cause{.step = *diagnosis.guilty, .origin = finding.origin, .op = op, .reason = diagnosis.reason};

    if (stopped && finding.cause && diagnosis.op)
      std::tie(finding.cause->op, finding.cause->origin) =
          std::pair(diagnosis.op, originOf(analysis, diagnosis.op, stop));
    if (const ProgramRun *run = result.dependsOnUnwritten ? &result.checked : stopped)
      addMemory(finding, *run);

    Explanation &explanation = finding.explanation;
    explanation.forms = diagnosis.forms;
    explanation.kind = stopped ? FindingKind::RuntimeError : FindingKind::Miscompile;
    explanation.headline =
        stopped ? stopHeadline(*stopped, shown, finding.origin) : valueHeadline(finding.origin);
    finding.message = stopped ? stopped->message : "";
    if (!diagnosis.opReason.empty() && (diagnosis.op || !stopped))
      explanation.notes.push_back(diagnosis.opReason);
    if (std::string without = describeRun(step, result.plain), with = describeRun(step, result.checked);
        stopped && with == without)
      explanation.notes.push_back(concat("With run-time checks and without, ", with, '.'));
    else if (stopped)
      explanation.notes.insert(explanation.notes.end(), {concat("Without run-time checks, ", without, '.'),
                                                         concat("With them, ", with, '.')});
    finding.mismatch = result.mismatch;
    addLastStep(finding);
    if (finding.mismatch) {
      explanation.table = sideBySide(*finding.mismatch);
      explanation.heat = HeatMap::of(*finding.mismatch);
      addTolerance(*finding.mismatch, explanation.notes);
    }
    explanation.advice = diagnosis.guilty ? "" : "Who is to blame is unknown. " + diagnosis.reason;
    if (!execution.spec.given)
      addInputs(finding);
    return finding;
  }

private:
  static std::string nameOf(const std::optional<Origin> &origin) {
    return origin ? concat("the ", origin->input.name, " on line ", origin->input.where.line) : "";
  }

  static void addTolerance(const Mismatch &wrong, std::vector<std::string> &notes) {
    if (wrong.count == 0 || wrong.relative + wrong.absolute < std::numeric_limits<double>::min())
      return;
    notes.push_back(
        wrong.isMeasured
            ? concat("The reference in wider floats shows that rounding explains an error of up to ",
                     errorText(wrong.absolute), " at the first; --atol and --rtol overrule that.")
            : concat("Errors up to ", errorText(wrong.absolute), " plus ", errorText(wrong.relative),
                     " of the value count as rounding; --atol and --rtol change that."));
  }

  /// The memory is what the pass mishandled, wherever that then shows.
  void addMemory(Finding &finding, const ProgramRun &run) const {
    bool isUnwritten = result.dependsOnUnwritten;
    for (auto [line, role] : {std::pair(isUnwritten ? run.unwrittenFrom : run.allocatedAt, "Allocated by"),
                              {run.freedAt, "Freed by"},
                              {isUnwritten            ? run.unwrittenAt
                               : run.allocatedAt == 0 ? 0
                                                      : run.line,
                               isUnwritten                            ? "Read before it is written by"
                               : contains(run.message, "double free") ? "Freed again by"
                                                                      : "Used by"}})
      if (OpId op = opOnLine(analysis, step, line); op != none)
        finding.related.push_back(mention(analysis, {step, op}, role, stop));
    if (result.dependsOnUnwritten)
      finding.explanation.notes.emplace_back("The result depends on memory that was never written.");
    else if (finding.cause && run.stop == ProgramRun::Memory && run.allocatedAt != 0 &&
             !finding.related.empty())
      std::tie(finding.cause->op, finding.cause->origin) =
          std::pair(finding.related[0].op, finding.related[0].origin);
  }

  void addInputs(Finding &finding) const {
    constexpr size_t longestShown = 600;
    std::string flags;
    for (const Array &input : execution.trial.inputs)
      flags += " --input " + shellQuote(finding.inputs.emplace_back(input.text()));
    std::vector<std::string> &notes = finding.explanation.notes;
    std::string note =
        flags.size() > longestShown
            ? concat("The inputs that show it, of ",
                     join(execution.trial.inputs | std::views::transform(&Array::typeText), ", "),
                     ", are too long to print. --json gives them, and an export carries them.")
            : "It shows with" + flags;
    if (ValueClass values = classOf(execution.trial.inputs);
        values != ValueClass::Ordinary && diagnosis.guilty.value_or(0) > 0)
      notes.insert(notes.begin(), values == ValueClass::Special
                                      ? "Only special values showed it: NaN, an infinity or -0."
                                      : "Only special values showed it: the extremes of a type.");
    notes.insert(notes.begin(), note);
    if (diagnosis.guilty.value_or(0) == 0 && result.stoppedRun() && result.route != Route::Module)
      notes.emplace_back(
          "It stops on every input that was tried. Those may not be ones that the program is meant for.");
  }

  std::string stopHeadline(const ProgramRun &run, OpRef op, const std::optional<Origin> &origin) const {
    const std::vector<Array> &inputs = execution.trial.inputs;
    std::string who = inputs.size() == 1 && inputs[0].shape.size() > 1
                          ? concat("The ", shapeText(inputs[0].shape), " input")
                          : "The run";
    int birth = op ? birthOf(analysis, op, stop).step : 0;
    std::string made =
        birth == 0 ? "" : concat("made by ", trace.steps[birth].pass, origin ? " from " : "", nameOf(origin));
    std::string name(op ? analysis.plainSnapshot(step)->ops[op.op].name : "");
    if (run.stop == ProgramRun::Assertion)
      return concat(who, " fails an assertion",
                    birth > 0 ? ' ' + made
                    : origin  ? " of " + nameOf(origin)
                              : "",
                    ": ", describeStop(run), '.');
    if (run.stop == ProgramRun::Memory)
      return concat(step == 0 ? "The input" : concat("After ", trace.steps[step].pass, ", the program"),
                    " has a memory error: ", run.message, '.');
    if (run.stop == ProgramRun::Check)
      return concat(who, " fails a run-time check",
                    birth > 0 ? concat(" of a ", name, ' ', made)
                    : origin  ? " of " + nameOf(origin)
                              : "",
                    ": ", describeStop(run), '.');
    return concat(step == 0 ? "The input" : concat("After ", trace.steps[step].pass, ", the program"),
                  " stops: ", run.message, '.');
  }

  std::string valueHeadline(const std::optional<Origin> &origin) const {
    std::string what = describeMismatch(*result.mismatch);
    if (diagnosis.guilty.value_or(0) == 0)
      return concat(result.route == Route::Module ? "In the compiled module, "
                    : step == 0                   ? "From the input on, "
                                                  : concat("From step ", step, " on, "),
                    what, '.');
    return concat(trace.steps[step].pass, " changes what ", origin ? nameOf(origin) : "the program",
                  " computes: ", what, '.');
  }

  std::string describeRun(int number, const ProgramRun &run) const {
    if (run.state == ProgramRun::NotRun)
      return "it was not run: " + run.message;
    const StepResult &whole = execution.steps[number];
    if (run.state == ProgramRun::Finished)
      return &run == &whole.checked ? "it ends"
             : whole.mismatch       ? describeMismatch(*whole.mismatch)
                                    : "it ends, and no value is known to be wrong";
    OpId op = opOnLine(analysis, number, run.line);
    return concat("it stops",
                  op == none ? ""
                             : concat(" at the ", analysis.plainSnapshot(number)->ops[op].name, " on line ",
                                      run.line, " of step ", number),
                  ": ", describeStop(run));
  }

  /// What the user saw is the end of the pipeline, where the same fault may look different.
  void addLastStep(Finding &finding) const {
    int last = int(execution.steps.size()) - 1;
    while (execution.steps[last].verdict == Verdict::NotRun)
      --last;
    const StepResult &end = execution.steps[last];
    std::string words = describeRun(last, end.plain);
    if (last == step || (end.plain.state == ProgramRun::Stopped ? end.plain.message == result.plain.message
                                                                : words == describeRun(step, result.plain)))
      return;
    finding.explanation.notes.push_back(concat("At the end, in step ", last, ", ", words, '.'));
    if (end.mismatch && result.stoppedRun())
      finding.mismatch = end.mismatch;
  }

  const Analysis &analysis;
  const Trace &trace;
  const Execution &execution;
  const Diagnosis &diagnosis;
  std::stop_token stop;
  int step;
  const StepResult &result;
};

} // namespace

std::string describeMismatch(const Mismatch &mismatch) {
  if (mismatch.isOfShape() && mismatch.what.starts_with("printed"))
    return concat("it prints ", counted(mismatch.actual.size(), "number"), " where ",
                  mismatch.expected.size(), " were expected");
  if (mismatch.isOfShape() && mismatch.actual.shape.size() == 1 && mismatch.expected.shape.size() == 1)
    return concat("the ", mismatch.what, " has ", counted(mismatch.actual.size(), "element"), " where ",
                  mismatch.expected.size(), " were expected");
  if (mismatch.isOfShape())
    return concat("the ", mismatch.what, " is ", shapeText(mismatch.actual.shape), " where ",
                  shapeText(mismatch.expected.shape), " was expected");
  if (mismatch.count == 0)
    return concat("the ", mismatch.what, " differs");
  if (mismatch.expected.size() == 1)
    return concat("the ", mismatch.what, " is ", mismatch.actual.textAt(0), " where ",
                  mismatch.expected.textAt(0), " was expected");
  return concat("the ", mismatch.what, " differs in ", mismatch.count, " of ", mismatch.expected.size(),
                " values");
}

OpId opOnLine(const Analysis &analysis, int step, int line) {
  return line == 0 ? none : analysis.plainSnapshot(step)->opAtLine(line);
}

void addResults(Report &report, const Analysis &analysis, std::shared_ptr<const Execution> execution,
                const std::stop_token &stop) {
  bool compilerFailed = report.outcome != Outcome::Ok && report.outcome != Outcome::Incomplete;
  if (const std::optional<Diagnosis> &diagnosis = execution->diagnosis) {
    Finding finding = Describer(analysis, *execution, *diagnosis, stop).run();
    // A script may pass through IR that means something else, and mend it.
    auto staysWrong = [&](int step) {
      auto later = std::span(execution->steps).subspan(step, analysis.trace().steps[step].parent - step);
      return later[0].verdict == Verdict::Differs &&
             std::ranges::count(later, Verdict::Agrees, &StepResult::verdict) == 0;
    };
    blameScriptOp(analysis, finding, staysWrong, stop);
    report.findings.insert(report.findings.begin() + (compilerFailed && !report.findings.empty()),
                           std::move(finding));
    bool stops = std::ranges::any_of(execution->steps, [](const StepResult &result) {
      return result.verdict == Verdict::Differs && result.stoppedRun();
    });
    if (!compilerFailed)
      report.outcome = stops ? Outcome::RuntimeError : Outcome::Miscompile;
  }
  for (const Doubt &doubt : execution->doubts) {
    report.findings.push_back(
        findingAt(analysis, {doubt.step, opOnLine(analysis, doubt.step, doubt.line)},
                  {.kind = doubt.kind, .headline = doubt.headline, .advice = doubt.advice}, stop));
    if (doubt.leavesIncomplete && report.outcome == Outcome::Ok)
      report.outcome = Outcome::Incomplete;
  }
  report.execution = std::move(execution);
}

} // namespace lowerscope
