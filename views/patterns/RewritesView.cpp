#include "views/patterns/RewritesView.h"

#include "core/support/Text.h"
#include "passes/patterns/PatternStepper.h"
#include "views/common/Page.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QTreeWidget>

namespace lowerscope {

/// A row stands for a rewrite, or else for an op that a conversion left.
enum Role { RewriteIndex = Qt::UserRole, OpOfRow };

RewritesView::RewritesView(Session &session)
    : session(session), list(new QTreeWidget), page(new Page("Rewrite", [this] { return compose(); })),
      stepping(new JobLane(this)), indexing(new JobLane(this)) {
  list->setAccessibleName("Rewrites");
  list->setFrameShape(QFrame::NoFrame);
  list->setRootIsDecorated(false);
  list->setUniformRowHeights(true);
  list->setHeaderLabels({"#", "Pattern", "Op"});
  list->setTextElideMode(Qt::ElideMiddle);
  list->header()->setStretchLastSection(false);
  list->header()->setSectionResizeMode(1, QHeaderView::Stretch);
  list->header()->resizeSection(2, 130);
  list->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
  addWidget(list);
  addWidget(page);
  setSizes({5500, 4500});
  setChildrenCollapsible(false);
  setFocusProxy(list);

  connect(list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem *item) {
    page->refresh();
    if (OpId op = item ? item->data(0, OpOfRow).toInt() : none;
        op != none && !isFollowing && this->session.navigation.base() == none) {
      QScopedValueRollback guard(isFollowing, true);
      this->session.navigation.select({this->session.run.trace()->steps[inside.step].before, op});
    }
  });
  connect(page, &QTextBrowser::anchorClicked, this, &RewritesView::follow);
  connect(stepping, &JobLane::failed, this, [this](const QString &message) { problem = message; });
  for (JobLane *lane : {stepping, indexing})
    connect(lane, &JobLane::ended, page, &Page::refresh);
  connect(&session.navigation, &NavigationModel::stepShown, this, &RewritesView::followStep);
  connect(&session.navigation, &NavigationModel::selectionChanged, this, &RewritesView::followSelection);
  connect(&session, &Session::sourceRootsChanged, this, [this] {
    indexing->cancel();
    definitions.reset();
    indexSources();
  });
}

void RewritesView::showEvent(QShowEvent *) {
  indexSources();
  followStep();
}

void RewritesView::indexSources() {
  if (isVisible() && !definitions && !indexing->isBusy())
    indexing->start(
        [roots = session.sourceRoots()](const std::stop_token &stop) {
          return std::make_shared<const Definitions>(roots, stop);
        },
        [this](std::shared_ptr<const Definitions> found) { definitions = std::move(found); });
}

void RewritesView::reload() {
  loaded = {};
  followStep();
}

void RewritesView::followStep() {
  std::pair<IrTextPtr, int> wanted;
  if (session.navigation.shown())
    wanted = {session.navigation.shown()->diff->after->ir, session.navigation.shown()->diff->to};
  if (wanted == loaded)
    return;
  stepping->cancel();
  loaded = isVisible() ? wanted : decltype(loaded)();
  adopt({});
  if (loaded.first)
    load(none);
}

void RewritesView::load(OpId only) {
  onlyOp = only;
  problem.clear();
  stepping->start([this, analysis = session.run.analysis(), step = loaded.second, only,
                   budget = session.run.searchTime](const std::stop_token &stop, const JobLane::Post &post) {
    SnapshotPtr start = analysis->plainSnapshot(std::max(analysis->trace().steps[step].before, 0));
    auto publish = [&](const PassInside &soFar) {
      post([this, start, soFar] {
        before = start;
        adopt(soFar);
      });
    };
    publish(lookInside(*analysis, step, {.only = only, .budget = budget, .onProgress = publish}, stop));
  });
  adopt({});
}

void RewritesView::adopt(PassInside fresh) {
  QScopedValueRollback guard(isFollowing, true);
  int chosen = list->indexOfTopLevelItem(list->currentItem());
  list->clear();
  inside = std::move(fresh);
  auto addRow = [&](const QString &mark, std::string_view pattern, std::string_view name, int rewrite,
                    OpId op, bool isFault) {
    auto *item = new QTreeWidgetItem(list, {isFault ? "✕ " + mark : mark, qstr(pattern), qstr(name)});
    for (int column : {1, 2})
      item->setToolTip(column, plainTip(item->text(column)));
    item->setData(0, RewriteIndex, rewrite);
    item->setData(0, OpOfRow, op);
    for (int column = 0; isFault && column < list->columnCount(); ++column)
      item->setForeground(column, theme().removed.ink);
    if (isFault && chosen < 0)
      chosen = list->topLevelItemCount() - 1;
  };
  for (int i = 0; const Rewrite &rewrite : inside.rewrites) {
    addRow(QString::number(i + 1), patternClass(rewrite.pattern), rewrite.opName, i, rewrite.op,
           rewrite.breaks);
    ++i;
  }
  for (const Conversion &conversion : inside.conversions)
    if (conversion.verdict != ConversionVerdict::Converted)
      addRow({}, replaceAll(conversionVerdictName(conversion.verdict), "-", " "),
             before->ops[conversion.op].name, none, conversion.op, conversion.isFailingOp);
  list->setCurrentItem(list->topLevelItem(chosen));
  if (chosen < 0) {
    isFollowing = false;
    followSelection();
  }
  page->refresh();
}

