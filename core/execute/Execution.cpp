#include "core/execute/Execution.h"

#include "core/support/Text.h"

#include <array>

namespace lowerscope {

std::string_view routeName(Route route) {
  constexpr std::array<std::string_view, 3> names{"the plain route", "torch-mlir's TOSA backend", "IREE"};
  return names.at(size_t(route));
}

std::string_view verdictName(Verdict verdict) {
  constexpr std::array<std::string_view, 3> names{"not run", "agrees", "differs"};
  return names.at(size_t(verdict));
}

bool Compared::holds() const {
  auto order = predicate.starts_with('u') ? uint64_t(left) <=> uint64_t(right) : left <=> right;
  return predicate == "ne" ? order != 0
         : order == 0      ? predicate == "eq" || predicate.ends_with('e')
                           : contains(predicate, order < 0 ? "l" : "g");
}

std::optional<Mismatch> findMismatch(const Trial &trial, const ProgramRun &run, double slack) {
  Tolerance tolerance = trial.tolerance;
  tolerance.slack = slack;
  for (int i = 0; i < run.outputs.size(); ++i)
    if (const std::optional<Array> &expected = trial.expected[i])
      if (std::optional<Mismatch> found =
              findMismatch(trial.signature.nameOfOutput(i), *expected, run.outputs[i], tolerance))
        return found;
  if (!trial.expectedPrintout)
    return std::nullopt;
  Printout printout = Printout::of(run.printed);
  const Printout &wanted = *trial.expectedPrintout;
  std::optional<Mismatch> found = findMismatch("printed output", wanted.numbers, printout.numbers, tolerance);
  if (!found && !wanted.words.empty() && wanted.words != printout.words)
    return Mismatch{
        concat("printed text, '", shorten(printout.words, 60), "' for '", shorten(wanted.words, 60), "',"),
        wanted.numbers, wanted.numbers};
  return found;
}

Trial expecting(Trial trial, const ProgramRun &run) {
  trial.expected.assign(run.outputs.begin(), run.outputs.end());
  trial.expectedPrintout =
      run.printed.empty() && !run.outputs.empty() ? std::nullopt : std::optional(Printout::of(run.printed));
  return trial;
}

const ProgramRun *StepResult::stoppedRun() const {
  // A crash or a hang says less than the check that explains it.
  if (plain.state == ProgramRun::Stopped &&
      (plain.stop == ProgramRun::Assertion || checked.state != ProgramRun::Stopped))
    return &plain;
  return checked.state == ProgramRun::Stopped ? &checked : nullptr;
}

std::string StepResult::note() const {
  if (verdict == Verdict::NotRun)
    return plain.message;
  if (verdict == Verdict::Agrees)
    return route == Route::Plain ? "" : concat("by ", routeName(route));
  const ProgramRun *stopped = stoppedRun();
  return stopped ? "stops: " + stopped->message
         : mismatch->isOfShape()
             ? concat(shapeText(mismatch->actual.shape), " for ", shapeText(mismatch->expected.shape))
         : mismatch->expected.size() == 1
             ? concat(mismatch->actual.textAt(0), " for ", mismatch->expected.textAt(0))
             : concat(mismatch->count, " of ", counted(mismatch->expected.size(), "value"));
}

std::string Execution::summary() const {
  auto count = [&](Verdict verdict) { return std::ranges::count(steps, verdict, &StepResult::verdict); };
  int agree = count(Verdict::Agrees), differ = count(Verdict::Differs), idle = count(Verdict::NotRun);
  return concat("Ran @", trial.signature.entry, trial.isRandom ? " on random inputs" : "", ": ",
                agree == 0 ? "no step agrees" : counted(agree, "step agrees", "steps agree"), " with ",
                trial.hasExpectation() || agree > 0 ? reference : "a run that ends",
                differ == 0 ? "" : ", " + counted(differ, "differs", "differ"),
                idle == 0 ? "" : ", " + counted(idle, "was not run", "were not run"), '.');
}

} // namespace lowerscope
