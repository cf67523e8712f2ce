#include "core/why/Why.h"

#include "core/explain/Declines.h"
#include "core/explain/ScriptBlame.h"
#include "core/patterns/ActionLog.h"
#include "core/support/Text.h"

namespace lowerscope {

std::string Question::name(OpRef other) const {
  std::optional<Origin> origin = originOf(analysis, other, stop);
  return concat("the ", analysis.plainSnapshot(other.step)->ops[other.op].name,
                origin ? concat(" from line ", origin->input.where.line) : "");
}

int Question::nearestStep(const std::function<bool(const Step &)> &isWanted) const {
  const Trace &trace = analysis.trace();
  int found = none;
  for (int step : wayThrough(trace, op.step)) {
    std::vector<int> steps = scriptStepsOf(trace, step);
    steps.push_back(step);
    for (int one : steps)
      if (isWanted(trace.steps[one]) && (found == none || one <= op.step))
        found = one;
  }
  return found;
}

OpRef Question::sameOpIn(int step) const {
  return lowerscope::sameOpIn(analysis, op, step, stop);
}

void Question::addPatterns(Reason &reason, int step, OpRef subject) const {
  const Step &pass = analysis.trace().steps[step];
  OpId former =
      analysis.trace().steps[pass.before].isMissing ? none : followOp(analysis, subject, pass.before, stop);
  std::vector<std::string> tried =
      former == none ? std::vector<std::string>() : analysis.decline(step, former, false, stop).patterns;
  if (!tried.empty())
    reason.explanation +=
        concat(' ', pass.pass, " tried ", join(tried | std::views::transform(patternTitle), ", "), '.');
  for (std::string &pattern : tried)
    reason.patterns.push_back({std::move(pattern)});
}

std::vector<GraphRole> rolesIn(const Analysis &analysis, const Answer &answer, const StepDiff &diff,
                               const std::stop_token &stop) {
  constexpr size_t mostRoles = 64;
  std::vector<GraphRole> roles;
  for (const Reason &reason : answer.reasons)
    for (size_t i = 0; i < reason.related.size() && roles.size() < mostRoles; ++i) {
      // The graph shows uses by its edges, and sources by its frames.
      if (reason.kind == "alive" || reason.related[i].role == "source")
        break;
      OpRef op = reason.related[i].op;
      if (op.step != diff.to && op.step != diff.from)
        op = {diff.to, followOp(analysis, op, diff.to, stop)};
      if (GraphRole role{op, reason.related[i].role, i < reason.links.size() ? reason.links[i] : ""};
          op && (!reason.links.empty() || std::ranges::count(roles, role) == 0))
        roles.push_back(std::move(role));
    }
  return roles;
}

} // namespace lowerscope
