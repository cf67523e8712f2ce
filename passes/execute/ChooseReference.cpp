// The part of an investigation that learns what is right, and which route can be believed.
#include "core/execute/RunFinding.h"
#include "core/support/Error.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"
#include "passes/execute/Investigation.h"

namespace lowerscope {

/// The reference is the earliest step that can be run.
void Investigation::findReference() {
  const ExecutionSpec &spec = execution.spec;
  isGiven = spec.given && spec.given->hasExpectation();
  ProgramConstants constants =
      ProgramConstants::of(*analysis.plainSnapshot(chain[0]), trace.steps[chain.back()].ir->text);
  // Compilers are started before it is known that they are needed, unless that would be a costly guess.
  bool looksSmall = routes.weights.bytes < (1 << 20) && trace.steps[chain[0]].ir->text.size() < (1 << 16);
  for (int step : chain) {
    auto start = Clock::now();
    references.clear();
    first = step;
    programOf(step).prepare(Instrumentation::None);
    if (looksSmall)
      programOf(step).prepare(Instrumentation::Strict);
    if (step == chain[0] && chain.size() > 1)
      programOf(chain.back()).prepare(looksSmall ? Instrumentation::Checks : Instrumentation::None);
    sample = sampleInputs(referenceBy(Route::Plain), constants);
    stepCost = std::min(Seconds(Clock::now() - start).count(), sample.isHeavy ? INFINITY : 1.0);
    if (sample.probe.state != ProgramRun::NotRun || (step == chain[0] && standIn()))
      break;
    note(step, {.plain = sample.probe});
    references.clear();
    programs.erase({step, Route::Plain});
  }
  if (sample.probe.state == ProgramRun::NotRun)
    throw UserError(concat("No step can be run. For step ", chain[0], ", ",
                           execution.steps[chain[0]].plain.message, '.'));

  execution.reference = isGiven ? "the expected values" : concat("step ", first);
  if (execution.soundRoute == Route::Plain) {
    takeSample();
    askFramework();
    if (!isFrameworkAsked && spec.signature.isDynamic() && Routes::hasStaticCopy(programOf(first).text.ir) &&
        !sample.isHeavy)
      tryStaticCopies();
  }
  const StepResult &result = execution.steps[first];
  bool sharesPasses =
      std::ranges::any_of(chain, [&](int step) { return isInReferenceLowering(trace.steps[step].pass); });
  if (execution.soundRoute == Route::Plain && stopsByItself(first, result))
    inputReason = "The input's own op stops the run, before any pass has touched it.";
  else if (execution.soundRoute == Route::Plain &&
           (result.verdict == Verdict::Differs ||
            (!isGiven && !isFrameworkAsked && !isUnspecified && sharesPasses && secondsLeft() > stepCost)))
    askOpinions();
  if ((execution.soundRoute != Route::Plain || isFrameworkAsked) && !isGiven)
    execution.reference +=
        concat(" by ", routeName(isFrameworkAsked ? Route::Framework : execution.soundRoute));
}

/// Where the reference lowering cannot run the input, another may. It has no checks, so it gets one tame
/// input.
bool Investigation::standIn() {
  for (Route route : routes.opinionsOn(trace.steps[first].ir->text)) {
    trials = {execution.spec.given.value_or(Trial{.inputs = sample.probed})};
    ProgramRun whole;
    if (StepResult opinion = judge(programOf(first, route), trials, {.whole = &whole});
        opinion.verdict == Verdict::Agrees) {
      execution.soundRoute = route;
      sample.probe = whole;
      trials[0] = isGiven ? trials[0] : expecting(sample.probed, whole, route);
      note(first, std::move(opinion));
      return true;
    }
  }
  return false;
}

void Investigation::takeSample() {
  trials = std::exchange(sample.trials, {});
  bool isDefined = !trials.empty();
  if (!isDefined)
    trials = {sample.probe.state == ProgramRun::Finished
                  ? expecting(sample.probed, sample.probe, Route::Plain)
                  : Trial{.inputs = sample.probed}};
  else
    sample.firstStop.reset();

  if (const std::optional<Trial> &given = execution.spec.given; given && isGiven) {
    Trial &trial = trials[0];
    // What the user expects may have been rounded by another compiler.
    for (size_t i = 0; i < trial.leeways.size() && i < given->expected.size(); ++i)
      trial.leeways[i].isTight = trial.expected[i] == given->expected[i];
    trial.expected = given->expected;
    trial.expectedPrintout = given->expectedPrintout ? given->expectedPrintout : trial.expectedPrintout;
  }

  // It is run again for what it frees and leaks, where it frees anything.
  bool frees = containsAny(programOf(first).text.ir, {"dealloc", "@free"});
  evaluate(first, false, frees ? std::nullopt : std::optional(Seconds()));
  StepResult &result = execution.steps[first];
  result.trials = result.verdict == Verdict::Agrees ? int(trials.size()) : result.trials;
  if (sample.firstStop && sample.firstStop->stop == ProgramRun::Memory && !result.stoppedRun()) {
    std::tie(result.verdict, result.checked, result.dependsOnUnwritten) =
        std::tuple(Verdict::Differs, *sample.firstStop, false);
    result.mismatch = isGiven ? result.mismatch : nullptr;
  }
}

/// A shape that the reference lowering refuses may be one that the program is right to take.
void Investigation::tryStaticCopies() {
  constexpr size_t mostRefused = 10, mostTaken = 3;
  InputChoice choice(execution.spec, {});
  std::vector<Inputs> probes;
  for (auto [shapes, most] : {std::pair(&sample.refusedShapes, mostRefused), {&sample.shapes, mostTaken}})
    for (const Shapes &one : *shapes | std::views::take(most))
      probes.push_back(choice.tame(one));
  if (execution.spec.given)
    probes = {sample.probed};
  const StepText &text = programOf(first).text;
  forEachInParallel(probes.size(), [&](size_t i) {
    routes.lower(text, Route::StaticCopy, execution.spec.signature.entry, shapesOf(probes[i]), stop);
    return secondsLeft() > execution.spec.limits.budget / 2;
  });

  for (const Inputs &inputs : probes) {
    Trial trial;
    if (&inputs != probes.data() && secondsLeft() < execution.spec.limits.budget / 2)
      return;
    if (referenceBy(Route::StaticCopy).run(inputs, execution.spec.limits.seconds, trial).state !=
        ProgramRun::Finished)
      continue;
    trial = isGiven ? trials[0] : trial;
    // The two are lowered by other patterns, which round in their own ways.
    for (Leeway &leeway : trial.leeways)
      leeway.isTight = false;
    StepResult mine = judgeStep(first, Route::Plain, {&trial, 1});
    if (mine.verdict != Verdict::Differs || stopsByItself(first, mine))
      continue;
    StepResult theirs = judgeStep(first, Route::StaticCopy, {&trial, 1});
    if (theirs.verdict != Verdict::Agrees)
      continue;
    std::erase_if(trials, [&](const Trial &other) {
      return sample.firstStop || shapesOf(other.inputs) == shapesOf(inputs);
    });
    trials.insert(trials.begin(), std::move(trial));
    sample.firstStop.reset();
    execution.soundRoute = Route::StaticCopy;
    routeHasTheFault = true;
    theirs.trials = int(trials.size());
    return note(first, std::move(theirs));
  }
}

/// On the first trial alone. Its values are tame, and on others each compiler is free to do as it likes.
void Investigation::askOpinions() {
  const ExecutionSpec &spec = execution.spec;
  const StepResult mine = execution.steps[first];
  ProgramRun plain =
      programOf(first).run(Instrumentation::None, trials[0].inputs, {.seconds = spec.limits.seconds});
  std::string_view ir = trace.steps[first].ir->text;
  for (Route route : trials[0].inputs == sample.probed ? routes.opinionsOn(ir) : std::vector<Route>()) {
    // Another backend's naive loops take ten times as long on a whole model.
    if (constexpr double slower = 10; route == Route::OtherBackend && sample.isHeavy &&
                                      mine.verdict == Verdict::Agrees && secondsLeft() < slower * stepCost)
      continue;
    ProgramRun theirs;
    Trial asked = trials[0];
    asked.leeways.clear();
    StepResult opinion = judge(programOf(first, route), {&asked, 1}, {.whole = &theirs});
    if (opinion.verdict == Verdict::NotRun) {
      if (opinion.plain.message != Framework::missing)
        silentOpinions.push_back(opinion.plain.message);
      continue;
    }
    bool bothEnd = plain.state == ProgramRun::Finished && theirs.state == ProgramRun::Finished;
    Trial own = expecting(asked.inputs, plain, Route::Plain);
    own.leeways = trials[0].leeways;
    bool isAlike = bothEnd && !findMismatch(spec, own, theirs, slackBetweenRoutes);
    if (bothEnd && !isAlike) {
      referenceBy(Route::Plain).measure(own);
      isAlike = !findMismatch(spec, own, theirs, slackBetweenRoutes);
    }
    // A route without checks ends well where it reads out of bounds.
    bool overrules =
        isGiven ? opinion.verdict == Verdict::Agrees
                : !opinion.stoppedRun() &&
                      (mine.stoppedRun() ? route != Route::Iree || mine.plain.state == ProgramRun::Stopped
                                         : !isAlike);
    if (overrules && (isGiven || adoptOpinion(route, theirs))) {
      execution.soundRoute = route;
      routeHasTheFault = true;
      sample.firstStop.reset();
      opinion.verdict = Verdict::Agrees;
      opinion.mismatch = nullptr;
      return note(first, opinion);
    }
    if (mine.verdict == Verdict::Agrees && isAlike && Routes::isIndependent(route, ir))
      return;
    bool showsTheSame = mine.stoppedRun() ? opinion.stoppedRun() || (isGiven && opinion.mismatch) : isAlike;
    if (mine.verdict == Verdict::Differs && showsTheSame && Routes::isIndependent(route, ir))
      inputReason =
          concat("The input itself is wrong by ", routeName(route), " too, which lowers it in another way.");
  }
}

/// With no expected values, an opinion counts only if that same route sees a step change the result.
bool Investigation::adoptOpinion(Route route, const ProgramRun &theirs) {
  const ExecutionSpec &spec = execution.spec;
  Trial trial = expecting(trials[0].inputs, theirs, route);
  for (int step : chain)
    if (step > first && isInReferenceLowering(trace.steps[step].pass)) {
      ProgramRun later;
      Executable program(routes, spec, routes.textOf(step, stop), route, stop);
      StepResult result = judge(program, {&trial, 1}, {.whole = &later});
      if (result.stoppedRun() || (result.mismatch && findMismatch(spec, trial, later, slackBetweenRoutes))) {
        trials = {std::move(trial)};
        return true;
      }
      if (result.verdict == Verdict::NotRun)
        break;
    }
  if (std::optional<Mismatch> found = findMismatch(spec, trials[0], theirs, slackBetweenRoutes))
    dissent = concat(
        "By ", routeName(route), ", ", describeMismatch(*found),
        found->count > 0 ? concat(", first at ", indexText(found->expected.shape, found->first)) : "", '.');
  return false;
}

} // namespace lowerscope
