#include "core/execute/Execution.h"

#include "core/support/Text.h"

#include <array>

namespace lowerscope {

std::string_view verdictName(Verdict verdict) {
  constexpr std::array<std::string_view, 3> names{"not run", "agrees", "differs"};
  return names.at(size_t(verdict));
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
  constexpr size_t mostNamed = 6;
  std::string text =
      concat("Ran @", spec.signature.entry, spec.given ? "" : " on " + counted(coverage.trials, "input"),
             spec.given || !spec.signature.isDynamic() ? "" : " of " + counted(coverage.shapes, "shape"),
             coverage.hasSeededWeights ? ", with seeded weights for the elided ones" : "", ": ",
             agree == 0 ? "no step agrees" : counted(agree, "step agrees", "steps agree"), " with ",
             trial.hasExpectation() || agree > 0 ? reference : "a run that ends",
             differ == 0 ? "" : ", " + counted(differ, "differs", "differ"),
             idle == 0 ? "" : ", " + counted(idle, "was not run", "were not run"), '.');
  if (coverage.discarded > 0)
    text += concat(" The reference is undefined on ", counted(coverage.discarded, "other input"), '.');
  if (!coverage.hasChecks)
    text += " There were no run-time checks.";
  for (auto [title, list] :
       {std::pair(" Never taken: ", &coverage.untaken), {" Not checked: ", &coverage.unchecked}})
    if (!list->empty())
      text += concat(title, join(*list | std::views::take(mostNamed), "; "),
                     list->size() > mostNamed ? concat("; and ", list->size() - mostNamed, " more.") : ".");
  return text;
}

} // namespace lowerscope
