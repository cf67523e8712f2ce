#include "passes/execute/Oracle.h"

#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// Beside the usual pattern: a NaN or -1, and zero.
constexpr std::array otherFills{0xff, 0};
/// A run that takes longer is not repeated for what is only likely to be of use.
constexpr double slowRun = 0.5;

/// A step that hangs would otherwise cost the whole limit, and there may be dozens.
double limitFor(const ExecutionSpec &spec, const Trial &trial, Route route) {
  constexpr double startUp = 2, slower = 50;
  return trial.hasExpectation() && trial.seconds > 0 && route != Route::Iree
             ? std::min(spec.limits.seconds, startUp + (slower * trial.seconds))
             : spec.limits.seconds;
}

/// The outputs, and then the printed numbers.
std::vector<Array> valuesOf(const ProgramRun &run) {
  std::vector<Array> values = run.outputs;
  values.push_back(Printout::of(run.printed).numbers.convertedTo(anyNumber));
  return values;
}

/// Says whether any element differs.
bool markUndefined(std::vector<Leeway> &leeways, const std::vector<Array> &first,
                   const std::vector<Array> &second) {
  bool differs = first.size() != second.size();
  for (size_t i = 0; i < first.size() && i < second.size(); ++i)
    if (std::optional<Mismatch> found = findMismatch("", first[i], second[i], {0, 0})) {
      differs = true;
      leeways[i].isUndefined.resize(first[i].size());
      for (size_t at = 0; at < first[i].size(); ++at)
        leeways[i].isUndefined[at] = leeways[i].isUndefined[at] || found->isOfShape() || found->isWrong[at];
    }
  return differs;
}

bool hasFloats(const Executable &program) {
  return containsAny(program.text.ir, {"f16", "f32", "f64", ".float"});
}

class Judge {
public:
  Judge(Executable &program, const Judging &how) : program(program), how(how) {}

  void judge(Trial &trial, StepResult &result) const {
    RunOptions options{.seconds = limitFor(program.spec, trial, program.route)};
    result.checked = how.checks == Instrumentation::None ? ProgramRun{.message = "it would take too long"}
                                                         : program.run(how.checks, trial.inputs, options);
    // A run that passes every check is the same without them.
    result.plain = result.checked.state == ProgramRun::Finished
                       ? result.checked
                       : program.run(Instrumentation::None, trial.inputs, options);
    if (result.checked.state == ProgramRun::Stopped && result.checked.stop == ProgramRun::Hang)
      result.checked = {.message = "it would take too long"};
    if (result.checked.state == ProgramRun::Stopped && result.checked.stop == ProgramRun::Undefined)
      result.checked = {.message = "the program is undefined on this input"};
    if (std::optional<int> line = result.checked.freesArgumentAt;
        line && trial.hasExpectation() && !trial.freesArgument &&
        result.checked.state == ProgramRun::Finished)
      result.checked = {.state = ProgramRun::Stopped,
                        .stop = ProgramRun::Memory,
                        .message = "it frees a buffer of its caller",
                        .line = *line};
    if (result.plain.state == ProgramRun::NotRun) {
      result.verdict = Verdict::NotRun;
      return;
    }

    std::optional<Mismatch> found =
        result.plain.state == ProgramRun::Finished ? compare(trial, result.plain) : std::nullopt;
    if (found && !result.checked.poison.empty() && result.checked.state == ProgramRun::Finished) {
      result.plain = program.run(Instrumentation::None, trial.inputs, options);
      found = result.plain.state == ProgramRun::Finished ? compare(trial, result.plain) : std::nullopt;
      if (!found)
        result.checked = {.state = ProgramRun::Stopped,
                          .stop = ProgramRun::Check,
                          .message = "its result depends on poison, from " + result.checked.poison,
                          .line = result.checked.poisonAt};
    }
    for (size_t i = 0; i < otherFills.size() && result.checked.readsUnwritten && !result.dependsOnUnwritten;
         ++i) {
      ProgramRun other =
          program.run(how.checks, trial.inputs, {.seconds = options.seconds, .fill = otherFills[i]});
      std::optional<Mismatch> there =
          other.state == ProgramRun::Finished ? compare(trial, other) : std::nullopt;
      result.dependsOnUnwritten = found ? !there || there->actual != found->actual : there.has_value();
      found = found ? found : there;
    }
    if (found)
      result.mismatch = std::make_shared<const Mismatch>(std::move(*found));
    if (result.plain.state == ProgramRun::Finished)
      result.error = std::max(result.error, relativeError(trial, result.plain));
    result.verdict = result.mismatch || result.stoppedRun() ? Verdict::Differs : Verdict::Agrees;
  }

private:
  std::optional<Mismatch> compare(Trial &trial, const ProgramRun &run) const {
    Oracle *reference = how.referenceOf && trial.measured != Trial::Fully ? how.referenceOf(trial) : nullptr;
    std::optional<Mismatch> found = findMismatch(program.spec, trial, run);
    bool isSame = std::ranges::equal(trial.expected, run.outputs,
                                     [](const std::optional<Array> &expected, const Array &actual) {
                                       return !expected || *expected == actual;
                                     });
    // The wide runs are slow, so a large program gets them only for what the usual tolerances refuse.
    if (!reference || (!found && (isSame || trial.seconds > slowRun)))
      return found;
    for (Trial::Measured how : {Trial::Roughly, Trial::Fully}) {
      reference->measure(trial, how);
      if (found = findMismatch(program.spec, trial, run); !found)
        break;
    }
    return found;
  }

