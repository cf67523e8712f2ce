#include "passes/execute/Execute.h"

#include "core/support/Error.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"
#include "passes/execute/FindOp.h"

#include <mutex>
#include <set>

namespace lowerscope {
namespace {

/// Compilers that agree may still round differently, and nobody has said which of them is right.
constexpr double slackBetweenRoutes = 100;

class Investigation {
public:
  Investigation(const Analysis &analysis, const TrialRequest &request, const ExecuteProgress &onProgress,
                std::stop_token stop)
      : analysis(analysis), trace(analysis.trace()), onProgress(onProgress), stop(std::move(stop)),
        routes(trace, this->stop), tried(trace.steps.size()) {
    std::set<IrTextPtr> seen;
    for (const Step &step : trace.steps)
      if (step.status == StepStatus::Done && !step.isMissing && seen.insert(step.ir).second)
        chain.push_back(step.number);
    if (chain.empty())
      throw UserError("The tool refuses the input, so there is nothing to run. 'lowerscope run' says why.");
    execution.trial = Trial::of(trace, *analysis.plainSnapshot(chain[0]), request);
    execution.steps.resize(trace.steps.size());
  }

  Report run(Report report) {
    findReference();
    bisect();
    markTheRest();
    auto bad = firstWrong();
    if (bad != none)
      addFinding(report, bad);
    addDoubts(report);
    report.execution = std::make_shared<const Execution>(std::move(execution));
    return report;
  }

private:
  StepResult runStep(int step, Route route, const Trial &trial, ProgramRun *whole = nullptr) const {
    return routes.run(routes.textOf(step), trace.recipe.stages[trace.steps[step].stage], route, trial, whole);
  }

  /// The run stopped at an op that the step has itself, so no pass of the route is at fault.
  bool stopsByItself(int step, const StepResult &result) const {
    const ProgramRun *stopped = result.stoppedRun();
    OpId op = stopped ? stoppingOp(analysis, step, *stopped) : none;
    return op != none && !isOneOf(analysis.plainSnapshot(step)->ops[op].dialect(),
                                  {"torch", "torch_c", "tosa", "tm_tensor"});
  }

  void note(int step, StepResult result) {
    std::scoped_lock lock(mutex);
    execution.steps[step] = std::move(result);
    tried[step] = true;
    if (onProgress)
      onProgress(std::ranges::count(tried, true), chain.size());
  }

  /// Runs the earliest step that can be run, and learns from it what is right and which route can be
  /// believed.
  void findReference() {
    ProgramRun whole;
    for (int step : chain) {
      note(first = step, runStep(step, Route::Plain, execution.trial, &whole));
      if (whole.state != ProgramRun::NotRun || (step == chain[0] && standIn(whole)))
        break;
    }
    if (whole.state == ProgramRun::NotRun)
      throw UserError(concat("No step can be run. For step ", chain[0], ", ",
                             execution.steps[chain[0]].plain.message, '.'));
    isGiven = execution.trial.hasExpectation();
    execution.reference = isGiven ? "the expected values" : concat("step ", first);
    if (whole.state == ProgramRun::Finished) {
      // A step that hangs would otherwise cost the whole limit, and there may be dozens.
      constexpr double startUp = 5, slower = 50;
      execution.trial.limits.seconds =
          std::min(execution.trial.limits.seconds, startUp + (slower * whole.seconds));
      if (!isGiven)
        execution.trial = expecting(execution.trial, whole);
      else if (execution.steps[first].verdict == Verdict::Agrees && !execution.trial.expectedPrintout)
        execution.trial.expectedPrintout = expecting(execution.trial, whole).expectedPrintout;
    }
    const StepResult &result = execution.steps[first];
    bool sharesPasses =
        std::ranges::any_of(chain, [&](int step) { return Routes::needs(trace.steps[step].pass); });
    if (result.route != Route::Plain)
      execution.reference += isGiven ? "" : concat(" by ", routeName(result.route));
    else if (stopsByItself(first, result))
      inputReason = "The input's own op stops the run, before any pass has touched it.";
    else if (result.verdict == Verdict::Differs || (!isGiven && sharesPasses))
      askOpinions(whole);
  }

