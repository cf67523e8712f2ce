#include "core/report/FindingText.h"

#include "core/edit/Weights.h"
#include "core/patterns/ActionLog.h"
#include "core/report/TextParts.h"
#include "core/source/ModelSource.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"

#include <set>

namespace lowerscope {

static std::string quoteLine(const Snapshot &snapshot, int line, const AliasNamesPtr &names) {
  std::vector<std::string_view> lines = splitLines(snapshot.text());
  return line > lines.size()
             ? ""
             : concat("  ", line, " | ",
                      shorten(withAliases(elideWeights(trim(lines[line - 1])), names), 150), '\n');
}

std::string placeText(const std::optional<Origin> &origin) {
  return origin ? shortPlace(origin->input.where) : "";
}

std::string mentionText(const Analysis &analysis, const Mention &other) {
  const SourcePoint *frame = other.origin ? modelFrame(other.origin->input.stack) : nullptr;
  return concat(other.role, ' ', analysis.plainSnapshot(other.op.step)->ops[other.op.op].name,
                other.origin ? ", " : "", placeText(other.origin),
                frame ? concat(", at ", frame->file, ':', frame->line) : "");
}

static BlameSide sideOf(const Analysis &analysis, int step, OpRef op, const std::optional<Origin> &origin) {
  return {step == 0 ? "the input" : concat("step ", step, ", ", analysis.trace().steps[step].pass),
          op ? std::string(analysis.plainSnapshot(op.step)->ops[op.op].name) : "",
          origin ? concat(origin->input.name, ", ", placeText(origin)) : ""};
}

FindingWords wordsOf(const Analysis &analysis, const Finding &finding) {
  FindingWords words;
  if (finding.cause && finding.isCausedElsewhere())
    words = {.symptom = sideOf(analysis, finding.step, {finding.step, finding.op}, finding.origin),
             .cause = sideOf(analysis, finding.cause->step, finding.cause->op, finding.cause->origin)};
  for (const Mention &other : finding.related)
    words.related.push_back(mentionText(analysis, other));
  constexpr int mostRows = 128, mostColumns = 288;
  words.heat = finding.mismatch ? HeatMap::of(*finding.mismatch, mostRows, mostColumns) : HeatMap();
  return words;
}

std::string linesText(const std::vector<Mention> &ops) {
  constexpr size_t mostLines = 12;
  std::set<int> lines;
  for (const Mention &other : ops)
    if (other.origin)
      lines.insert(other.origin->input.where.line);
  return lines.empty()
             ? ""
             : concat(lines.size() == 1 ? "line " : "lines ", join(lines | std::views::take(mostLines), ", "),
                      lines.size() > mostLines ? ", …" : "");
}

std::string groupText(const Finding &finding) {
  std::string lines = linesText(finding.alike);
  return concat(finding.count - 1, " more with the same cause", lines.empty() ? "" : ", from ", lines);
}

static std::string blameText(const Analysis &analysis, const Finding &finding) {
  auto [symptom, cause, related, heat] = wordsOf(analysis, finding);
  std::string out;
  if (finding.cause && finding.isCausedElsewhere()) {

    out = '\n' + columns({{"", "symptom", "cause"},
                          {"in", symptom.step, cause.step},
                          {"op", symptom.op, cause.op},
                          {"from", symptom.origin, cause.origin}},
                         "  ");
    if (finding.cause->origin)
      out += stackText(finding.cause->origin->input.stack, "    ");
  }
  if (finding.cause && !finding.cause->reason.empty())
    out += concat("  ", finding.cause->reason, '\n');
  for (const std::string &other : related)
    out += concat("  ", other, '\n');
  return finding.count > 1 ? concat(out, "  ", groupText(finding), '\n') : out;
}

static std::string tableText(const Table &table) {
  Rows rows{table.header};
  for (const TableRow &row : table.rows) {
    rows.push_back(row.cells);
    if (row.isFaulty)
      rows.back().emplace_back("<--");
  }
  return table.rows.empty() ? "" : concat('\n', columns(rows, "  "));
}

/// Two long ops do not fit beside each other, and go above their values.
static std::string formsText(Table forms) {
  constexpr int room = 100;
  if (forms.rows.empty() || displayWidth(join(forms.rows[0].cells, "")) <= room)
    return tableText(forms);
  Rows ops;
  for (size_t side = 1; side < forms.header.size(); ++side)
    ops.push_back({forms.header[side], forms.rows[0].cells[side]});
  forms.rows.erase(forms.rows.begin());
  return concat('\n', columns(ops, "  "), tableText(forms));
}

std::string explanationText(const Explanation &explanation) {
  std::string out;
  for (const std::string &note : explanation.notes)
    out += concat("  ", note, '\n');
  out += formsText(explanation.forms) + tableText(explanation.table);
  const HeatMap &heat = explanation.heat;
  for (int cell = 0; cell < heat.cells.size(); ++cell)
    out += concat(cell == 0 ? "\n" : "", cell % heat.columns == 0 ? "  " : "",
                  HeatMap::glyph(heat.cells[cell]), (cell + 1) % heat.columns == 0 ? "\n" : "");
  if (!heat.cells.empty())
    out += concat("  ", heat.caption, ' ', HeatMap::glyph(0), " is close, ",
                  HeatMap::glyph(HeatMap::levels - 1), " is the worst.\n");
  if (!explanation.advice.empty())
    out += concat("\n  ", explanation.advice, '\n');
  if (!explanation.wrong.empty())
    out += concat("    - ", explanation.wrong, '\n');
  if (!explanation.right.empty())
    out += concat("    + ", explanation.right, '\n');
  return out;
}

std::string patternSourcesText(const std::vector<PatternSource> &patterns) {
  std::string out;
  for (const PatternSource &source : patterns) {
    if (source.place)
      out += concat("\n  ", patternTitle(source.spelled), " is at ", source.place->file, ':',
                    source.place->line, source.failures.empty() ? "\n" : ", and can decline with:\n");
    for (const FailureMessage &failure : source.failures)
      out += concat("    line ", failure.line, ": ", failure.text, '\n');
  }
  return out;
}

std::string findingText(const Analysis &analysis, const Finding &finding) {
  const Explanation &explanation = finding.explanation;
  std::string out =
      concat(finding.severity == Severity::Error ? "error" : "warning", " in step ", finding.step, ", ",
             analysis.trace().steps[finding.step].pass, ": ", explanation.headline, '\n');
  if (finding.line > 0)
    out +=
        quoteLine(*analysis.plainSnapshot(finding.step), finding.line, analysis.aliasNames(finding.step, {}));
  if (std::string provenance = describeProvenance(analysis.trace(), finding); !provenance.empty())
    out += concat("  ", provenance,
                  finding.origin
                      ? concat(", ", finding.origin->input.where.file, ':', finding.origin->input.where.line)
                      : "",
                  '\n');
  if (finding.origin)
    out += stackText(finding.origin->input.stack, "    ");
  out += blameText(analysis, finding);
  out += explanationText(explanation) + patternSourcesText(finding.patterns);
  if (finding.fix)
    out += concat("\n  A repair that was run and works. ", finding.fix->summary, ":\n    ",
                  finding.fix->repaired.pipeline, '\n');
  if (explanation.kind == FindingKind::Crash) {
    constexpr size_t mostLines = 24;
    out += '\n';
    for (std::string_view line :
         splitLines(wording::fromCrashOn(finding.fullMessage)) | std::views::take(mostLines))
      out += concat("  ", shorten(elideWeights(line), 160), '\n');
  } else if (!contains(explanation.headline, finding.message)) {
    out += concat("\n  The compiler's message: ", shorten(finding.message, 600), '\n');
  }
  return out;
}

} // namespace lowerscope
