#include "core/explain/Blame.h"
#include "core/explain/Converters.h"
#include "core/explain/Legality.h"
#include "core/support/Text.h"

#include <map>

namespace lowerscope {

void explainRefusedHandover(const Analysis &analysis, Finding &finding, const std::stop_token &stop) {
  if (finding.op == none)
    return;
  const Trace &trace = analysis.trace();
  OpRef refused{finding.step, finding.op};
  OpRef culprit{finding.step, opServedBy(analysis, refused, stop)};
  finding.cause = blameSurvivor(analysis, culprit, stop);
  if (!finding.cause)
    finding.cause = blameMaker(analysis, culprit, stop);
  // Otherwise the tools know the same op in different versions, and only the message says how they differ.
  if (!contains(finding.message, "ialect") && !contains(finding.message, "unknown") &&
      !contains(finding.message, "unregistered"))
    return;

  SnapshotPtr snapshot = analysis.plainSnapshot(finding.step);
  std::string_view dialect = snapshot->ops[finding.op].dialect();
  std::map<std::string_view, int> counts;
  for (const Op &op : snapshot->ops)
    if (op.dialect() == dialect)
      ++counts[op.name];
  int stage = trace.steps[finding.step].stage;
  const std::string &tool = trace.recipe.stages[stage].tool, &maker = trace.steps[finding.cause->step].pass;
  Explanation &out = finding.explanation;
  out.kind = "unknown-dialect";
  out.headline =
      concat(tool, " does not know ", snapshot->ops[finding.op].name, ", which the stage before hands it.");
  out.table.header = {"left of " + std::string(dialect), "count"};
  for (auto [name, count] : counts)
    out.table.rows.push_back({{std::string(name), concat(count)}, name == snapshot->ops[finding.op].name});
  out.advice = concat("Lower ", dialect, " in ", trace.recipe.stages[stage - 1].tool,
                      " before the handover, or go on with a tool that has this dialect.");
  if (finding.cause->reason.empty())
    finding.cause->reason = concat(finding.cause->step == 0 ? "It is in the input" : maker + " made it",
                                   ", and no pass of the pipeline converts ", dialect, '.');
}

} // namespace lowerscope
