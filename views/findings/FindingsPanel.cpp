#include "views/findings/FindingsPanel.h"

#include "core/report/PlainText.h"
#include "core/support/Text.h"
#include "views/common/Theme.h"

#include <QPushButton>
#include <filesystem>

namespace lowerscope {
namespace {

QString composeTable(const Table &table) {
  // The third column is the only one that can be long. Then it gets a line of its own in each row.
  constexpr int longColumn = 2, widestInline = 18;
  bool stacks = std::ranges::any_of(
      table.rows, [](const TableRow &row) { return displayWidth(row.cells[longColumn]) > widestInline; });
  QString markup =
      "<table width='100%' cellspacing='0' cellpadding='3' style='margin-top:4px; margin-bottom:4px'><tr>";
  for (int column = 0; column < table.header.size(); ++column)
    if (!stacks || column != longColumn)
      markup += "<td style='font-weight:600; font-size:12px; white-space:pre; border-bottom:1px solid " +
                theme().border.name() + "'>" + html::muted(table.header[column]) + "</td>";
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
      if (!stacks || column != longColumn)
        markup +=
            (column == longColumn ? "<td>" : "<td style='white-space:pre'>") + content(column) + "</td>";
    if (stacks)
      markup += "</tr>" + start +
                QString("<td></td><td colspan='%1' style='padding-top:0'>").arg(row.cells.size() - 2) +
                content(longColumn) + "</td>";
    markup += "</tr>";
  }
  return markup + "</table>";
}

} // namespace

FindingsPanel::FindingsPanel(Session &session)
    : Panel("Findings"), session(session), page(new Page("Findings", [this] { return compose(); })),
      tally(plainLabel({}, true)), pager(new QWidget), buttons(new QWidget) {
  header->addStretch();
  header->addWidget(tally);
  auto *arrows = new QHBoxLayout(pager);
  arrows->setContentsMargins(0, 0, 0, 0);
  arrows->setSpacing(0);
  for (int direction : {-1, 1}) {
    QToolButton *button =
        direction < 0 ? smallButton("‹", "Previous finding (Shift+E)") : smallButton("›", "Next finding (E)");
    connect(button, &QToolButton::clicked, this,
            [this, direction] { this->session.goToFinding(this->session.findingIndex() + direction); });
    arrows->addWidget(button);
  }
  header->addWidget(pager);

  auto *exportButton = new QPushButton("Export reproducer"), *copyButton = new QPushButton("Copy command");
  exportButton->setProperty("primary", true);
  connect(exportButton, &QPushButton::clicked, this, &FindingsPanel::exportRequested);
  connect(copyButton, &QPushButton::clicked, this, &FindingsPanel::copyCommandRequested);
  auto *row = new QHBoxLayout(buttons);
  row->setContentsMargins(12, 4, 12, 8);
  row->addWidget(exportButton);
  row->addWidget(copyButton);
  row->addStretch();
  body->addWidget(page, 1);
  body->addWidget(buttons);
  setFocusProxy(page);

  connect(page, &QTextBrowser::anchorClicked, this, &FindingsPanel::follow);
  for (auto signal : {&Session::reportChanged, &Session::runStateChanged})
    connect(&session, signal, this, &FindingsPanel::refresh);
  refresh();
}

void FindingsPanel::refresh() {
  int count = session.report() ? session.report()->findings.size() : 0;
  const Finding *finding = session.finding();
  if (finding != lastFinding)
    showsMessage = finding && finding->explanation.kind == "crash";
  lastFinding = finding;
  tally->setText(count == 0   ? ""
                 : count == 1 ? finding->severity == Severity::Error ? "1 error" : "1 warning"
                              : QString("%1 of %2").arg(session.findingIndex() + 1).arg(count));
  pager->setVisible(count > 1);
  buttons->setVisible(finding && finding->severity == Severity::Error);
  page->refresh();
}

void FindingsPanel::follow(const QUrl &link) {
  if (link.path() == "message") {
    showsMessage = !showsMessage;
    return page->refresh();
  }
  session.goToFinding(session.findingIndex());
  if (link.path() == "source")
    emit sourceRequested();
}

QString FindingsPanel::compose() const {
  const Trace *trace = session.trace();
  if (const Finding *finding = session.finding(); finding && !session.isRunning())
    return composeFinding(*finding);
  if (session.isRunning() || !trace)
    return html::muted(session.isRunning() && !session.runningPass().isEmpty() ? "The compiler is running."
                                                                               : "");
  if (!session.report() && trace->ending != Ending::Finished && trace->ending != Ending::Stopped)
    return html::muted("Looking for the failing op…");
  if (trace->steps.size() == 1)
    return html::paragraph("No pass has run yet.") +
           html::paragraph(html::muted("Check the tool and the pipeline above, and press Run (F5).")) +
           (session.offers().runLines.empty()
                ? ""
                : html::paragraph(html::muted(
                      "This is a lit test. To use one of its own commands, choose it under RUN lines.")));
  if (trace->ending == Ending::Stopped)
    return html::paragraph(html::text(describeOutcome(*trace) + '.')) +
           html::paragraph(html::muted("The steps so far can all be opened."));
  int changed = std::ranges::count(trace->steps, true, &Step::changed);
  return html::coloured("<b>✓ The pipeline ran without an error.</b>", theme().added.ink) +
         html::paragraph(html::muted(concat(
             changed, " of ", counted(trace->steps.size() - 1, "step"), " changed the IR, from ",
             counted(trace->steps[0].counts.total, "op"), " to ", trace->steps.back().counts.total, '.')));
}

QString FindingsPanel::composeFinding(const Finding &finding) const {
  const Explanation &explanation = finding.explanation;
  bool isError = finding.severity == Severity::Error;
  QString markup = "<p style='font-weight:600; font-size:14px; margin-bottom:4px'>" +
                   html::coloured((isError ? "✕ " : "⚠ ") + html::text(explanation.headline),
                                  isError ? theme().removed.ink : theme().changed.ink) +
                   "</p>";

  std::string provenance = describeProvenance(*session.trace(), finding);
  QString place = provenance.empty()
                      ? html::link("finding", html::text(concat("Step ", finding.step, ", ",
                                                                session.trace()->steps[finding.step].pass)))
                      : html::text(provenance);
  if (finding.origin) {
    const InputOp &input = finding.origin->input;
    place += ", " + html::link("source",
                               html::text(concat(std::filesystem::path(input.where.file).filename().string(),
                                                 ':', input.where.line)));
    if (const SourcePoint *frame = modelFrame(input.stack))
      place += "<br>" + html::muted(concat("at ", frame->file, ':', frame->line));
  } else if (finding.line > 0) {
    place += html::text(concat(", line ", finding.line));
  }
  markup += html::paragraph(place);
  if (!explanation.table.rows.empty())
    markup += composeTable(explanation.table);
  if (!explanation.advice.empty())
    markup += html::paragraph(html::text(explanation.advice));
  markup += html::edit(explanation.wrong, explanation.right);

  constexpr int longestMessage = 6000;
  if (!finding.fullMessage.empty())
    markup +=
        html::paragraph(html::link(
            "message", QString(showsMessage ? "▾ " : "▸ ") +
                           (explanation.kind == "crash" ? "The stack trace" : "The compiler’s message"))) +
        (showsMessage ? html::inset(html::code(shorten(trim(finding.fullMessage), longestMessage))) : "");
  return markup;
}

} // namespace lowerscope
