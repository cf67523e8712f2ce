// The part of an investigation in which the framework that the IR came from says what is right.
#include "core/execute/RunFinding.h"
#include "core/support/Text.h"
#include "passes/execute/FindOp.h"
#include "passes/execute/Investigation.h"

namespace lowerscope {

/// Only about ordinary values: at the extremes, and with NaN, PyTorch promises no more than its own backends
/// agree on.
void Investigation::askFramework() {
  const ExecutionSpec &spec = execution.spec;
  if (isGiven || !routes.frameworkFor(trace.steps[first].ir->text) ||
      (sample.firstStop && sample.firstStop->stop == ProgramRun::Undefined))
    return;
  constexpr size_t mostDissenting = 4;
  std::vector<Trial> agreeing, dissenting;
  std::string silence;
  std::optional<Clock::time_point> deadline;
  for (Trial &trial : trials) {
    if (trial.inputs != sample.probed &&
        (classOf(trial.inputs) != ValueClass::Ordinary || dissenting.size() == mostDissenting ||
         (deadline && Clock::now() > deadline)))
      continue;
    ProgramRun theirs = programOf(first, Route::Framework)
                            .run(Instrumentation::None, trial.inputs, {.seconds = spec.limits.seconds});
    deadline = deadline.value_or(
        Clock::now() + std::chrono::duration_cast<Clock::duration>(Seconds(spec.limits.budget / 10)));
    if (theirs.state != ProgramRun::Finished) {
      silence = silence.empty() ? theirs.message : silence;
      isUnspecified |= theirs.stop == ProgramRun::Undefined;
      continue;
    }
    if (trial.hasExpectation() && findMismatch(spec, trial, theirs, slackBetweenRoutes))
      referenceBy(Route::Plain).measure(trial);
    if (trial.hasExpectation() && !findMismatch(spec, trial, theirs, slackBetweenRoutes)) {
      agreeing.push_back(trial);
      continue;
    }
    Trial &right = dissenting.emplace_back(expecting(trial.inputs, theirs, Route::Framework));
    std::tie(right.leeways, right.measured, right.seconds) =
        std::tuple(trial.leeways, trial.measured, trial.seconds);
    for (Leeway &leeway : right.leeways)
      leeway.isTight = leeway.keepsZeroSigns = false;
  }

  isFrameworkAsked = !agreeing.empty() || !dissenting.empty();
  if (!isFrameworkAsked && !silence.empty() && silence != Framework::missing)
    unaskedOfFramework = concat("step ", first, " itself, since ", silence);
  else if (isFrameworkAsked && dissenting.empty() && agreeing.size() < trials.size())
    unaskedOfFramework = concat("step ", first, " against ", routeName(Route::Framework), " on more than ",
                                counted(agreeing.size(), "input"));
  if (dissenting.empty())
    return;
  trials = std::move(dissenting);
  std::ranges::move(agreeing, std::back_inserter(trials));
  sample.firstStop.reset();
  execution.soundRoute = Route::Framework;
  routeHasTheFault = true;
  note(first, {.verdict = Verdict::Agrees,
               .route = Route::Framework,
               .plain = {.state = ProgramRun::Finished},
               .trials = int(trials.size())});
}

bool Investigation::frameworkConfirms(const Trial &trial) {
  if (!isFrameworkAsked)
    return false;
  ProgramRun theirs =
      programOf(first, Route::Framework)
          .run(Instrumentation::None, trial.inputs, {.seconds = execution.spec.limits.seconds});
  return theirs.state == ProgramRun::Finished &&
         !findMismatch(execution.spec, trial, theirs, slackBetweenRoutes);
}

/// The framework cannot run a step that is partly converted, and the reference lowering has the fault. So the
/// op on which the two part is found before the conversion starts, and the pass that converts it is guilty.
bool Investigation::blameByFramework(int step) {
  int before = step == 0 ? none : trace.steps[step].before;
  if (execution.soundRoute != Route::Framework || before == none || verdictOf(before) != Verdict::Agrees ||
      execution.steps[step].isConfirmed)
    return false;
  std::optional<Disagreement> found =
      findDisagreement(analysis, routes, execution.spec, trials[0], before, stop);
  if (!found)
    return false;
  OpRef op{before, found->op};
  int guilty = step;
  for (; guilty != none; guilty = trace.next(guilty)) {
    OpId survivor = analysis.lineage(guilty, stop)->survivorOf(op.op);
    if (survivor == none)
      break;
    op = {guilty, survivor};
  }
  if (guilty == none || !isInReferenceLowering(trace.steps[guilty].pass) ||
      verdictOf(guilty) != Verdict::Differs)
    return false;

  for (int between = step; between < guilty; ++between)
    note(between, {.plain = {.message = "only the lowering that has the fault can run it"}});
  std::string name(analysis.plainSnapshot(op.step)->ops[op.op].name);
  Diagnosis &diagnosis = execution.diagnosis.emplace(Diagnosis{.step = guilty, .guilty = guilty});
  if (guilty == step && !execution.steps[step].stoppedRun())
    findWrongOp(analysis, routes, execution.spec, trials[0], Route::Framework, diagnosis, stop);
  if (diagnosis.op != op)
    diagnosis = {.step = guilty,
                 .guilty = guilty,
                 .op = op,
                 .opReason = concat("The ", name, " is the first op that differs from ",
                                    routeName(Route::Framework), ": ", describeMismatch(found->values), '.')};
  diagnosis.reason = concat(routeName(Route::Framework), " gives another result for the ", name,
                            " than what ", trace.steps[guilty].pass, " makes of it.");
  return true;
}

} // namespace lowerscope