  /// Where the plain route cannot run the input, another may.
  bool standIn(ProgramRun &whole) {
    for (Route route : routes.opinionsOn(trace.steps[first].ir->text))
      if (StepResult opinion = runStep(first, route, execution.trial, &whole);
          opinion.verdict == Verdict::Agrees) {
        execution.soundRoute = route;
        note(first, std::move(opinion));
        return true;
      }
    whole = {};
    return false;
  }

  void askOpinions(const ProgramRun &plain) {
    const StepResult mine = execution.steps[first];
    std::string_view ir = trace.steps[first].ir->text;
    for (Route route : routes.opinionsOn(ir)) {
      ProgramRun theirs;
      StepResult opinion = runStep(first, route, execution.trial, &theirs);
      if (opinion.verdict == Verdict::NotRun) {
        silentOpinions.push_back(opinion.plain.message);
        continue;
      }
      bool bothEnd = plain.state == ProgramRun::Finished && theirs.state == ProgramRun::Finished;
      bool isAlike = bothEnd && !findMismatch(expecting(execution.trial, plain), theirs, slackBetweenRoutes);
      // A route without checks ends well where it reads out of bounds.
      bool overrules =
          isGiven ? opinion.verdict == Verdict::Agrees
                  : !opinion.stoppedRun() &&
                        (mine.stoppedRun() ? route != Route::Iree || mine.plain.state == ProgramRun::Stopped
                                           : !isAlike);
      if (overrules && (isGiven || adoptOpinion(route, theirs))) {
        execution.soundRoute = route;
        routeHasTheFault = true;
        opinion.verdict = Verdict::Agrees;
        return note(first, opinion);
      }
      if (mine.verdict == Verdict::Agrees && isAlike && Routes::isIndependent(route, ir))
        return;
      bool showsTheSame = mine.stoppedRun() ? opinion.stoppedRun() || (isGiven && opinion.mismatch) : isAlike;
      if (mine.verdict == Verdict::Differs && showsTheSame && Routes::isIndependent(route, ir))
        inputReason = concat("The input itself is wrong by ", routeName(route),
                             " too, which lowers it in another way.");
    }
  }

  /// With no expected values, an opinion counts only if that same route sees a step change the result.
  bool adoptOpinion(Route route, const ProgramRun &theirs) {
    Trial trial = expecting(execution.trial, theirs);
    for (int step : chain)
      if (step > first && Routes::needs(trace.steps[step].pass)) {
        ProgramRun later;
        StepResult result = runStep(step, route, trial, &later);
        if (result.stoppedRun() || (result.mismatch && findMismatch(trial, later, slackBetweenRoutes))) {
          execution.trial = std::move(trial);
          execution.reference += concat(" by ", routeName(route));
          return true;
        }
        if (result.verdict == Verdict::NotRun)
          break;
      }
    if (std::optional<Mismatch> found = findMismatch(execution.trial, theirs, slackBetweenRoutes))
      dissent = concat(
          "By ", routeName(route), ", ", describeMismatch(*found),
          found->count > 0 ? concat(", first at ", indexText(found->expected.shape, found->first)) : "", '.');
    return false;
  }

  Verdict evaluate(int step, bool asksOpinion) {
    StepResult result = runStep(step, Route::Plain, execution.trial);
    if (asksOpinion && execution.soundRoute != Route::Plain && result.verdict != Verdict::Agrees &&
        !stopsByItself(step, result)) {
      StepResult opinion = runStep(step, execution.soundRoute, execution.trial);
      result.isConfirmed = opinion.verdict == Verdict::Differs;
      if (opinion.verdict == Verdict::Agrees)
        result = std::move(opinion);
    }
    Verdict verdict = result.verdict;
    note(step, std::move(result));
    return verdict;
  }

