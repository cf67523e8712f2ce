#include "passes/execute/ModuleCheck.h"

#include "core/analysis/Phases.h"
#include "core/compilers/Compilers.h"
#include "core/dialects/hal/HostProgram.h"
#include "core/ir/OpTraits.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/execute/DispatchCheck.h"
#include "passes/replay/ReplayPoint.h"

namespace lowerscope {
namespace {

/// Whether its floats are of the sizes that a model has. Approximations such as that of a sine hold no
/// further.
bool isModerate(const Trial &trial) {
  constexpr long double largest = 1024;
  for (const Array &input : trial.inputs)
    for (int64_t i = 0; i < input.size() && !input.type.isExact(); ++i)
      if (std::max(std::abs(input.at(i).real()), std::abs(input.at(i).imag())) > largest)
        return false;
  return classOf(trial.inputs) == ValueClass::Ordinary;
}

class ModuleCheck {
public:
  ModuleCheck(const Analysis &analysis, const ExecutionRequest &request, const ExecuteProgress &onProgress,
              std::stop_token stop)
      : analysis(analysis), trace(analysis.trace()), onProgress(onProgress), stop(std::move(stop)),
        execution{.spec = ExecutionSpec::of(trace, *analysis.plainSnapshot(0), request)},
        routes(trace, this->stop), last(int(trace.steps.size()) - 1) {
    constexpr int mostTrials = 40; // Each is a process of its own.
    execution.spec.limits.trials = std::min(execution.spec.limits.trials, mostTrials);
    execution.steps.assign(
        trace.steps.size(),
        {.plain = {.message = "only the module, and the steps that narrow a fault, are run"}});
    std::vector<bool> isSide = sideSteps(trace);
    std::set<IrTextPtr> seen;
    for (const Step &step : trace.steps | std::views::take_while([&](const Step &one) {
                              return isSide[one.number] || hal::isBeforeScheduling(one);
                            }))
      if (!isSide[step.number] && step.number < last && seen.insert(step.ir).second)
        early.push_back(step.number);
  }

  Execution run() {
    findReference();
    std::string input = textWithWeights(trace, {.isWholeInput = true}).value_or(trace.source->text);
    Executable module(routes, execution.spec, {input, trace.recipe.stages[0]}, Route::Module, stop);
    auto deadline = std::chrono::steady_clock::now() + Seconds(execution.spec.limits.budget / 2);
    StepResult result;
    std::set<Shapes> shapes;
    for (int count = 0; Trial &trial : trials) {
      result = judgeCompiled(module, trial, reference ? &*reference : nullptr);
      result.trials = ++count;
      shapes.insert(shapesOf(trial.inputs));
      execution.trial = count == 1 || result.verdict == Verdict::Differs ? trial : execution.trial;
      if (result.verdict != Verdict::Agrees || std::chrono::steady_clock::now() > deadline)
        break;
    }
    if (result.verdict == Verdict::NotRun)
      throw UserError(concat("The compiled module cannot be run: ", whyNotRun(result.plain), '.'));
    execution.coverage = {
        .trials = result.trials,
        .shapes = int(shapes.size()),
        .hasChecks = false,
        .hasSeededWeights = routes.weights.areSeeded,
        .unchecked = {"NaN, infinities and floats beyond 1024, which IREE's maths is free to change"}};
    if (execution.spec.given)
      execution.coverage.unchecked.clear();
    note(last, result);
    if (result.verdict == Verdict::Differs)
      narrow(module);
    else if (first > 0 && !isGiven())
      execution.doubts.push_back({.step = first,
                                  .kind = FindingKind::NotRun,
                                  .headline = concat("The passes up to step ", first,
                                                     " were not checked: it is the first that could be run."),
                                  .advice = concat("For step 0, ", execution.steps[0].note(), '.')});
    return execution;
  }

private:
  bool isGiven() const { return execution.spec.given && execution.spec.given->hasExpectation(); }

  std::string whyNotRun(const ProgramRun &run) const {
    for (const Step &step : trace.steps)
      for (const Port &port : execution.spec.signature.arguments)
        if (std::string flag = step.changed ? hal::flagThatRetypes(step.pass, port.element.name) : "";
            !flag.empty())
          return concat(step.pass,
                        " changes the function's element types, so the module takes other inputs than "
                        "the reference. Check it with ",
                        flag, "=false");
    return run.message;
  }

  Verdict note(int step, const StepResult &result) {
    execution.steps[step] = result;
    ++done;
    if (onProgress)
      onProgress(step, result, done, done + 1);
    return result.verdict;
  }

