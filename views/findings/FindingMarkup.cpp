#include "views/findings/FindingMarkup.h"

#include "core/report/FindingText.h"
#include "core/source/ModelSource.h"
#include "core/support/Text.h"
#include "views/common/Page.h"
#include "views/common/Theme.h"
#include <QBuffer>

#include <QImage>

namespace lowerscope {
namespace {

QString composeTable(const Table &table) {
  // A column that is too wide gets a line of its own in each row.
  constexpr int widestInline = 18;
  int longColumn = none, widest = widestInline;
  for (const TableRow &row : table.rows)
    for (int column = 1; column < row.cells.size() && row.cells.size() > 3; ++column)
      if (displayWidth(row.cells[column]) > widest)
        std::tie(longColumn, widest) = std::pair(column, displayWidth(row.cells[column]));
  bool stacks = longColumn != none;
  QString markup =
      "<table width='98%' cellspacing='0' cellpadding='3' style='margin-top:4px; margin-bottom:4px'><tr>";
  for (int column = 0; column < table.header.size(); ++column)
    if (column != longColumn)
      markup += "<td style='font-weight:600; font-size:" + QString::number(scaled(12)) +
                "px; border-bottom:1px solid " + theme().border.name() + "'>" +
                html::muted(table.header[column]) + "</td>";
  markup += "</tr>";
  for (const TableRow &row : table.rows) {
    QString start = row.isFaulty ? "<tr bgcolor='" + theme().removed.fill.name() + "'>" : "<tr>";
    auto content = [&](int column) {
      QString code =
          html::code(row.isFaulty && column == 0 ? row.cells[0] + " ✕"
                                                 : replaceAll(row.cells[column], "needs ", "needs\u00a0"));
      return row.isFaulty ? html::coloured(code, theme().removed.ink) : code;
    };
    markup += start;
    for (int column = 0; column < row.cells.size(); ++column)
      if (column != longColumn)
        markup += (displayWidth(row.cells[column]) > widestInline / 2 && column > 0
                       ? "<td>"
                       : "<td style='white-space:pre'>") +
                  content(column) + "</td>";
    if (stacks)
      markup += "</tr>" + start +
                QString("<td></td><td colspan='%1' style='padding-top:0'>").arg(row.cells.size() - 2) +
                content(longColumn) + "</td>";
    markup += "</tr>";
  }
  return markup + "</table>";
}

/// The levels differ in lightness, so that hue is not the only signal.
QString composeHeat(const HeatMap &heat) {
  QImage cells(heat.columns, heat.rows, QImage::Format_RGB32);
  const QColor &worst = theme().removed.ink, &least = theme().removed.fill;
  for (int i = 0; int level : heat.cells) {
    auto mix = [&](int from, int to) { return from + ((to - from) * level / (HeatMap::levels - 1)); };
    cells.setPixelColor(i % heat.columns, i / heat.columns,
                        level == 0 ? theme().border
                                   : QColor(mix(least.red(), worst.red()), mix(least.green(), worst.green()),
                                            mix(least.blue(), worst.blue())));
    ++i;
  }
  QSize cell(std::clamp(scaled(288) / heat.columns, 1, scaled(22)),
             std::clamp(scaled(128) / heat.rows, 1, scaled(22)));
  QImage picture = cells.scaled(heat.columns * cell.width(), heat.rows * cell.height());
  constexpr int largeEnoughForGaps = 6;
  for (int y = 0; std::min(cell.width(), cell.height()) >= largeEnoughForGaps && y < picture.height(); ++y)
    for (int x = 0; x < picture.width(); ++x)
      if ((x + 1) % cell.width() == 0 || (y + 1) % cell.height() == 0)
        picture.setPixelColor(x, y, theme().panel);
  QBuffer png;
  picture.save(&png, "PNG");
  return html::paragraph(
      "<img src='data:image/png;base64," + png.data().toBase64() + "'><br>" +
      html::muted(heat.caption + " Grey is close, and the strongest colour is the worst."));
}

QString composeSide(const BlameSide &side, const char *title, const QString &target, const Cause &place) {

  // Op names are long and have no spaces, so they may break after each dot.
  auto breakable = [](std::string_view name) { return html::text(replaceAll(name, ".", ".\u200b")); };
  QString markup = "<b>" + html::muted(title) + "</b><br>" + html::link(target, html::text(side.step)) +
                   "<br>" + breakable(side.op);
  if (place.origin)
    markup += "<br>" + html::muted(place.origin->input.name == side.op ? placeText(place.origin)
                                                                       : "from " + side.origin);
  if (const SourcePoint *frame = place.origin ? modelFrame(place.origin->input.stack) : nullptr)
    markup += "<br>" + html::muted(shortPlace(*frame));
  return "<td width='49%' bgcolor='" + theme().sunken.name() + "'>" + markup + "</td>";
}

QString composeSides(const FindingWords &words, const Finding &finding) {
  return "<table width='100%' cellspacing='0' cellpadding='5'><tr>" +
         composeSide(words.symptom, "Symptom", "finding",
                     {.step = finding.step, .origin = finding.origin, .op = {finding.step, finding.op}}) +
         "<td width='3' style='padding:0'></td>" +
         composeSide(words.cause, "Cause", "cause", finding.cause.value_or(Cause())) + "</tr></table>";
}

QString composeOthers(const FindingWords &words, const Finding &finding) {
  constexpr int mostLinks = 30;
  QString markup;
  if (finding.cause && !finding.cause->reason.empty())
    markup += html::paragraph(html::text(finding.cause->reason));
  for (int i = 0; i < words.related.size(); ++i)
    markup += html::paragraph(html::link(QString("related?%1").arg(i), html::text(words.related[i])));
  if (finding.count == 1)
    return markup;
  QStringList links;
  for (int i = 0; i < std::min<int>(finding.alike.size(), mostLinks); ++i) {
    const std::optional<Origin> &origin = finding.alike[i].origin;
    links << html::link(QString("alike?%1").arg(i),
                        origin ? QString("line\u00a0%1").arg(origin->input.where.line)
                               : QString("#%1").arg(i + 2));
  }
  if (!links.isEmpty() && links.size() < finding.count - 1)
    links << "…";
  return markup + html::paragraph(QString("%1 more with the same cause").arg(finding.count - 1) +
                                  (links.isEmpty() ? "." : ": " + links.join(", ")));
}

} // namespace

QString findingMarkup(const Analysis &analysis, const Finding &finding, const FindingWords &words,
                      bool showsMessage) {
  const Explanation &explanation = finding.explanation;
  bool isError = finding.severity == Severity::Error;
  QString markup = "<p style='font-weight:600; font-size:" + QString::number(scaled(14)) +
                   "px; margin-bottom:4px'>" +
                   html::coloured((isError                                       ? "✕ "
                                   : explanation.kind == FindingKind::Divergence ? ""
                                                                                 : "⚠ ") +
                                      html::text(explanation.headline),
                                  isError ? theme().removed.ink : theme().changed.ink) +
                   "</p>";

  std::string provenance = describeProvenance(analysis.trace(), finding);
  QString place = provenance.empty()
                      ? html::link("finding", html::text(concat("Step ", finding.step, ", ",
                                                                analysis.trace().steps[finding.step].pass)))
                      : html::text(provenance);
  if (finding.origin) {
    place += ", " + html::link("source", html::text(placeText(finding.origin)));
    if (const SourcePoint *frame = modelFrame(finding.origin->input.stack))
      place += "<br>" + html::muted(concat("at ", frame->file, ':', frame->line));
  } else if (finding.line > 0) {
    place += html::text(concat(", line ", finding.line));
  }
  markup += finding.isCausedElsewhere() ? composeSides(words, finding) : html::paragraph(place);
  // Of a wrong result, the values come first.
  QString evidence = explanation.table.rows.empty() ? "" : composeTable(explanation.table);
  if (!words.heat.cells.empty())
    evidence += composeHeat(words.heat);
  if (Table forms = explanation.forms; !forms.rows.empty()) {
    // A label ends in a number, and a number follows it.
    for (TableRow &row : forms.rows)
      row.cells[0] += ':';
    evidence += composeTable(forms);
  }
  markup +=
      finding.isOfRun() ? evidence + composeOthers(words, finding) : composeOthers(words, finding) + evidence;
  for (const std::string &note : explanation.notes)
    markup += html::paragraph(html::text(note));
  if (!explanation.advice.empty())
    markup += html::paragraph(html::text(explanation.advice));
  markup += html::edit(explanation.wrong, explanation.right);

  constexpr int longestMessage = 6000;
  if (!finding.fullMessage.empty())
    markup +=
        html::paragraph(html::link(
            "message",
            QString(showsMessage ? "▾ " : "▸ ") +
                (explanation.kind == FindingKind::Crash ? "The stack trace" : "The compiler’s message"))) +
        (showsMessage ? html::inset(html::code(shorten(trim(finding.fullMessage), longestMessage))) : "");
  return markup;
}

} // namespace lowerscope
