#include "core/explain/Findings.h"

#include "core/support/Text.h"

namespace lowerscope {

std::string_view outcomeName(Outcome outcome) {
  constexpr std::array<std::string_view, 10> names{"ok",         "verifier",     "legalize",  "error",
                                                   "crash",      "hang",         "bad-input", "incomplete",
                                                   "miscompile", "runtime-error"};
  return names[size_t(outcome)];
}

Mention mention(const Analysis &analysis, OpRef op, std::string role, const std::stop_token &stop) {
  return {op, originOf(analysis, op, stop), std::move(role)};
}

Finding findingAt(const Analysis &analysis, OpRef op, Explanation explanation, const std::stop_token &stop) {
  Finding finding{.severity = Severity::Warning, .step = op.step, .op = op.op};
  finding.explanation = std::move(explanation);
  if (!op)
    return finding;
  finding.line = analysis.plainSnapshot(op.step)->ops[op.op].line;
  finding.origin = originOf(analysis, op, stop);
  finding.isNewOp =
      analysis.trace().steps[op.step].changed && analysis.lineage(op.step, stop)->formerSelfOf(op.op) == none;
  return finding;
}

bool Finding::isCausedElsewhere() const {
  return cause && (cause->step != step || cause->isOtherThan(origin) || !cause->accomplices.empty());
}

std::string describeProvenance(const Trace &trace, const Finding &finding) {
  if (finding.op == none)
    return {};
  const std::string &pass = trace.steps[finding.step].pass;
  if (!finding.origin)
    return finding.isNewOp ? concat("Made by ", pass) : "";
  const std::string &name = finding.origin->input.name;
  std::string_view hedge = finding.origin->evidence == Evidence::Inferred ? " (inferred)" : "";
  if (finding.step == 0)
    return concat("In the input, at ", name);
  if (trace.steps[finding.step].isInput())
    return concat("Comes from ", name, hedge);
  return finding.isNewOp ? concat("Made by ", pass, " from ", name, hedge)
                         : concat("Seen in ", pass, "; comes from ", name, hedge);
}

} // namespace lowerscope
