#include "views/text/TextPanel.h"

#include "core/analysis/Selector.h"
#include "core/source/Compilations.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "views/docs/DocMarkup.h"

#include <QScopedValueRollback>

namespace lowerscope {

TextPanel::TextPanel(Session &session, const std::map<Tab, QWidget *> &views)
    : Panel({}), session(session), tabs(new QTabBar), pages(new QStackedWidget), text(new CodeView("Text")),
      source(new CodeView("Source")), output(new CodeView("Output")), hint(new ElidedLabel),
      finder(new FindBar(
          "Find in text", pages,
          [this](const QString &wanted, int direction) { return searched()->find(wanted, direction); })),
      lane(new JobLane(this)) {
  title->hide();
  header->setContentsMargins(4, 0, 12, 0);
  tabs->setDrawBase(false);
  tabs->setAccessibleName("Views");
  tabs->setUsesScrollButtons(false);
  tabs->setElideMode(Qt::ElideRight);
  for (const char *name : {"Text", "Types", "Source", "Output", "Rewrites", "Model", "Dispatches",
                           "Unsupported", "Search", "Chart", "Edit"}) {
    auto tab = Tab(tabs->addTab(name));
    pages->addWidget(tab == Text ? text : tab == Source ? source : tab == Output ? output : views.at(tab));
  }
  hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  header->addWidget(tabs, 0, Qt::AlignBottom);
  header->addWidget(hint, 1);
  body->addWidget(pages, 1);
  body->addWidget(finder);

  auto turnTo = [this](int tab) {
    static const std::array<QString, Edit + 1> hints{"renumbered values are not changes",
                                                     "changed sizes are framed",
                                                     "the input file, at the selected op's origin",
                                                     "what the tool printed, without the dumps",
                                                     "the patterns that changed the IR, in order",
                                                     "click a line for its ops",
                                                     "Enter shows only that one",
                                                     "each op, lowered alone",
                                                     "Enter goes to the next match",
                                                     "click a bar for its step",
                                                     "F5 runs it without saving"};
    pages->setCurrentIndex(tab);
    pages->setFocusProxy(pages->currentWidget());
    hint->setText(hints[tab]);
    showOrigin();
  };
  turnTo(Text);
  connect(tabs, &QTabBar::currentChanged, this, turnTo);
  connect(&session.run, &RunModel::traceChanged, this, &TextPanel::showTrace);
  connect(&session.navigation, &NavigationModel::stepShown, this, &TextPanel::showStep);
  connect(&session.navigation, &NavigationModel::selectionChanged, this, [this] { showSelection({}); });
  connect(&session.navigation, &NavigationModel::functionChosen, this, [this](OpId function) {
    int line = this->session.navigation.shown()->diff->after->ops[function].line;
    text->reveal({CodeView::Right, line, line}, 0);
  });
  connect(&session.navigation, &NavigationModel::historyChanged, this, &TextPanel::showOrigin);
  connect(source, &CodeView::lineClicked, this, [this](CodeView::Side, int line) { selectSourceLine(line); });
  connect(text, &CodeView::lineHovered, this, [this](CodeView::Side side, int line, QPoint point) {
    const StepDiff &diff = *this->session.navigation.shown()->diff;
    const Snapshot &snapshot = side == CodeView::Left ? *diff.before : *diff.after;
    OpId op = snapshot.opAtLine(line);
    showOpTip(this->session.docIndex(), op == none ? "" : snapshot.ops[op].name, point, *text,
              aliasesOf(snapshot, op));
  });
  connect(text, &CodeView::lineClicked, this, [this](CodeView::Side side, int line) {
    const StepDiff &diff = *this->session.navigation.shown()->diff;
    QScopedValueRollback guard(clicking, true);
    if (OpId op = (side == CodeView::Left ? diff.before : diff.after)->opAtLine(line); op != none)
      this->session.navigation.select({side == CodeView::Left ? diff.from : diff.to, op});
  });
}

void TextPanel::showTab(Tab tab) {
  tabs->setCurrentIndex(tab);
  pages->currentWidget()->setFocus();
}

void TextPanel::markUnsaved(bool isUnsaved) {
  tabs->setTabText(Edit, isUnsaved ? "Edit ●" : "Edit");
}

Searchable *TextPanel::searched() const {
  auto *view = dynamic_cast<Searchable *>(pages->currentWidget());
  return view ? view : text;
}

void TextPanel::openFind() {
  if (searched() == text)
    showTab(Text);
  finder->open();
}

void TextPanel::showTrace() {
  const Trace &trace = *session.run.trace();
  // Dumps do not hold the input file, and their origins point into step 0.
  if (IrTextPtr input = trace.source ? trace.source : trace.steps[0].ir; trace.steps[0].isMissing)
    source->clear("The log has no dump of the input.");
  else if (std::exchange(shownSource, input) != input)
    source->showText(input, true);
  if (compilationOf(trace.recipe) && !trace.recipe.compilations->output.empty())
    output->showText(verbatim(trace.recipe.compilations->output), false);
  else if (trace.output.empty())
    output->clear(trace.toolVersions.empty() ? "No tool has run yet." : "The tool printed nothing but IR.");
  else
    output->showText(verbatim(trace.output), false);
}

void TextPanel::showStep() {
  std::optional<int> offset = text->offsetOfSelection();
  if (!session.navigation.shown())
    return text->clear();
  const ShownStep &shown = *session.navigation.shown();
  const StepDiff &diff = *shown.diff;
  tabs->setTabText(Types, diff.types.empty() ? "Types" : QString("Types (%1)").arg(diff.types.size()));
  if (diff.from == diff.to && shown.dispatch == none)
    text->showText(diff.after->ir, true);
  else
    text->showDiff(diff.from == diff.to ? nullptr : diff.before->ir, diff.after->ir, shown.rows);

  text->setAliasNames(diff.before->aliasNames, diff.after->aliasNames);
  auto changed = std::ranges::find_if(shown.rows, [](const TextRow &row) {
    return row.beforeStatus != LineStatus::Same || row.afterStatus != LineStatus::Same;
  });
  if (changed != shown.rows.end()) {
    int line = changed->after != 0 ? changed->after : changed->before;
    text->reveal({changed->after != 0 ? CodeView::Right : CodeView::Left, line, line}, 2);
  }
  showSelection(offset);
  if (const Finding *finding = session.findings.finding();
      finding && finding->step == diff.to && finding->line > 0) {
    int markLine = 1 + std::ranges::count(diff.after->text({0, finding->mark.begin}), '\n');
    CodeView::Lines lines{CodeView::Right, finding->line, std::max(finding->line, markLine)};
    text->setFault(lines, finding->mark);
    if (!session.navigation.selection() ||
        session.navigation.selection() == OpRef{finding->step, finding->op})
      text->reveal(lines);
  }
}

void TextPanel::showSelection(std::optional<int> offset) {
  OpRef selection = session.navigation.selection();
  if (!selection)
    return text->setSelectedLines({});
  const StepDiff &diff = *session.navigation.shown()->diff;
  bool later = selection.step == diff.to;
  // Of an op with a long body, the first line is enough to show which it is.
  auto linesOf = [&](bool side, OpId id) {
    constexpr int longestMarked = 24;
    const Op &op = (side ? diff.after : diff.before)->ops[id];
    return CodeView::Lines{side ? CodeView::Right : CodeView::Left, op.line,
                           op.lastLine - op.line < longestMarked ? op.lastLine : op.line};
  };
  std::vector<CodeView::Lines> ranges{linesOf(later, selection.op)};
  for (const Link &link :
       later ? diff.lineage->sourcesOf(selection.op) : diff.lineage->targetsOf(selection.op))
    ranges.push_back(linesOf(!later, later ? link.before : link.after));
  if (!clicking)
    text->reveal(ranges[0], offset);
  text->setSelectedLines(std::move(ranges));
}

void TextPanel::showOrigin() {
  std::vector<CodeView::Lines> lines;
  if (const OpHistory *history = session.navigation.history())
    for (const Origin &origin : history->ancestry.origins)
      lines.push_back({CodeView::Right, origin.input.where.line, origin.input.where.line});
  if (!lines.empty())
    source->reveal(lines[0]);
  source->setSelectedLines(std::move(lines));
}

void TextPanel::selectSourceLine(int line) {
  // A line without an op makes the job fail, which nobody needs to hear of.
  lane->start([analysis = session.run.analysis(),
               line](const std::stop_token &) { return selectBySourceLine(*analysis, concat(line))[0]; },
              [this, analysis = session.run.analysis()](OpId op) {
                if (analysis == session.run.analysis())
                  session.navigation.selectFromInput(op);
              });
}

} // namespace lowerscope
