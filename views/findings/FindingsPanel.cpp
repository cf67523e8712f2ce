#include "views/findings/FindingsPanel.h"

#include "core/patterns/Definitions.h"
#include "core/report/PlainText.h"
#include "core/support/Text.h"
#include "views/common/Theme.h"
#include "views/findings/ErrorChart.h"
#include "views/findings/FindingMarkup.h"
#include "views/findings/PatternMarkup.h"

#include <QPushButton>
#include <filesystem>

namespace lowerscope {

FindingsPanel::FindingsPanel(Session &session)
    : Panel("Findings"), session(session), page(new Page("Findings", [this] { return compose(); })),
      tally(plainLabel({}, true)), pager(new QWidget), buttons(new QWidget), repair(new RepairBox(session)),
      reduction(new ReduceBox(session)) {
  header->addStretch();
  header->addWidget(tally);
  addArrows(*pager, "Previous finding (Shift+E)", "Next finding (E)", [this](int direction) {
    this->session.findings.goToFinding(this->session.findings.findingIndex() + direction);
  });
  header->addWidget(pager);

  auto *reduceButton = new QPushButton("Reduce"), *exportButton = new QPushButton("Export…"),
       *copyButton = new QPushButton("Copy command");
  reduceButton->setProperty("primary", true);
  reduceButton->setToolTip("Shrink the input and the pipeline while they fail in the same way (Ctrl+M)");
  auto *dispatchButton = new QPushButton("To dispatch");
  dispatchButton->setToolTip(
      "Reduce to the one dispatch that fails, as it was before code generation (Ctrl+Shift+M)");
  connect(reduceButton, &QPushButton::clicked, this, [this] { emit reduceRequested(false); });
  connect(dispatchButton, &QPushButton::clicked, this, [this] { emit reduceRequested(true); });
  connect(reduction, &ReduceBox::stateChanged, this, [this, reduceButton, dispatchButton] {
    reduceButton->setVisible(reduction->canReduce());
    dispatchButton->setVisible(
        reduction->canReduce() &&
        mayBeReducedToDispatch(*this->session.run.trace(), *this->session.findings.finding()));
  });
  connect(exportButton, &QPushButton::clicked, this, &FindingsPanel::exportRequested);
  connect(copyButton, &QPushButton::clicked, this, &FindingsPanel::copyCommandRequested);
  auto *row = new QHBoxLayout(buttons);
  row->setContentsMargins(12, 4, 12, 8);
  row->addWidget(reduceButton);
  row->addWidget(dispatchButton);
  dispatchButton->hide();
  row->addWidget(exportButton);
  row->addWidget(copyButton);
  row->addStretch();
  body->addWidget(page, 1);
  body->addWidget(new ErrorChart(session));
  body->addWidget(repair);
  body->addWidget(reduction);
  body->addWidget(buttons);
  setFocusProxy(page);

  connect(page, &QTextBrowser::anchorClicked, this, &FindingsPanel::follow);
  session.observe(this, &FindingsPanel::loadWords, &FindingsModel::reportChanged,
                  &Session::sourceRootsChanged);
  session.observe(this, &FindingsPanel::refresh, &FindingsModel::reportChanged, &RunModel::runStateChanged);
  refresh();
}

void FindingsPanel::loadWords() {
  naming->cancel();
  words = {};
  indexing->cancel();
  patterns.clear();
  if (const Finding *finding = session.findings.finding(); finding && !finding->patterns.empty())
    indexing->start(
        [tried = finding->patterns, roots = session.sourceRoots()](const std::stop_token &stop) {
          std::vector<PatternSource> described = tried;
          Definitions(roots, stop).describe(described);
          return described;
        },
        [this](std::vector<PatternSource> described) {
          patterns = std::move(described);
          page->refresh();
        });
  if (session.findings.finding())
    naming->start([analysis = session.run.analysis(), finding = *session.findings.finding()](
                      const std::stop_token &) { return wordsOf(*analysis, finding); },
                  [this](FindingWords read) {
                    words = std::move(read);
                    page->refresh();
                  });
}

void FindingsPanel::refresh() {
  int count = session.findings.report() ? session.findings.report()->findings.size() : 0;
  const Finding *finding = session.findings.finding();
  if (finding != lastFinding)
    showsMessage = finding && finding->explanation.kind == FindingKind::Crash;
  lastFinding = finding;
  tally->setText(!session.findings.report() || session.run.trace()->isComparison ? ""
                 : !finding                                                      ? "none"
                 : count == 1 ? finding->severity == Severity::Error ? "1 error" : "1 warning"
                              : QString("%1 of %2").arg(session.findings.findingIndex() + 1).arg(count));
  pager->setVisible(count > 1);
  buttons->setVisible(finding && !session.findings.checkProgress() &&
                      mayBeExported(*session.run.trace(), *finding));
  page->refresh();
}

void FindingsPanel::follow(const QUrl &link) {
  if (link.path() == "message") {
    showsMessage = !showsMessage;
    return page->refresh();
  }
  const Finding &finding = *session.findings.finding();
  if (link.path() == "related" || link.path() == "alike")
    return session.navigation.goToOp(
        (link.path() == "related" ? finding.related : finding.alike).at(link.query().toInt()).op);
  if (std::optional<SourcePoint> place = placeOfLink(link))
    return emit editorRequested(*place);
  if (link.path() == "why")
    emit whyRequested();
  if (link.path() == "cause" || link.path() == "why")
    return session.findings.goToCause();
  session.findings.goToFinding(session.findings.findingIndex());
  if (link.path() == "source")
    emit sourceRequested();
}

QString FindingsPanel::compose() const {
  bool hasLeftOut = session.run.trace() && !session.run.isRunning() && !session.run.trace()->leftOut.empty();
  return composeOutcome() +
         (hasLeftOut ? html::paragraph(html::muted(describeLeftOut(*session.run.trace()))) : "");
}

QString FindingsPanel::composeOutcome() const {
  const Trace *trace = session.run.trace();
  if (std::optional<std::pair<int, int>> checked = session.findings.checkProgress())
    return html::paragraph("<b>Checking results…</b>") +
           html::paragraph(html::muted(
               checked->second == 0
                   ? "Searching for inputs on which the first step is defined."
                   : concat(checked->first, " of ", counted(checked->second, "step"), " have been run.")));
  if (const Finding *finding = session.findings.finding(); finding && !session.run.isRunning())
    return findingMarkup(*session.run.analysis(), *finding, words, showsMessage) + patternMarkup(patterns) +
           (finding->explanation.kind == FindingKind::Unconverted && !finding->nearest
                ? html::paragraph(html::link("why", "Similar ops that lower"))
                : "") +
           (session.findings.report()->execution
                ? html::paragraph(html::muted(session.findings.report()->execution->summary()))
                : "");
  if (session.run.isRunning() || !trace)
    return html::muted(
        session.run.isRunning() && !session.run.runningPass().isEmpty() ? "The compiler is running." : "");
  if (!session.findings.report() && trace->ending != Ending::Finished && trace->ending != Ending::Stopped)
    return html::muted("Looking for the failing op…");
  if (trace->steps.size() == 1)
    return html::paragraph("No pass has run yet.") +
           html::paragraph(html::muted("Check the tool and the pipeline above, and press Run (F5).")) +
           (session.run.hints().runLines.empty()
                ? ""
                : html::paragraph(html::muted(
                      "This is a lit test. To use one of its own commands, choose it under RUN lines.")));
  if (trace->ending == Ending::Finished && trace->steps.back().isInput())
    return html::paragraph("Step 1 is the second file, compared with the first. No pass has run.");
  if (trace->ending == Ending::Stopped)
    return html::paragraph(html::text(describeOutcome(*trace) + '.')) +
           html::paragraph(html::muted("The steps so far can all be opened."));
  if (const Execution *execution =
          session.findings.report() ? session.findings.report()->execution.get() : nullptr)
    return html::coloured("<b>✓ No step that ran changes the answer.</b>", theme().added.ink) +
           html::paragraph(html::muted(execution->summary()));
  int changed = std::ranges::count(trace->steps, true, &Step::changed);
  return html::coloured("<b>✓ The pipeline ran without an error.</b>", theme().added.ink) +
         html::paragraph(html::muted(concat(
             changed, " of ", counted(trace->steps.size() - 1, "step"), " changed the IR, from ",
             counted(trace->steps[0].counts.total, "op"), " to ", trace->steps.back().counts.total, '.')));
}

} // namespace lowerscope