  std::optional<StepText> hostTextOf(int step) const {
    if (step == 0)
      return routes.textOf(0, stop);
    std::optional<std::string> text =
        hal::hostProgramOf(*analysis.plainSnapshot(step), execution.spec.signature.entry);
    return text ? std::optional(StepText{std::move(*text), trace.recipe.stages[0]}) : std::nullopt;
  }

  /// The input; or, where the reference lowering lacks its dialect, what IREE's own input conversion makes of
  /// it.
  void findReference() {
    std::vector<int> candidates{0};
    std::vector<PhaseSpan> phases = phasesOf(trace);
    for (const Step &step : std::span(trace.steps).first(phases.empty() ? 0 : phases[0].steps.end))
      if (step.parent == none && step.changed)
        candidates.push_back(step.number);
    Sample sample;
    for (int step : candidates) {
      std::optional<StepText> text = hostTextOf(step);
      if (!text)
        continue;
      reference.emplace(program.emplace(routes, execution.spec, std::move(*text), Route::Plain, stop));
      sample = sampleInputs(*reference, ProgramConstants::of(*analysis.plainSnapshot(0), ""));
      first = step;
      if (sample.probe.state != ProgramRun::NotRun)
        break;
      note(step, {.plain = sample.probe});
      reference.reset();
    }
    trials = std::move(sample.trials);
    if (!execution.spec.given)
      std::erase_if(trials, std::not_fn(isModerate));
    execution.reference = isGiven() ? "the expected values" : concat("step ", first);
    if (const std::optional<Trial> &given = execution.spec.given; given && isGiven()) {
      trials = {*given};
      if (reference && program)
        note(first, judgeCompiled(*program, trials[0], nullptr));
      return;
    }
    if (!reference)
      throw UserError(concat("There is no reference to check the module against. For step 0, ",
                             execution.steps[0].plain.message,
                             ". Give the right values with --input and --expect."));
    if (trials.empty())
      throw UserError(
          concat("Step ", first,
                 " is undefined on every input that was tried. Give one that it is meant for with --input."));
    note(first, {.verdict = Verdict::Agrees, .trials = int(trials.size())});
  }

  Verdict evaluate(int step, Route route) {
    std::optional<StepText> text = route == Route::Iree ? routes.textOf(step, stop) : hostTextOf(step);
    if (!text)
      return Verdict::NotRun;
    Executable one(routes, execution.spec, std::move(*text), route, stop);
    return note(step, judgeCompiled(one, execution.trial, reference ? &*reference : nullptr));
  }

  /// The op of the input that the step's changes go back to, if they all go back to one.
  OpRef onlyChangedOp(int step) const {
    StepDiffPtr diff = analysis.diff(step, stop);
    OpRef found;
    std::optional<Origin> only;
    for (const OpChange &change : diff->changes) {
      OpId op = principalOp(*diff->before, change.before);
      if (op == none || !diff->before->ops[op].is(Trait::DestinationStyle) ||
          diff->before->ops[op].is(Trait::Fill))
        continue;
      std::optional<Origin> origin = originOf(analysis, {diff->from, op}, stop);
      if (!origin || (only && !only->input.isSameAs(origin->input)))
        return {};
      std::tie(only, found) = std::pair(origin, OpRef{diff->from, op});
    }
    return found;
  }

  std::string inPhase(int step) const {
    std::string phase = phaseOf(phasesOf(trace), step);
    return concat("step ", step, phase.empty() ? "" : concat(", in the phase ", phase));
  }

  void narrow(Executable &module) {
    Diagnosis &diagnosis = execution.diagnosis.emplace(Diagnosis{.step = last});
    if (execution.steps[first].verdict == Verdict::Differs) {
      diagnosis = {.step = first,
                   .reason = concat("Step ", first,
                                    " differs from the expected values by the reference lowering too, so the "
                                    "fault may be the input's.")};
      return;
    }
    // Where a flag brings the fault, IREE itself can run every early step, and knows their ABI best.
    StepResult sound = execution.steps[0];
    Route route = evaluate(0, Route::Iree) == Verdict::Agrees ? Route::Iree : Route::Plain;
    if (route == Route::Plain || sound.verdict == Verdict::Agrees)
      execution.steps[0] = sound;
    std::vector<int> steps = early;
    std::erase_if(steps,
                  [&](int step) { return route == Route::Plain && (step <= first || !hostTextOf(step)); });
    if (route == Route::Plain)
      steps.insert(steps.begin(), first);
    auto [right, wrong] = bisectSteps(steps, [&](int step) { return evaluate(step, route); });
    if (wrong != none && trace.steps[predecessorOf(analysis, wrong, stop)].ir == trace.steps[right].ir &&
        execution.steps[right].verdict == Verdict::Agrees) {
      diagnosis = {.step = wrong,
                   .guilty = wrong,
                   .reason =
                       concat("The IR before ", trace.steps[wrong].pass, " gives the right result",
                              route == Route::Iree ? " when IREE compiles it with its default flags" : "",
                              ", and the IR after it does not. That is ", inPhase(wrong), '.'),
                   .op = onlyChangedOp(wrong)};
      diagnosis.opReason =
          diagnosis.op ? "It is the only op of the input whose computation the pass changed." : "";
    } else if (wrong != none) {
      diagnosis = {.step = wrong,
                   .reason = concat("It is right up to ", inPhase(right), ", and wrong from ", inPhase(wrong),
                                    ". The steps between could not be run.")};
    } else {
      std::string before = execution.steps[right].verdict == Verdict::Agrees
                               ? concat("It is right up to ", inPhase(right), ". ")
                               : "";
      diagnosis = checkDispatches(analysis, routes, module.text, execution, stop);
      diagnosis.reason = before + diagnosis.reason;
    }
  }

