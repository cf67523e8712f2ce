#include "core/examine/Examine.h"
#include "core/execute/RunFinding.h"
#include "core/execute/Shrink.h"
#include "core/support/Error.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"
#include "passes/execute/Investigation.h"
#include "passes/execute/ModuleCheck.h"

#include <future>
#include <numeric>
#include <thread>
#include <utility>

namespace lowerscope {
namespace {

std::vector<int> chainOf(const Trace &trace) {
  std::vector<int> chain;
  std::set<IrTextPtr> seen;
  for (const Step &step : trace.steps)
    if (step.status == StepStatus::Done && !step.isMissing && !step.script && seen.insert(step.ir).second)
      chain.push_back(step.number);
  if (chain.empty())
    throw UserError("The tool refuses the input, so there is nothing to run. 'lowerscope run' says why.");
  return chain;
}

int64_t countNans(const Trial &trial) {
  int64_t count = 0;
  for (const std::optional<Array> &output : trial.expected)
    if (const Array *values = output ? &*output : nullptr)
      for (int64_t i = 0; i < values->size(); ++i)
        count += std::isnan(values->at(i).real());
  return count;
}

int64_t countLeaks(const ProgramRun &run) {
  auto counts = run.leaks | std::views::values;
  return std::reduce(counts.begin(), counts.end());
}

} // namespace

Investigation::Investigation(const Analysis &analysis, const ExecutionRequest &request,
                             const ExecuteProgress &onProgress, std::stop_token stop)
    : analysis(analysis), trace(analysis.trace()), onProgress(onProgress), stop(std::move(stop)),
      chain(chainOf(trace)),
      execution{.spec = ExecutionSpec::of(trace, *analysis.plainSnapshot(chain[0]), request)},
      routes(trace, this->stop), tried(trace.steps.size()) {
  execution.steps.resize(trace.steps.size());
}

Execution Investigation::run() {
  findReference();
  if (!isBaseless()) {
    bisect();
    isolate(wrongFrom);
    markTheRest();
    markLeaks();
  }
  conclude();
  return execution;
}

Executable &Investigation::programOf(int step, Route route) {
  if (auto found = programs.find({step, route}); found != programs.end())
    return found->second;
  return programs.try_emplace({step, route}, routes, execution.spec, routes.textOf(step, stop), route, stop)
      .first->second;
}

Oracle &Investigation::referenceBy(Route route) {
  return references.try_emplace(route, programOf(first, route)).first->second;
}

StepResult Investigation::judgeStep(int step, Route route, std::span<Trial> some, Judging how) {
  how.checks = sample.isHeavy  ? Instrumentation::None
               : step == first ? referenceBy(route).checks
                               : Instrumentation::Checks;
  how.referenceOf = [this](const Trial &trial) { return &referenceBy(trial.route); };
  return judge(programOf(step, route), some, how);
}

void Investigation::note(int step, StepResult result) {
  execution.steps[step] = std::move(result);
  tried[step] = true;
  if (onProgress)
    onProgress(step, execution.steps[step], std::min<int>(std::ranges::count(tried, true), chain.size()),
               chain.size());
}

Verdict Investigation::evaluate(int step, bool asksOpinion, std::optional<Seconds> limit) {
  std::optional<Clock::time_point> firstRan;
  memoryUse[step].clear();
  auto mayGoOn = [&](const StepResult &sofar) {
    memoryUse[step].push_back({.frees = sofar.checked.frees, .leaks = sofar.checked.leaks});
    firstRan = firstRan.value_or(Clock::now());
    return !limit || Clock::now() - *firstRan < *limit;
  };
  StepResult result = judgeStep(step, Route::Plain, trials, {.mayGoOn = mayGoOn});
  // The trials that another route made stand first, so those after them are still to be run.
  while (asksOpinion && execution.soundRoute != Route::Plain && result.verdict != Verdict::Agrees &&
         !stopsByItself(step, result)) {
    int failed = std::max(result.trials - 1, 0);
    if (trials[failed].route == Route::Plain && !isGiven)
      break;
    StepResult opinion = judgeStep(step, execution.soundRoute, std::span(trials).subspan(failed, 1));
    result.isConfirmed = opinion.verdict == Verdict::Differs;
    if (opinion.verdict != Verdict::Agrees)
      break;
    bool hasMore = failed + 1 < trials.size() && result.verdict != Verdict::NotRun;
    result = hasMore
                 ? judgeStep(step, Route::Plain, std::span(trials).subspan(failed + 1), {.mayGoOn = mayGoOn})
                 : opinion;
    result.trials += hasMore ? failed + 1 : failed;
    result.route = result.verdict == Verdict::Agrees ? opinion.route : Route::Plain;
  }
  Verdict verdict = result.verdict;
  note(step, std::move(result));
  return verdict;
}

/// Between the reference and the last step, around those that cannot be run.
void Investigation::bisect() {
  std::vector<int> open(std::ranges::upper_bound(chain, first), chain.end());
  wrongFrom = verdictOf(first) == Verdict::Differs ? first : int(trace.steps.size());
  while (!open.empty() && wrongFrom != first) {
    auto probe = wrongFrom == trace.steps.size() ? open.end() - 1 : open.begin() + ((open.size() - 1) / 2);
    Verdict verdict = evaluate(*probe, true, Seconds(execution.spec.limits.budget / 4));
    if (verdict == Verdict::Differs)
      wrongFrom = *probe;
    if (verdict == Verdict::NotRun)
      programs.erase({*probe, Route::Plain});
    open.erase(verdict == Verdict::Agrees ? open.begin() : probe,
               verdict == Verdict::Differs ? open.end() : probe + 1);
  }
}

/// Makes the trial that a step fails as plain as can be, and puts it first.
void Investigation::isolate(int step) {
  if (step == none || step >= trace.steps.size() || std::exchange(isolated, step) == step)
    return;
  const StepResult was = execution.steps[step];
  Trial witness = trials[was.trials - 1];
  const ProgramRun *stopped = was.stoppedRun();
  bool mayShrink = !execution.spec.given && step != first && !sample.isHeavy &&
                   (witness.route == Route::Plain || witness.route == Route::StaticCopy) &&
                   (!stopped || stopped->stop != ProgramRun::Hang);
  if (mayShrink) {
    auto deadline = Clock::now() + Seconds(execution.spec.limits.budget / 10);
    int before = trace.steps[step].before;
    Trial found = witness;
    shrink(witness.inputs, witness.route == Route::Plain ? sample.shapes : std::vector<Shapes>(),
           [&](const Inputs &inputs) {
             Trial trial;
             if (Clock::now() > deadline ||
                 referenceBy(witness.route).run(inputs, 0.05 + (20 * witness.seconds), trial).state !=
                     ProgramRun::Finished ||
                 countNans(trial) > countNans(found))
               return false;
             StepResult now = judgeStep(step, Route::Plain, {&trial, 1});
             bool isAlike = now.verdict == Verdict::Differs &&
                            (stopped ? now.stoppedRun() && now.stoppedRun()->message == stopped->message
                                     : !now.stoppedRun());
             // A zero of the wrong sign would be a poor witness to a wrong number.
             if (!isAlike || (now.error == 0 && was.error > 0))
               return false;
             found = std::move(trial);
             return true;
           });
    if (verdictOf(before) != Verdict::Agrees ||
        judgeStep(before, execution.steps[before].route, {&found, 1}).verdict != Verdict::Differs)
      witness = std::move(found);
  }
  if (witness.inputs == trials[0].inputs)
    return;
  trials.insert(trials.begin(), std::move(witness));
  for (int other : chain)
    if (other == step || (verdictOf(other) == Verdict::Differs && programs.contains({other, Route::Plain})))
      evaluate(other, true, Seconds(execution.spec.limits.budget / 4));
}

void Investigation::markTheRest() {
  std::vector<int> rest;
  // From the end, since the last step is the one that the user knows.
  std::ranges::copy_if(chain | std::views::reverse, std::back_inserter(rest),
                       [&](int step) { return !tried[step]; });
  std::map<IrTextPtr, int> ran;
  for (int step : chain)
    ran[trace.steps[step].ir] = step;
  // No verdict on a pass rests on the steps within its script. They only narrow the blame.
  for (const Step &step : trace.steps)
    if (step.script && step.status == StepStatus::Done && ran.try_emplace(step.ir, step.number).second)
      rest.insert(verdictOf(step.parent) == Verdict::Differs ? rest.begin() : rest.end(), step.number);
  size_t atOnce = std::clamp<size_t>(std::thread::hardware_concurrency(), 2, 8);
  auto batchAt = [&](size_t done) {
    return std::span<const int>(rest)
        .subspan(std::min(done, rest.size()))
        .first(std::min(atOnce, rest.size() - std::min(done, rest.size())));
  };
  auto lower = [&](std::span<const int> some) {
    std::vector<StepText> texts;
    for (int step : some)
      texts.push_back(programOf(step).text);
    return std::async(std::launch::async, [this, texts = std::move(texts)] {
      forEachInParallel(texts.size(), [&](size_t i) {
        return routes.lower(texts[i], Route::Plain, execution.spec.signature.entry, {}, stop) != nullptr;
      });
    });
  };
  std::future<void> lowered;
  for (size_t done = 0; done < rest.size(); done += atOnce) {
    std::span<const int> some = batchAt(done);
    if (secondsLeft() < stepCost * double(some.size())) {
      for (int step : some)
        note(step, {.plain = {.message = "--budget left no time"}});
      continue;
    }
    (lowered.valid() ? std::exchange(lowered, {}) : lower(some)).get();
    // The next ones are lowered while these run, unless memory is scarce.
    if (!sample.isHeavy)
      lowered = lower(batchAt(done + atOnce));
    for (int step : some)
      programOf(step).prepare(sample.isHeavy ? Instrumentation::None : Instrumentation::Checks);
    for (int step : some) {
      // The verdict on the pipeline does not rest on these, so they get few trials if those are slow.
      evaluate(step, step < wrongFrom, Seconds(execution.spec.limits.budget / 200));
      std::erase_if(programs, [&](const auto &entry) { return entry.first.first == step; });
    }
  }

  for (const Step &step : trace.steps)
    if (step.status != StepStatus::Done || step.isMissing)
      execution.steps[step.number].plain.message =
          step.isMissing ? "it is missing from the log" : "its pass did not end well";
    else if (ran[step.ir] != step.number)
      execution.steps[step.number] = execution.steps[ran[step.ir]];
}

/// Bufferization leaves freeing to a later pass, so a leak is a pass's only where the program freed its
/// buffers before it, and nothing after it mends that.
void Investigation::markLeaks() {
  if (firstWrong() != none)
    return;
  auto useOf = [&](int step, size_t trial) {
    return trial < memoryUse[step].size() ? &memoryUse[step][trial] : nullptr;
  };
  for (size_t trial = 0; useOf(lastThatRan(), trial); ++trial)
    for (size_t at = 1; at < chain.size(); ++at) {
      const ProgramRun *before = useOf(chain[at - 1], trial), *after = useOf(chain[at], trial);
      if (!before || !after || before->frees <= after->frees ||
          std::min(countLeaks(*after), countLeaks(*useOf(lastThatRan(), trial))) <= countLeaks(*before) ||
          contains(trace.steps[chain[at - 1]].ir->text, "tensor<") ||
          foreignDialectOf(trace.steps[chain[at - 1]].ir->text))
        continue;
      std::swap(trials[0], trials[trial]);
      isolated = chain[at];
      for (int step = chain[at]; step < trace.steps.size(); ++step)
        if (StepResult &result = execution.steps[step]; result.verdict == Verdict::Agrees) {
          result.verdict = Verdict::Differs;
          result.checked = {
              .state = ProgramRun::Stopped,
              .stop = ProgramRun::Memory,
              .message = concat("it leaks ", counted(countLeaks(*after) - countLeaks(*before), "buffer"),
                                " that the step before freed"),
              .allocatedAt = step == chain[at]
                                 ? std::ranges::max_element(after->leaks, {},
                                                            [&](const auto &leak) { return leak.second; })
                                       ->first
                                 : 0};
        }
      return;
    }
}

Report execute(const Analysis &analysis, Report examined, const ExecutionRequest &request,
               const ExecuteProgress &onProgress, const std::stop_token &stop) {
  Report report = examined.execution ? examineWithoutResults(analysis, stop) : std::move(examined);
  addResults(report, analysis,
             std::make_shared<const Execution>(
                 makesModule(analysis.trace()) ? checkModule(analysis, request, onProgress, stop)
                                               : Investigation(analysis, request, onProgress, stop).run()),
             stop);
  return report;
}

} // namespace lowerscope
