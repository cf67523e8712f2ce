#include "core/analysis/Phases.h"

#include "core/compilers/Compilers.h"

namespace lowerscope {

bool isAdaptor(const Step &step) {
  return isListed(step.pass, &CompilerInfo::adaptors);
}

bool isSideCompilation(const Step &step) {
  return isListed(step.pass, &CompilerInfo::sideCompilations);
}

std::vector<bool> sideSteps(const Trace &trace) {
  std::vector<bool> isSide(trace.steps.size());
  for (const Step &step : trace.steps | std::views::reverse)
    isSide[step.number] =
        step.parent != none && (isSide[step.parent] || isSideCompilation(trace.steps[step.parent]));
  return isSide;
}

static std::vector<PhaseSpan> phasesBy(const Trace &trace, const std::vector<Phase> &phases) {
  std::vector<PhaseSpan> spans;
  auto next = phases.begin();
  for (const Step &step : trace.steps | std::views::drop(1)) {
    if (step.parent != none &&
        (trace.steps[step.parent].parent != none || !isAdaptor(trace.steps[step.parent])))
      continue;
    int begin = trace.steps[trace.outermost(step.number)].before + 1;
    auto started = std::find_if(next, phases.end(),
                                [&](const Phase &phase) { return matchesAny(step.pass, phase.firstPasses); });
    if (started == phases.end() || (!spans.empty() && spans.back().steps.begin == begin))
      continue;
    if (!spans.empty())
      spans.back().steps.end = begin;
    spans.push_back({started->name, {spans.empty() ? 1 : begin, int(trace.steps.size())}});
    next = started + 1;
  }
  return spans;
}

std::vector<PhaseSpan> phasesOf(const Trace &trace) {
  constexpr size_t fewest = 3;
  for (const CompilerInfo &compiler : compilers())
    if (std::vector<PhaseSpan> spans =
            compiler.phases.empty() ? std::vector<PhaseSpan>() : phasesBy(trace, compiler.phases);
        spans.size() >= fewest)
      return spans;
  return {};
}

std::string phaseOf(const std::vector<PhaseSpan> &phases, int step) {
  auto found = std::ranges::find_if(
      phases, [&](const PhaseSpan &phase) { return step >= phase.steps.begin && step < phase.steps.end; });
  return found == phases.end() ? "" : found->name;
}

} // namespace lowerscope
