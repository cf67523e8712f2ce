#include "core/execute/RunFinding.h"

#include "core/analysis/History.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// Such as "index [0, -3] into sizes [1, 12]" or "it needs 7 = 4". Empty where nothing was compared.
std::string numbersOf(const ProgramRun &run) {
  static const std::map<std::string_view, std::string_view> signs{{"eq", "="}, {"ne", "≠"}, {"lt", "<"},
                                                                  {"le", "≤"}, {"gt", ">"}, {"ge", "≥"}};
  Shape index, sizes;
  std::vector<std::string> untrue;
  for (const Compared &pair : run.compared) {
    if (pair.predicate == "slt") {
      index.push_back(pair.left);
      sizes.push_back(pair.right);
    }
    if (!pair.holds())
      untrue.push_back(concat(pair.left, ' ',
                              signs.at(std::string_view(pair.predicate).substr(pair.predicate.size() - 2)),
                              ' ', pair.right));
  }
  if (contains(run.message, "out-of-bounds access") && !index.empty())
    return concat("index [", join(index, ", "), "] into sizes [", join(sizes, ", "), ']');
  return untrue.empty() || contains(run.message, "by zero") ? "" : "it needs " + join(untrue, " and ");
}

std::string describeStop(const ProgramRun &run) {
  std::string numbers = numbersOf(run);
  return concat(run.stop == ProgramRun::Assertion ? concat('"', run.message, '"') : run.message,
                numbers.empty() ? "" : concat(" (", numbers, ')'));
}

/// The first and the worst element, each with a few after it.
Table sideBySide(const Mismatch &mismatch) {
  constexpr int64_t fewEnough = 8, context = 2;
  Table table{{"element", "expected", "actual", ""}};
  if (mismatch.isOfShape()) {
    table.rows.push_back(
        {{"shape", shapeText(mismatch.expected.shape), shapeText(mismatch.actual.shape), ""}, true});
    return table;
  }
  int64_t size = mismatch.count == 0 ? 0 : mismatch.expected.size();
  std::set<int64_t> shown;
  for (int64_t start : size <= fewEnough ? Shape{0} : Shape{mismatch.first, mismatch.worst})
    for (int64_t i = start; i < size && (size <= fewEnough || i <= start + context); ++i)
      shown.insert(i);
  for (int64_t i : shown)
    table.rows.push_back(
        {{indexText(mismatch.expected.shape, i), mismatch.expected.textAt(i), mismatch.actual.textAt(i),
          i == mismatch.first   ? i == mismatch.worst ? "first, worst" : "first"
          : i == mismatch.worst ? "worst"
                                : ""},
         mismatch.excess(i) > 1});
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
    OpRef op = stopped ? OpRef{step, stoppingOp(analysis, step, *stopped)} : diagnosis.op;
    OpRef shown{step, op && op.step != step ? followOp(analysis, op, step, stop) : op.op};
    Finding finding = findingAt(analysis, shown, {}, stop);
    finding.severity = Severity::Error;
    if (op)
      finding.origin = originOf(analysis, op, stop);
    if (diagnosis.guilty)
      finding.cause = Cause{*diagnosis.guilty, finding.origin, op, diagnosis.reason};

    Explanation &explanation = finding.explanation;
    explanation.kind = stopped ? "runtime-error" : "miscompile";
    explanation.headline =
        stopped ? stopHeadline(*stopped, shown, finding.origin) : valueHeadline(finding.origin);
    finding.message = stopped ? stopped->message : "";
    if (!diagnosis.opReason.empty())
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
      if (const Mismatch &wrong = *finding.mismatch; wrong.count > 0 && wrong.relative + wrong.absolute > 0)
        explanation.notes.push_back(
            concat("Errors up to ", shortNumber(wrong.absolute), " plus ", shortNumber(wrong.relative),
                   " of the value count as rounding; --atol and --rtol change that."));
    }
    explanation.advice = diagnosis.guilty ? "" : "Who is to blame is unknown. " + diagnosis.reason;
    if (stopped && execution.trial.isRandom)
      explanation.advice +=
          concat(explanation.advice.empty() ? "" : " ",
                 "The inputs were random, and may not be ones that the program is meant for.");
    return finding;
  }

private:
  static std::string nameOf(const std::optional<Origin> &origin) {
    return origin ? concat("the ", origin->input.name, " on line ", origin->input.where.line) : "";
  }

  std::string stopHeadline(const ProgramRun &run, OpRef op, const std::optional<Origin> &origin) const {
    const std::vector<Array> &inputs = execution.trial.inputs;
    std::string who = inputs.size() == 1 && !inputs[0].shape.empty()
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
      return concat(step == 0 ? "From the input on, " : concat("From step ", step, " on, "), what, '.');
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
    OpId op = stoppingOp(analysis, number, run);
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

OpId stoppingOp(const Analysis &analysis, int step, const ProgramRun &run) {
  return run.line == 0 ? none : analysis.plainSnapshot(step)->opAtLine(run.line);
}

Finding describeWrongRun(const Analysis &analysis, const Execution &execution, const Diagnosis &diagnosis,
                         const std::stop_token &stop) {
  return Describer(analysis, execution, diagnosis, stop).run();
}

} // namespace lowerscope
