#include "core/explain/Checks.h"

#include "core/ir/Liveness.h"
#include "core/support/Error.h"
#include "core/support/Parallel.h"

#include <set>
#include <utility>

namespace lowerscope {

/// Those that are sure to run.
static std::vector<Suspect> suspectsIn(const Snapshot &snapshot) {
  std::vector<Suspect> suspects;
  for (const StepCheck &check : Registered<StepCheck>::all())
    std::ranges::move(check.find(snapshot), std::back_inserter(suspects));
  std::vector<bool> live = suspects.empty() ? std::vector<bool>() : liveOps(snapshot);
  std::erase_if(suspects, [&](const Suspect &suspect) {
    return !live[suspect.op] || isConditional(snapshot, suspect.op);
  });
  return suspects;
}

/// Each fault in the first step that shows it, and once for each op of the input.
std::vector<Finding> findFaultyOps(const Analysis &analysis, const std::stop_token &stop) {
  constexpr size_t mostFindings = 200;
  std::vector<int> steps = changingSteps(analysis.trace());
  steps.erase(std::ranges::find_if(
                  steps, [&](int step) { return analysis.trace().steps[step].status != StepStatus::Done; }),
              steps.end());
  std::vector<std::vector<Suspect>> suspects(steps.size());
  forEachInParallel(steps.size(), [&](size_t i) {
    throwIfStopped(stop);
    suspects[i] = suspectsIn(*analysis.plainSnapshot(steps[i]));
    return true;
  });

  std::vector<Finding> findings;
  std::multiset<std::string> known;
  std::set<std::tuple<FindingKind, OpId, int>> blamed;
  for (size_t i = 0; i < steps.size(); ++i) {
    int step = steps[i];
    std::multiset<std::string> earlier = std::exchange(known, {});
    for (Suspect &suspect : suspects[i]) {
      const std::string &headline = *known.insert(suspect.explanation.headline);
      if (earlier.extract(headline) || findings.size() == mostFindings)
        continue;
      Finding finding = warningAt(analysis, {step, suspect.op}, std::move(suspect.explanation), stop);
      if (!finding.origin ||
          blamed.emplace(finding.explanation.kind, finding.origin->input.op, finding.origin->input.where.line)
              .second)
        findings.push_back(std::move(finding));
    }
  }
  return findings;
}

std::vector<int> changingSteps(const Trace &trace) {
  std::vector<int> steps = wayThrough(trace, int(trace.steps.size()) - 1);
  int first = steps.front();
  std::erase_if(steps, [&](int step) { return step != first && !trace.steps[step].changed; });
  return steps;
}

Finding warningAt(const Analysis &analysis, OpRef op, Explanation explanation, const std::stop_token &stop) {
  Finding finding = findingAt(analysis, op, std::move(explanation), stop);
  finding.cause = Cause{.step = op.step, .origin = finding.origin, .op = op};
  return finding;
}

std::vector<Finding> findSilentFaults(const Analysis &analysis, const std::stop_token &stop) {
  std::vector<Finding> findings = findFaultyOps(analysis, stop);
  for (const RunCheck &check : Registered<RunCheck>::all())
    std::ranges::move(check.find(analysis, stop), std::back_inserter(findings));
  return findings;
}

} // namespace lowerscope