  Executable &program;
  const Judging &how;
};

} // namespace

ProgramRun Oracle::run(const Inputs &inputs, double seconds, Trial &trial) {
  ProgramRun run = program.run(checks, inputs, {.seconds = seconds});
  // Where the copy for one shape is refused, that says nothing of the others.
  if (run.state == ProgramRun::NotRun && checks != Instrumentation::None &&
      program.route != Route::StaticCopy) {
    checks = Instrumentation(int(checks) - 1);
    return this->run(inputs, seconds, trial);
  }
  if (run.state != ProgramRun::Finished)
    return run;

  std::vector<Leeway> leeways(run.outputs.size() + 1,
                              {.isTight = true, .keepsZeroSigns = !isHighLevel(program.text.ir)});
  bool varies = false;
  for (size_t i = 0; i < otherFills.size() && run.readsUnwritten; ++i) {
    ProgramRun other = program.run(checks, inputs, {.seconds = seconds, .fill = otherFills[i]});
    varies |= other.state != ProgramRun::Finished || markUndefined(leeways, valuesOf(run), valuesOf(other));
  }
  // To return elements that were never written is common. To compute with them is a fault.
  if (varies && run.unwrittenAt != 0)
    return {.state = ProgramRun::Stopped,
            .stop = ProgramRun::Memory,
            .message = "its result depends on memory that was never written",
            .line = run.unwrittenAt,
            .allocatedAt = run.unwrittenFrom};
  trial = expecting(inputs, run, program.route);
  trial.leeways = std::move(leeways);
  return run;
}

void Oracle::measure(Trial &trial, Trial::Measured how) {
  if (trial.measured >= how)
    return;
  trial.measured = how;
  const Tolerance &given = program.spec.tolerance;
  if (given.relative || given.absolute || !hasFloats(program))
    return;
  constexpr double slower = 20;
  double seconds = slower * limitFor(program.spec, trial, program.route);
  ProgramRun own = program.run(Instrumentation::None, trial.inputs, {.seconds = seconds});
  if (own.state != ProgramRun::Finished)
    return;
  // A comparison that rounding can tip is tipped by about one run in two.
  const int noisyRuns = how == Trial::Roughly || own.seconds > slowRun ? 1
                        : own.seconds > slowRun / 100                  ? 4
                                                                       : 16;
  trial.measured = own.seconds > slowRun ? Trial::Fully : how;
  std::vector<Array> values = valuesOf(own);
  std::vector<std::vector<Array>> runs(values.size());
  for (int seed = 0; seed <= noisyRuns; ++seed) {
    ProgramRun wide = program.run(
        Instrumentation::Wide, trial.inputs,
        {.seconds = seconds, .noiseSeed = uint64_t(seed), .regroups = isHighLevel(program.text.ir)});
    if (wide.state != ProgramRun::Finished)
      return;
    for (size_t i = 0; Array &output : valuesOf(wide))
      runs[i++].push_back(std::move(output));
  }
  trial.leeways.resize(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    trial.leeways[i].measure(values[i], runs[i][0], std::span(runs[i]).subspan(1));
    // Among millions of elements, some get next to no noise from so few runs.
    trial.leeways[i].isTight &= own.seconds <= slowRun / 100;
  }
}

StepResult judge(Executable &program, std::span<Trial> trials, const Judging &how) {
  StepResult result{.route = program.route};
  for (Trial &trial : trials) {
    Judge(program, how).judge(trial, result);
    result.trials += result.verdict != Verdict::NotRun;
    if (result.verdict != Verdict::Agrees || (how.mayGoOn && !how.mayGoOn(result)))
      break;
  }
  if (how.whole)
    *how.whole = result.plain;
  for (ProgramRun *run : {&result.plain, &result.checked}) {
    run->outputs.clear();
    run->branches.clear();
  }
  return result;
}

} // namespace lowerscope
