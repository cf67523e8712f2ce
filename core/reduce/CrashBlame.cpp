#include "core/reduce/CrashBlame.h"

#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

namespace lowerscope {

static constexpr std::string_view opening = "Reduced from ";

std::string describeReduction(int opsBefore, int opsAfter) {
  return concat(opening, counted(opsBefore, "op"), " to ", opsAfter, ", and no smaller one was found.");
}

std::string reductionNoteOf(const Trace &trace) {
  std::string_view text = trace.source ? std::string_view(trace.source->text) : "";
  for (std::string_view line; line = takeLine(text), consume(line, "//");)
    if (line = trim(line); consume(line, opening))
      if (std::string note = describeReduction(parseInteger(line.substr(0, line.find(' '))).value_or(0),
                                               trace.steps[0].counts.total);
          note.ends_with(line))
        return note;
  return {};
}

void blameCrashOnRemainingOps(Finding &finding, const Analysis &analysis, int step,
                              const std::vector<OpId> &ops, const std::stop_token &stop) {
  constexpr size_t mostMentions = 12;
  SnapshotPtr snapshot = analysis.plainSnapshot(step);
  std::vector<OpId> remains;
  std::ranges::copy_if(ops, std::back_inserter(remains), [&](OpId op) {
    OpId function = enclosingFunction(*snapshot, op);
    return function != none && function != op;
  });
  if (remains.empty() || !finding.cause)
    return;
  // The op that does most: one with a body before one without, and the user before what it uses.
  std::ranges::sort(remains, std::greater(), [&](OpId op) {
    return std::tuple(!isAuxiliary(*snapshot, op) && !isAllocation(snapshot->ops[op]),
                      !isTerminator(*snapshot, op), snapshot->ops[op].end - op, op);
  });
  OpRef chief{step, remains[0]};
  finding.cause = Cause{.step = finding.cause->step,
                        .origin = originOf(analysis, chief, stop),
                        .op = chief,
                        .reason = concat("Reducing the input left ", counted(remains.size(), "op"),
                                         ", chiefly the ", snapshot->ops[chief.op].name, '.')};
  finding.related.clear();
  for (OpId op : remains | std::views::take(mostMentions))
    finding.related.push_back(mention(analysis, {step, op}, "It takes the", stop));
}

} // namespace lowerscope
