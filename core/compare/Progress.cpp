#include "core/compare/Progress.h"

#include "core/execute/Execution.h"
#include "core/explain/Symptom.h"
#include "core/support/Text.h"

namespace lowerscope {

std::string opToMend(const Analysis &analysis, const Report &report) {
  Cause cause = report.findings.empty() ? Cause() : report.findings[0].cause.value_or(Cause());
  return cause.op && cause.step > 0
             ? std::string(analysis.plainSnapshot(cause.op.step)->ops[cause.op.op].name)
             : "";
}

std::string describeProgress(std::string_view op, const Analysis &analysis, const Report &report) {
  const Trace &trace = analysis.trace();
  bool compiles = trace.ending == Ending::Finished, isBlamed = opToMend(analysis, report) == op;
  bool isGone = std::ranges::count(analysis.plainSnapshot(failedOrLastStep(trace))->ops, op, &Op::name) == 0;
  if (!isGone)
    return compiles || (isBlamed && report.outcome == Outcome::Legalize) ? concat(op, " does not lower yet.")
           : isBlamed ? concat("The run fails at ", op, '.')
                      : concat("The run fails before it shows whether ", op, " lowers.");
  if (!compiles)
    return concat(op, " lowers, but ",
                  isBlamed && report.outcome == Outcome::Verifier ? "to IR that does not verify."
                                                                  : "the run fails.");
  if (report.outcome == Outcome::Miscompile || report.outcome == Outcome::RuntimeError)
    return concat(op, " lowers and verifies, but ", isBlamed ? "" : "the program ",
                  report.outcome == Outcome::Miscompile ? "gives wrong values." : "stops when it is run.");
  if (report.outcome == Outcome::Ok && report.execution)
    return concat(op, " lowers, verifies and gives the right values on ",
                  counted(report.execution->coverage.trials, "input"), '.');
  return concat(op, " lowers and verifies. Its values could not be checked.");
}

} // namespace lowerscope
