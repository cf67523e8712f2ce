#include "core/explain/Blame.h"
#include "core/explain/Converters.h"
#include "core/explain/Legality.h"
#include "core/ir/Accessors.h"
#include "core/ir/Scan.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"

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
    finding.cause = blameCreator(analysis, culprit, stop);
  // Otherwise the tools know the same op in different versions, and only the message says how they differ.
  if (!wording::speaksOfUnknownName(finding.message))
    return;

  SnapshotPtr snapshot = analysis.plainSnapshot(finding.step);
  const Op &op = snapshot->ops[finding.op];
  std::string unknown(op.name);
  std::string dialect(op.dialect());
  // The op may be known, and one of its types or attributes not.
  for (const std::string &type : dialectTypesIn(*snapshot, finding.op)) {
    if (std::string owner = type.substr(1, type.find('.') - 1);
        !contains(finding.message, op.name) && contains(finding.message, owner)) {
      dialect = owner;
      unknown = concat(type, " in the ", nameInProse(op));
      break;
    }
  }
  std::map<std::string_view, int> counts;
  for (const Op &other : snapshot->ops)
    if (other.dialect() == dialect)
      ++counts[other.name];
  int stage = trace.steps[finding.step].stage;
  const std::string &tool = trace.recipe.stages[stage].tool, &creator = trace.steps[finding.cause->step].pass;
  Explanation &out = finding.explanation;
  out.kind = FindingKind::UnknownDialect;
  out.headline = concat(tool, " does not know ", unknown, ", which the stage before hands it.");
  out.table.header = {"left of " + std::string(dialect), "count"};
  for (auto [name, count] : counts)
    out.table.rows.push_back({{std::string(name), concat(count)}, name == op.name});
  out.advice = concat("Lower ", dialect, " in ", trace.recipe.stages[stage - 1].tool,
                      " before the handover, or go on with a tool that has this dialect.");
  if (finding.cause->reason.empty())
    finding.cause->reason = concat(finding.cause->step == 0 ? "It is in the input" : creator + " made it",
                                   ", and no pass of the pipeline converted it.");
}

} // namespace lowerscope
