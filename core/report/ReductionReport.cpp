#include "core/report/ReductionReport.h"

#include "core/report/FindingText.h"
#include "core/report/JsonParts.h"
#include "core/support/Text.h"

namespace lowerscope {

std::string describeShrinking(const ReducedCase &reduced) {
  if (!reduced.dispatch.empty())
    return concat('@', reduced.dispatch, " alone, with ", reduced.opsAfter, " of the module's ",
                  counted(reduced.opsBefore, "op"), '.');
  auto size = [](int ops, int passes) {
    return concat(counted(ops, "op"), " and ", counted(passes, "pass", "passes"));
  };
  return concat(size(reduced.opsBefore, reduced.passesBefore), " became ",
                size(reduced.opsAfter, reduced.passesAfter), ", in ", counted(reduced.attempts, "attempt"),
                '.', reduced.isMinimal ? "" : " It was stopped, so this is only the best so far.");
}

std::string reductionText(const Analysis &analysis, const ReducedCase &reduced, std::string_view output) {
  std::string text = concat("Wrote ", output, ": ", describeShrinking(reduced), '\n',
                            describeVerification(reduced.reproducer), "\n  ",
                            reproducerCommand(reduced.reproducer, output), '\n');
  if (reduced.finding &&
      isOneOf(reduced.finding->explanation.kind, {FindingKind::Crash, FindingKind::Hang}) &&
      !reduced.finding->related.empty()) {
    text += "\nThe cause, in the input:\n";
    for (const Mention &remain : reduced.finding->related)
      text += concat("  ", mentionText(analysis, remain), '\n');
  }
  return text;
}

std::string reductionJson(const Analysis &analysis, const ReducedCase &reduced, std::string_view output) {
  return document("reduce",
                  {{"ops", {{"before", reduced.opsBefore}, {"after", reduced.opsAfter}}},
                   {"passes", {{"before", reduced.passesBefore}, {"after", reduced.passesAfter}}},
                   {"pipeline", reduced.reproducer.stages[0].pipeline},
                   {"stages", stagesJson(reduced.reproducer.stages)},
                   {"attempts", reduced.attempts},
                   {"verified", reduced.reproducer.verified},
                   {"kept", keptJson(reduced.reproducer.kept)},
                   {"minimal", reduced.isMinimal},
                   {"dispatch", reduced.dispatch.empty() ? Json() : Json(reduced.dispatch)},
                   {"output", output},
                   {"run", reproducerCommand(reduced.reproducer, output)},
                   {"finding", reduced.finding ? findingJson(analysis, *reduced.finding) : Json()}});
}

} // namespace lowerscope
