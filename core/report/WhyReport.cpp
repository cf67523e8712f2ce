#include "core/report/WhyReport.h"

#include "core/ir/Accessors.h"
#include "core/report/FindingText.h"
#include "core/report/JsonParts.h"

namespace lowerscope {

static std::string indented(std::string_view text, std::string_view indent) {
  std::string out;
  for (std::string_view line : splitLines(text))
    out += concat(indent, shorten(line, 200), '\n');
  return out;
}

std::string_view describeSilence(const Answer &answer) {
  return answer.op ? "There is nothing to say about this op."
                   : "No op is chosen, and this step has no remarks.";
}

std::string relatedText(const Analysis &analysis, const Mention &other) {
  return mentionText(analysis, {other.op, other.origin, other.role + ':'});
}

std::string modelCodeOf(const Reason &reason) {
  constexpr size_t mostLines = 40;
  std::vector<std::string_view> lines = reason.kind == "similar" && !reason.patterns.empty()
                                            ? splitLines(reason.patterns[0].code)
                                            : std::vector<std::string_view>();
  return join(lines | std::views::take(mostLines), "\n") + (lines.size() > mostLines ? "\n…" : "");
}

std::string whyText(const Analysis &analysis, const Answer &answer) {
  SnapshotPtr snapshot = analysis.plainSnapshot(answer.op.step);
  std::string out = concat("Step ", answer.op.step, ", ", analysis.trace().steps[answer.op.step].pass, '\n');
  if (answer.op)
    out += concat("  ", snapshot->ops[answer.op.op].line, " | ",
                  shorten(oneLineText(*snapshot, answer.op.op), 150), '\n');
  for (const Reason &reason : answer.reasons) {
    out += concat('\n', reason.kind, " (", evidenceName(reason.evidence), "): ", reason.explanation, '\n');
    for (const Mention &other : reason.related)
      out += concat("  ", relatedText(analysis, other), '\n');
    out += indented(reason.before, "    - ") + indented(reason.after, "    + ") +
           patternSourcesText(reason.patterns) + indented(modelCodeOf(reason), "    | ");
  }
  if (answer.reasons.empty())
    out += concat('\n', describeSilence(answer), '\n');
  for (const std::string &note : answer.notes)
    out += concat('\n', note, '\n');
  return out;
}

std::string whyJson(const Analysis &analysis, const Answer &answer) {
  Json reasons = Json::array();
  for (const Reason &reason : answer.reasons) {
    Json &entry = reasons.emplace_back(Json{{"kind", reason.kind},
                                            {"explanation", reason.explanation},
                                            {"evidence", evidenceName(reason.evidence)},
                                            {"related", mentionsJson(analysis, reason.related)},
                                            {"patterns", patternsJson(reason.patterns)}});
    if (!reason.before.empty() || !reason.after.empty())
      entry.update({{"before", reason.before}, {"after", reason.after}});
  }
  return document("why",
                  {{"step", answer.op.step},
                   {"op", opJson(*analysis.plainSnapshot(answer.op.step), answer.op.step, answer.op.op)},
                   {"reasons", reasons},
                   {"notes", answer.notes}});
}

} // namespace lowerscope