  /// Between the reference and the last step, around those that cannot be run.
  void bisect() {
    std::vector<int> open(std::ranges::upper_bound(chain, first), chain.end());
    wrongFrom = execution.steps[first].verdict == Verdict::Differs ? first : int(trace.steps.size());
    while (!open.empty() && wrongFrom != first) {
      auto probe = wrongFrom == trace.steps.size() ? open.end() - 1 : open.begin() + ((open.size() - 1) / 2);
      Verdict verdict = evaluate(*probe, true);
      if (verdict == Verdict::Differs)
        wrongFrom = *probe;
      open.erase(verdict == Verdict::Agrees ? open.begin() : probe,
                 verdict == Verdict::Differs ? open.end() : probe + 1);
    }
  }

  void markTheRest() {
    std::vector<int> rest;
    std::ranges::copy_if(chain, std::back_inserter(rest), [&](int step) { return !tried[step]; });
    auto began = std::chrono::steady_clock::now();
    constexpr Seconds budget{120};
    forEachInParallel(rest.size(), [&](size_t index) {
      // From the end, since the last step is the one that the user knows.
      int step = rest[rest.size() - 1 - index];
      if (std::chrono::steady_clock::now() - began < budget)
        evaluate(step, step < wrongFrom);
      else
        note(step, {.plain = {.message = "the time for steps that the bisection did not need was used up"}});
      return true;
    });
    std::map<IrTextPtr, int> ran;
    for (int step : chain)
      ran[trace.steps[step].ir] = step;
    for (const Step &step : trace.steps)
      if (step.status != StepStatus::Done || step.isMissing)
        execution.steps[step.number].plain.message =
            step.isMissing ? "it is missing from the log" : "its pass did not end well";
      else if (ran[step.ir] != step.number)
        execution.steps[step.number] = execution.steps[ran[step.ir]];
  }

  Verdict verdictOf(int step) const { return execution.steps[step].verdict; }

  /// The step from which on none agrees; or, if the last one agrees, the first that differs.
  int firstWrong() const {
    int wrong = none;
    for (int step : chain | std::views::reverse)
      if (verdictOf(step) == Verdict::Differs)
        wrong = step;
      else if (verdictOf(step) == Verdict::Agrees && wrong != none)
        break;
    return wrong;
  }

  Diagnosis diagnose(int step) const {
    Diagnosis diagnosis{step};
    const StepResult &result = execution.steps[step];
    int before = step == 0 ? none : trace.steps[step].before;
    auto later = std::ranges::find_if(
        chain, [&](int other) { return other > step && Routes::needs(trace.steps[other].pass); });
    if (step == 0 && !inputReason.empty()) {
      diagnosis = {step, 0, inputReason};
    } else if (step == 0) {
      diagnosis.reason = concat("The fault may be the input's, or that of a pass of the route that ran it, "
                                "and no independent route could tell",
                                routes.opinionsOn(trace.steps[0].ir->text).empty()
                                    ? ". With iree-compile and iree-run-module on PATH, IREE is asked"
                                : silentOpinions.empty() ? ""
                                                         : ": " + join(silentOpinions, "; "),
                                '.');
    } else if (verdictOf(before) != Verdict::Agrees) {
      diagnosis.reason = concat("The step before could not be run, so the fault may be older: ",
                                execution.steps[before].note(), '.');
    } else if (routeHasTheFault && !result.isConfirmed && !stopsByItself(step, result) &&
               later != chain.end()) {
      diagnosis.reason = concat("The plain route has the fault too, and needs later passes such as ",
                                trace.steps[*later].pass, ", while ", routeName(execution.soundRoute),
                                " cannot run this step.");
    } else {
      diagnosis.guilty = step;
      Route route = execution.steps[before].route;
      diagnosis.reason = concat("The IR before ", trace.steps[step].pass, " gives the right result",
                                route == Route::Plain ? "" : concat(" by ", routeName(route)),
                                ", and the IR after it does not.");
      if (!result.stoppedRun())
        findWrongOp(analysis, routes, execution.trial, route, diagnosis, stop);
    }
    return diagnosis;
  }

  int lastThatRan() const {
    return *std::ranges::find_if(chain | std::views::reverse,
                                 [&](int step) { return verdictOf(step) != Verdict::NotRun; });
  }