  const Analysis &analysis;
  const Trace &trace;
  const ExecuteProgress &onProgress;
  std::stop_token stop;
  Execution execution;
  Routes routes;
  std::optional<Executable> program;
  std::optional<Oracle> reference;
  std::vector<Trial> trials;
  std::vector<int> early; ///< The steps with IR of their own that still compute on tensors.
  int first = 0, last, done = 0;
};

} // namespace

bool makesModule(const Trace &trace) {
  return trace.recipe.stages.size() == 1 && compilerOfDriver(trace.recipe.stages[0].tool) &&
         trace.isTrusted && trace.source && trace.ending == Ending::Finished && !trace.steps.empty() &&
         !hal::isBeforeScheduling(trace.steps.back());
}

StepResult judgeCompiled(Executable &program, Trial &trial, Oracle *reference, ProgramRun *whole) {
  // Its maths functions are approximations, and its sums are in another order.
  constexpr double slackOfCompilers = 100;
  const ExecutionSpec &spec = program.spec;
  double slack = spec.tolerance.relative || spec.tolerance.absolute ? 1 : slackOfCompilers;
  StepResult result{.route = program.route,
                    .plain =
                        program.run(Instrumentation::None, trial.inputs, {.seconds = spec.limits.seconds}),
                    .trials = 1};
  if (result.plain.state == ProgramRun::Finished) {
    ProgramRun silent = result.plain;
    silent.printed = trial.expectedPrintout ? "" : silent.printed;
    std::optional<Mismatch> found = findMismatch(spec, trial, silent, slack);
    if (found && reference) {
      reference->measure(trial);
      found = findMismatch(spec, trial, silent, slack);
    }
    result.mismatch = found ? std::make_shared<const Mismatch>(std::move(*found)) : nullptr;
    result.error = relativeError(trial, silent);
  }
  result.verdict = result.plain.state == ProgramRun::NotRun ? Verdict::NotRun
                   : result.mismatch || result.stoppedRun() ? Verdict::Differs
                                                            : Verdict::Agrees;
  if (whole)
    *whole = result.plain;
  result.plain.outputs.clear();
  result.plain.printed.clear();
  return result;
}

std::pair<int, int> bisectSteps(std::vector<int> steps, const std::function<Verdict(int step)> &evaluate) {
  constexpr int mostFailures = 24;
  int right = steps.at(0), wrong = none, failures = 0;
  steps.erase(steps.begin());
  for (bool isFirst = true; !steps.empty() && failures < mostFailures; isFirst = false) {
    auto probe = isFirst ? steps.end() - 1 : steps.begin() + (steps.size() / 2);
    Verdict verdict = evaluate(*probe);
    failures += verdict == Verdict::NotRun;
    (verdict == Verdict::Agrees ? right : wrong) = verdict == Verdict::NotRun ? wrong : *probe;
    steps.erase(verdict == Verdict::Agrees ? steps.begin() : probe,
                verdict == Verdict::Differs ? steps.end() : probe + 1);
  }
  return {right, wrong};
}

Execution checkModule(const Analysis &analysis, const ExecutionRequest &request,
                      const ExecuteProgress &onProgress, const std::stop_token &stop) {
  if (std::string missing = missingIreeRuntime(); !missing.empty())
    throw UserError(concat("Checking the compiled module needs ", missing,
                           ", which is not on PATH. It comes with the Python package iree-base-runtime."));
  return ModuleCheck(analysis, request, onProgress, stop).run();
}

} // namespace lowerscope
