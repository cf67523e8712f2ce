// The part of an investigation that says who is to blame, and what is left in doubt.
#include "core/execute/Coverage.h"
#include "core/execute/RunFinding.h"
#include "core/opinfo/Registry.h"
#include "core/support/Text.h"
#include "passes/execute/FindOp.h"
#include "passes/execute/Investigation.h"

#include <cmath>

namespace lowerscope {

/// The run stopped at an op that the step has itself, so no pass of the route is at fault.
bool Investigation::stopsByItself(int step, const ProgramRun &run) const {
  OpId op = opOnLine(analysis, step, run.line == 0 ? run.allocatedAt : run.line);
  return op != none && !analysis.plainSnapshot(step)->ops[op].info->dialect->isHighLevel;
}

bool Investigation::stopsByItself(int step, const StepResult &result) const {
  return result.stoppedRun() && stopsByItself(step, *result.stoppedRun());
}

/// The step from which on none agrees; or, if the last one agrees, the first that differs.
int Investigation::firstWrong() const {
  int wrong = none;
  for (int step : chain | std::views::reverse)
    if (verdictOf(step) == Verdict::Differs)
      wrong = step;
    else if (verdictOf(step) == Verdict::Agrees && wrong != none)
      break;
  return wrong;
}

int Investigation::lastThatRan() const {
  return *std::ranges::find_if(chain | std::views::reverse,
                               [&](int step) { return step == first || verdictOf(step) != Verdict::NotRun; });
}

/// Whether the pipeline's result clears an earlier step that differs. MLIR's checks cannot be put into the
/// LLVM dialect, so a step in it says nothing about a fault that only they showed, unless the user has said
/// what is right.
bool Investigation::endsRightAfter(int step) const {
  bool needsChecks = !isGiven && execution.steps[step].plain.state == ProgramRun::Finished &&
                     execution.steps[step].stoppedRun();
  auto last = std::ranges::find_if(chain | std::views::reverse, [&](int later) {
    return later == step ||
           (verdictOf(later) != Verdict::NotRun &&
            !(needsChecks && std::ranges::any_of(trace.steps[later].counts.byDialect, [](const auto &entry) {
                return !dialectInfo(entry.first).companions.empty();
              })));
  });
  return verdictOf(*last) == Verdict::Agrees;
}

/// No input was found on which the reference is defined, and that may be for want of the right guess.
bool Investigation::isBaseless() const {
  const ExecutionSpec &spec = execution.spec;
  if (spec.given || !sample.firstStop)
    return false;
  bool guesses = spec.shapes.empty() || std::ranges::any_of(spec.signature.arguments, [](const Port &port) {
                   return port.element.isExact();
                 });
  ProgramRun::Stop why = sample.firstStop.value_or(ProgramRun()).stop;
  return why == ProgramRun::Undefined || why == ProgramRun::Assertion ||
         (why == ProgramRun::Check && guesses);
}

void Investigation::diagnose(int step) {
  if (blameByFramework(step))
    return;
  Diagnosis &diagnosis = execution.diagnosis.emplace(Diagnosis{.step = step});
  const StepResult &result = execution.steps[step];
  int before = step == 0 ? none : trace.steps[step].before;
  auto later = std::ranges::find_if(
      chain, [&](int other) { return other > step && isInReferenceLowering(trace.steps[other].pass); });
  if (step == 0 && !inputReason.empty()) {
    diagnosis = {.step = step, .guilty = 0, .reason = inputReason};
  } else if (step == 0) {
    diagnosis.reason = concat("The fault may be the input's, or that of a pass of the route that ran it, "
                              "and no independent route could tell",
                              routes.opinionsOn(trace.steps[0].ir->text).empty()
                                  ? ". With iree-compile and iree-run-module on PATH, IREE is asked"
                              : silentOpinions.empty() ? ""
                                                       : ": " + join(silentOpinions, "; "),
                              '.');
  } else if (verdictOf(before) != Verdict::Agrees) {
    diagnosis.reason = concat(
        "The step before could not be run, so the fault may be older: ", execution.steps[before].note(), '.');
  } else if (routeHasTheFault && (isGiven || trials[0].route != Route::Plain) && !result.isConfirmed &&
             !stopsByItself(step, result) && later != chain.end()) {
    diagnosis.reason = concat("The reference lowering has the fault too, and needs later passes such as ",
                              trace.steps[*later].pass, ", while ", routeName(execution.soundRoute),
                              " cannot run this step.");
  } else {
    diagnosis.guilty = step;
    Route route = isGiven || trials[0].route != Route::Plain ? execution.steps[before].route : Route::Plain;
    diagnosis.reason = concat("The IR before ", trace.steps[step].pass, " gives the right result",
                              route == Route::Plain ? "" : concat(" by ", routeName(route)),
                              ", and the IR after it does not.");
    // Nothing here runs another compiler's ops but by lowering them, so there the reference is just another
    // lowering.
    const DialectInfo *foreign = foreignDialectOf(trace.steps[before].ir->text);
    std::string lowering = foreign && foreign->route ? foreign->route->title : "";
    const std::string &pass = trace.steps[step].pass;
    if (!isGiven && !result.stoppedRun() && !lowering.empty() &&
        std::ranges::count(foreign->converters, pass) + std::ranges::count(foreign->partialConverters, pass) >
            0 &&
        route != Route::StaticCopy && (route != Route::Plain || !isInReferenceLowering(pass)) &&
        !frameworkConfirms(trials[0]))
      diagnosis.reason =
          concat(pass, " and ", route == Route::Plain ? std::string_view(lowering) : routeName(route),
                 " give different results for the IR before it. That this pass is the wrong one is a guess, "
                 "which the framework's own result as --expect would settle.");
    if (const ProgramRun *stopped = result.stoppedRun();
        !stopped ||
        (trials[0].route == Route::Plain && stopped->stop != ProgramRun::Memory && !routeHasTheFault))
      findWrongOp(analysis, routes, execution.spec, trials[0], route, diagnosis, stop);
  }
}

void Investigation::conclude() {
  if (const std::optional<ProgramRun> &why = sample.firstStop; why && isBaseless()) {
    for (StepResult &result : execution.steps)
      result = {.plain = {.message = "there is no input to run it on"}};
    execution.doubts.push_back(
        {.step = first,
         .line = why->line,
         .kind = FindingKind::NoInput,
         .headline =
             concat("Nothing was checked: step ", first, " is undefined on every input that was tried."),
         .advice = concat("On the first it stops: ", describeStop(*why),
                          ". Give one that it is meant for with --input",
                          execution.spec.shapes.empty() ? ", or its sizes with --shape." : "."),
         .leavesIncomplete = true});
    execution.coverage.discarded = sample.discarded;
    return;
  }

  isolate(firstWrong());
  if (int step = firstWrong(); step != none) {
    const StepResult &result = execution.steps[step];
    bool isPoisoned =
        !isGiven && sample.firstStop && sample.firstStop->stop == ProgramRun::Undefined && step != first;
    // What the pipeline makes is right, so the fault is most likely the route's.
    if (endsRightAfter(step) && !stopsByItself(step, result))
      execution.doubts.push_back(
          {.step = step,
           .line = 0,
           .kind = FindingKind::RouteDiffers,
           .headline = concat("Step ", step,
                              " does not agree by the reference lowering, but the last step that ran does."),
           .advice = concat("The route may have a fault that your pipeline has not: ", result.note(), '.')});
    else if (const std::optional<ProgramRun> &why = sample.firstStop; why && isPoisoned)
      execution.doubts.push_back(
          {.step = first,
           .line = why->line,
           .kind = FindingKind::NoInput,
           .headline = concat(
               "Step ", step,
               " gives another result, but the program is undefined on this input: ", why->message, '.'),
           .advice = "A pass may make what it likes of such a value. Give other inputs, or say with --expect "
                     "what is "
                     "right.",
           .leavesIncomplete = true});
    else if (routes.weights.mayMislead && !result.stoppedRun())
      execution.doubts.push_back(
          {.step = step,
           .line = 0,
           .kind = FindingKind::NotRun,
           .headline =
               concat("Step ", step,
                      " gives another result, but with seeded weights where its pass had the real ones."),
           .advice = "The pass may have folded them. Execute the input that has its weights.",
           .leavesIncomplete = true});
    else
      diagnose(step);
  }
  execution.trial = trials[0];
  describeCoverage();
  addDoubts();
}

void Investigation::describeCoverage() {
  std::set<Shapes> shapes;
  Coverage &coverage = execution.coverage;
  // A slow step is not run on all that the reference was.
  int count = execution.diagnosis ? int(trials.size()) : std::max(execution.steps[lastThatRan()].trials, 1);
  for (const Trial &trial : trials | std::views::take(count))
    shapes.insert(shapesOf(trial.inputs));
  coverage = {.trials = count,
              .shapes = int(shapes.size()),
              .discarded = execution.spec.given ? 0 : sample.discarded,
              .hasChecks = execution.soundRoute != Route::Iree &&
                           referenceBy(Route::Plain).checks != Instrumentation::None,
              .hasSeededWeights = routes.weights.areSeeded};

  coverage.untaken = describeUntaken(analysis, first, sample.branches);
  coverage.unchecked = describeUnchecked(*analysis.plainSnapshot(first), execution.spec.signature.entry);
  if (!unaskedOfFramework.empty())
    coverage.unchecked.insert(coverage.unchecked.begin(), unaskedOfFramework);
}

/// A NaN agrees with a NaN, whatever the step did to get it.
void Investigation::doubtEmptyOutputs() {
  const Signature &signature = execution.spec.signature;
  size_t outputs = signature.outputs().size();
  bool prints = std::ranges::any_of(trials, [](const Trial &trial) {
    return trial.expectedPrintout &&
           (trial.expectedPrintout->numbers.size() > 0 || !trial.expectedPrintout->words.empty());
  });
  if (outputs == 0 && !prints && !contains(trace.steps[first].ir->text, "assert"))
    execution.doubts.push_back(
        {.step = first,
         .line = 0,
         .kind = FindingKind::NoInput,
         .headline = concat("There was nothing to compare: @", signature.entry,
                            " returns nothing, takes no buffer and prints nothing."),
         .advice = "Have it return what it computes, or choose another function with --entry.",
         .leavesIncomplete = true});
  for (size_t output = 0; output <= outputs; ++output) {
    bool hasElements = false;
    bool tells = std::ranges::any_of(trials, [&](const Trial &trial) {
      const Array *values =
          output == outputs ? trial.expectedPrintout ? &trial.expectedPrintout->numbers : nullptr
          : output < trial.expected.size() && trial.expected[output] ? &*trial.expected[output]
                                                                     : nullptr;
      std::vector<bool> isUndefined =
          output < trial.leeways.size() ? trial.leeways[output].isUndefined : std::vector<bool>();
      for (int64_t i = 0; values && i < values->size(); ++i) {
        hasElements = true;
        if (!std::isnan(values->at(i).real()) && (isUndefined.empty() || !isUndefined[i]))
          return true;
      }
      return false;
    });
    if (hasElements && !tells)
      execution.doubts.push_back(
          {.step = first,
           .line = 0,
           .kind = FindingKind::NoInput,
           .headline = concat("The ", output == outputs ? "printed output" : signature.nameOfOutput(output),
                              " of step ", first, " is all NaN or undefined, on every input that was tried."),
           .advice = "Any step would agree with that. Give an input on which it is a number with --input.",
           .leavesIncomplete = true});
  }
}

void Investigation::addDoubts() {
  std::vector<Doubt> &doubts = execution.doubts;
  if (!isGiven && !execution.diagnosis)
    doubtEmptyOutputs();
  if (const std::optional<ProgramRun> &fault = sample.memoryFault;
      fault && !sample.firstStop && stopsByItself(first, *fault))
    doubts.push_back({.step = first,
                      .line = fault->line,
                      .kind = FindingKind::Memory,
                      .headline = concat("On some inputs, step ", first,
                                         " itself has a memory error: ", fault->message, '.'),
                      .advice = "Those inputs were left out."});
  if (!dissent.empty() && execution.soundRoute == Route::Plain && verdictOf(first) == Verdict::Agrees)
    doubts.push_back({.step = first,
                      .line = 0,
                      .kind = FindingKind::RouteDiffers,
                      .headline = concat("Two routes disagree about step ", first, ", the reference."),
                      .advice = dissent +
                                " Either the program has undefined values, or one route is wrong. With "
                                "--expect it would show which."});
  if (first != chain[0] && !isGiven)
    doubts.push_back({.step = first,
                      .line = 0,
                      .kind = FindingKind::NotRun,
                      .headline = concat("The passes up to step ", first,
                                         " were not checked: it is the first that could be run."),
                      .advice = concat("For step ", chain[0], ", ", execution.steps[chain[0]].note(), '.'),
                      .leavesIncomplete = first == lastThatRan()});
  if (verdictOf(chain.back()) == Verdict::NotRun && !execution.diagnosis && trace.ending == Ending::Finished)
    doubts.push_back(
        {.step = chain.back(),
         .line = 0,
         .kind = FindingKind::NotRun,
         .headline = concat("The result of the pipeline was not checked: no step from ",
                            *std::ranges::upper_bound(chain, lastThatRan()), " on could be run."),
         .advice = concat("For the last, ", execution.steps[chain.back()].note(), '.'),
         .leavesIncomplete = true});
}

} // namespace lowerscope