  /// Whether the pipeline's result clears an earlier step that differs. Checks cannot be put into the LLVM
  /// dialect,
  /// so a step in it says nothing about a fault that only they showed, unless the user has said what is
  /// right.
  bool endsRightAfter(int step) const {
    bool needsChecks = !isGiven && execution.steps[step].plain.state == ProgramRun::Finished &&
                       execution.steps[step].stoppedRun();
    auto last = std::ranges::find_if(chain | std::views::reverse, [&](int later) {
      return later == step || (verdictOf(later) != Verdict::NotRun &&
                               !(needsChecks && trace.steps[later].counts.byDialect.contains("llvm")));
    });
    return verdictOf(*last) == Verdict::Agrees;
  }

  void addFinding(Report &report, int step) const {
    // What the pipeline makes is right, so the fault is most likely the route's.
    if (endsRightAfter(step) && !stopsByItself(step, execution.steps[step]))
      return addWarning(
          report, step, "route-differs",
          concat("Step ", step, " does not agree by the plain route, but the last step that ran does."),
          concat("The route may have a fault that your pipeline has not: ", execution.steps[step].note(),
                 '.'));
    bool compilerFailed = report.outcome != Outcome::Ok && report.outcome != Outcome::Incomplete;
    report.findings.insert(report.findings.begin() + compilerFailed,
                           describeWrongRun(analysis, execution, diagnose(step), stop));
    bool stops = std::ranges::any_of(execution.steps, [](const StepResult &result) {
      return result.verdict == Verdict::Differs && result.stoppedRun();
    });
    if (!compilerFailed)
      report.outcome = stops ? Outcome::RuntimeError : Outcome::Miscompile;
  }

  static void addWarning(Report &report, int step, std::string kind, std::string headline,
                         std::string advice) {
    report.findings.push_back({.severity = Severity::Warning,
                               .step = step,
                               .explanation = {.kind = std::move(kind),
                                               .headline = std::move(headline),
                                               .advice = std::move(advice)}});
  }

  void addDoubts(Report &report) const {
    if (!dissent.empty() && execution.soundRoute == Route::Plain && verdictOf(first) == Verdict::Agrees)
      addWarning(report, first, "route-differs",
                 concat("Two routes disagree about step ", first, ", the reference."),
                 dissent + " Either the program has undefined values, such as those of a tensor.empty, or "
                           "one route is wrong. With --expect it would show which.");
    if (first != chain[0] && !isGiven) {
      addWarning(
          report, first, "not-run",
          concat("The passes up to step ", first, " were not checked: it is the first that could be run."),
          concat("For step ", chain[0], ", ", execution.steps[chain[0]].note(), '.'));
      if (first == lastThatRan() && report.outcome == Outcome::Ok)
        report.outcome = Outcome::Incomplete;
    }
    if (verdictOf(chain.back()) != Verdict::NotRun || report.outcome != Outcome::Ok)
      return;
    report.outcome = Outcome::Incomplete;
    addWarning(report, chain.back(), "not-run",
               concat("The result of the pipeline was not checked: no step from ",
                      *std::ranges::upper_bound(chain, lastThatRan()), " on", " could be run."),
               concat("For the last, ", execution.steps[chain.back()].note(), '.'));
  }

  const Analysis &analysis;
  const Trace &trace;
  const ExecuteProgress &onProgress;
  std::stop_token stop;
  Routes routes;
  std::vector<int> chain; ///< The steps that have IR of their own.
  std::vector<bool> tried;
  std::mutex mutex;
  Execution execution;
  int first = 0, wrongFrom = 0;
  std::string inputReason; ///< Empty unless the input is known to be at fault.
  std::vector<std::string> silentOpinions;
  std::string dissent;  ///< What another route gives for the reference, where no step explains it.
  bool isGiven = false; ///< The user said what is right.
  bool routeHasTheFault = false;
};

} // namespace

Report execute(const Analysis &analysis, Report examined, const TrialRequest &request,
               const ExecuteProgress &onProgress, const std::stop_token &stop) {
  return Investigation(analysis, request, onProgress, stop).run(std::move(examined));
}

} // namespace lowerscope