OpId RewritesView::selectedOp() const {
  OpRef op = session.navigation.selection();
  if (!op || session.navigation.shown()->diff->from !=
                 session.run.trace()->steps[session.navigation.shown()->diff->to].before)
    return none;
  const StepDiff &diff = *session.navigation.shown()->diff;
  std::optional<Link> source =
      op.step == diff.to ? mainSource(*diff.lineage, *diff.before, op.op) : Link{.before = op.op};
  return source ? source->before : none;
}

void RewritesView::followSelection() {
  if (isFollowing)
    return;
  QScopedValueRollback guard(isFollowing, true);
  OpId op = selectedOp();
  QTreeWidgetItem *found = nullptr;
  for (int row = 0; op != none && !found && row < list->topLevelItemCount(); ++row)
    if (list->topLevelItem(row)->data(0, OpOfRow).toInt() == op)
      found = list->topLevelItem(row);
  list->setCurrentItem(found);
  page->refresh();
}

void RewritesView::follow(const QUrl &link) {
  QString target = link.path();
  if (target == "trust")
    emit trustRequested();
  else if (target == "root")
    emit sourceRootRequested();
  else if (target == "only")
    load(onlyOp == none ? selectedOp() : none);
  else if (std::optional<SourcePoint> place =
               target == "pass" ? definitions->pass(session.run.trace()->steps[loaded.second].pass)
                                : definitions->pattern(QByteArray::fromHex(target.toLatin1()).toStdString()))
    emit editorRequested(*place);
}

QString RewritesView::definitionLink(const QString &target, std::string_view title,
                                     const std::optional<SourcePoint> &place) const {
  return html::code(title) + (place ? "&nbsp; " + html::link(target, html::text(shortPlace(*place))) : "");
}

QString RewritesView::composeChosen() const {
  const QTreeWidgetItem *item = list->currentItem();
  if (!item)
    return {};
  auto pattern = [&](const std::string &spelled) {
    return definitionLink(QByteArray::fromStdString(spelled).toHex(), patternTitle(spelled),
                          definitions ? definitions->pattern(spelled) : std::nullopt);
  };
  QString markup;
  if (int index = item->data(0, RewriteIndex).toInt(); index != none) {
    const Rewrite &rewrite = inside.rewrites[index];
    markup = (rewrite.breaks ? html::coloured("<b>✕ The IR no longer verifies after this rewrite.</b><br>",
                                              theme().removed.ink)
                             : "") +
             pattern(rewrite.pattern) + html::edit(rewrite.removed, rewrite.added);
  }
  auto conversion = std::ranges::find(inside.conversions, item->data(0, OpOfRow).toInt(), &Conversion::op);
  if (conversion == inside.conversions.end())
    return markup;
  QStringList tried;
  for (const std::string &spelled : conversion->tried)
    tried << pattern(spelled);
  return (markup.isEmpty() ? html::text(describeConversion(*conversion)) : markup) +
         (tried.isEmpty() ? "" : html::heading("Tried on this op, in order") + tried.join("<br>"));
}

QString RewritesView::compose() const {
  if (!loaded.first)
    return {};
  if (!problem.isEmpty())
    return html::muted(problem.toStdString()) + (session.run.trace()->isTrusted || loaded.second == 0
                                                     ? ""
                                                     : html::paragraph(html::link("trust", "Run it…")));
  const std::string &pass = session.run.trace()->steps[loaded.second].pass;
  QString markup =
      composeChosen() +
      html::paragraph(definitionLink("pass", pass, definitions ? definitions->pass(pass) : std::nullopt) +
                      "<br>" +
                      html::muted(stepping->isBusy() ? "Running it again, a few patterns at a time…"
                                                     : describeTally(inside)));
  if (onlyOp != none || selectedOp() != none)
    markup += html::paragraph(
        html::link("only", onlyOp == none ? "Look only at the selected op" : "Look at all ops"));
  for (const std::string &note : inside.notes)
    markup += html::paragraph(html::muted(note));
  return markup + (session.sourceRoots().empty()
                       ? html::paragraph(html::link("root", "Add a source root, to open the C++…"))
                       : "");
}

} // namespace lowerscope
