#include "views/unsupported/UnsupportedView.h"

#include "core/report/FindingText.h"
#include "core/source/ModelSource.h"
#include "core/support/Text.h"
#include "passes/unsupported/Alone.h"
#include "passes/unsupported/FindUnsupported.h"
#include "views/common/Page.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace lowerscope {

static std::string_view meaningOf(Obstacle obstacle) {
  switch (obstacle) {
  case Obstacle::NoPattern:
    return "No conversion has a pattern for this op.";
  case Obstacle::Declined:
    return "A pattern for this op exists, and declined it.";
  case Obstacle::Unconverted:
    return "No pattern took it. This tool cannot tell whether one was tried.";
  case Obstacle::InvalidIr:
    return "Its lowering makes IR that does not verify.";
  case Obstacle::Crash:
    return "The tool crashes or hangs on it.";
  case Obstacle::LeavesOps:
    return "Its lowering makes ops that the rest of the pipeline cannot take.";
  }
  return {};
}

UnsupportedView::UnsupportedView(Session &session)
    : session(session), list(new QTreeWidget), page(new Page("Unsupported op", [this] { return compose(); })),
      lane(new JobLane(this)) {
  list->setAccessibleName("Unsupported ops");
  list->setFrameShape(QFrame::NoFrame);
  list->setUniformRowHeights(true);
  list->setIndentation(14);
  list->setHeaderLabels({"Op and types", "Count", "Reason"});
  list->header()->setStretchLastSection(false);
  list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  list->header()->resizeSection(2, 90);
  addWidget(list);
  addWidget(page);
  setSizes({6000, 4000});
  setChildrenCollapsible(false);
  setFocusProxy(list);

  connect(list, &QTreeWidget::currentItemChanged, this, [this] {
    page->refresh();
    showOp(0);
  });
  connect(page, &QTextBrowser::anchorClicked, this, [this](const QUrl &link) {
    if (link.path() == "trust")
      emit trustRequested();
    else if (link.path() == "why")
      emit whyRequested();
    else if (link.path() == "act")
      act(Action(link.query().toInt()));
    else
      showOp(link.query().toInt());
  });
  connect(lane, &JobLane::failed, this, [this](const QString &message) { problem = message; });
  connect(lane, &JobLane::ended, page, &Page::refresh);
  connect(isolating, &JobLane::failed, &session, &Session::problem);
  connect(&session.run, &RunModel::recipeChanged, isolating, &JobLane::cancel);
  connect(
      &session.findings, &FindingsModel::reportChanged, this,
      [this] {
        if (!this->session.findings.report() || this->session.run.isRunning())
          return;
        // An op that is only left over has no finding, and is as small as it gets.
        if (Action action = std::exchange(pending, OpenAlone);
            action == MakeTest && !this->session.opAlone().empty())
          emit testRequested();
        else if (action == Reduce && !this->session.opAlone().empty() && this->session.findings.finding())
          emit reduceRequested();
      },
      Qt::QueuedConnection);
  connect(&session.findings, &FindingsModel::reportChanged, this, &UnsupportedView::followReport);
}

void UnsupportedView::showEvent(QShowEvent *) {
  followReport();
}

void UnsupportedView::reload() {
  loaded = nullptr;
  followReport();
}

void UnsupportedView::followReport() {
  if (session.findings.report() == loaded)
    return;
  lane->cancel();
  problem.clear();
  loaded = isVisible() ? session.findings.report() : nullptr;
  if (loaded)
    lane->start([analysis = session.run.analysis()](
                    const std::stop_token &stop) { return findUnsupported(*analysis, stop); },
                [this](UnsupportedOps fresh) { adopt(std::move(fresh)); });
  adopt(std::nullopt);
}

void UnsupportedView::adopt(std::optional<UnsupportedOps> fresh) {
  QSignalBlocker quiet(list);
  list->clear();
  found = std::move(fresh);
  auto fill = [](QTreeWidgetItem *item, const QStringList &cells) {
    for (int column = 0; column < cells.size(); ++column) {
      item->setText(column, cells[column]);
      item->setToolTip(column, plainTip(cells[column]));
    }
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    return item;
  };
  for (const UnsupportedOp &op : found ? std::span(found->ops) : std::span<UnsupportedOp>()) {
    QTreeWidgetItem *parent = fill(new QTreeWidgetItem(list), {qstr(op.name), QString::number(op.count()),
                                                               qstr(obstacleName(op.uses[0].obstacle))});
    for (const UnsupportedUse &use : op.uses)
      fill(new QTreeWidgetItem(parent),
           {qstr(use.types), QString::number(use.ops.size()), qstr(obstacleName(use.obstacle))});
  }
  page->refresh();
}

const UnsupportedUse *UnsupportedView::chosenUse() const {
  QModelIndex row = list->currentIndex(), parent = row.parent();
  if (!found || !row.isValid())
    return nullptr;
  return parent.isValid() ? &found->ops[parent.row()].uses[row.row()] : found->ops[row.row()].uses.data();
}

void UnsupportedView::act(Action action) {
  const UnsupportedUse *use = chosenUse();
  if (!found || !use)
    return;
  QModelIndex row = list->currentIndex();
  isolating->start([trace = session.run.analysis()->tracePtr(), all = *found,
                    op = found->ops[(row.parent().isValid() ? row.parent() : row).row()], use = *use](
                       const std::stop_token &stop) { return aloneOfRow(*trace, all, op, use, stop); },
                   [this, action](const OpAlone &alone) {
                     session.runAlone(alone.name, alone.recipe);
                     pending = action;
                   });
}

void UnsupportedView::showOp(int index) {
  if (const UnsupportedUse *use = chosenUse())
    session.navigation.goToOp(use->ops.at(index).op);
}

QString UnsupportedView::compose() const {
  if (!problem.isEmpty())
    return html::paragraph(problem.toHtmlEscaped()) +
           (session.run.trace()->isTrusted || session.run.trace()->provenance == Provenance::Dumps
                ? ""
                : html::paragraph(html::link("trust", "Allow it…")));
  if (!found)
    return html::muted(lane->isBusy() ? "Lowering each op by itself…" : "Run a pipeline first.");
  const UnsupportedUse *use = chosenUse();
  if (!use)
    return html::paragraph(html::text(found->summary())) +
           (found->ops.empty() ? ""
                               : html::paragraph(html::muted("Choose one to see why, and where it is.")));

  constexpr int mostLinks = 100;
  QStringList actions;
  for (const char *name : actionNames)
    actions << html::link(QString("act?%1").arg(actions.size()), name);
  QString markup = html::paragraph(actions.join(" · ") + " · " + html::link("why", "Why?")) +
                   html::paragraph(html::code(use->types)) +
                   html::paragraph(html::text(meaningOf(use->obstacle)));
  if (!use->hint.empty())
    markup += html::paragraph(html::coloured(html::text(concat("It ", use->hint, '.')), theme().added.ink));
  QStringList links;
  for (int i = 0; i < std::min<int>(use->ops.size(), mostLinks); ++i) {
    const std::optional<Origin> &origin = use->ops[i].origin;
    const SourcePoint *frame = origin ? modelFrame(origin->input.stack) : nullptr;
    links << html::link(QString("op?%1").arg(i),
                        html::text(origin ? placeText(origin) : concat("op ", use->ops[i].op.op))) +
                 (frame ? ' ' + html::muted(shortPlace(*frame)) : "");
  }
  return markup + html::paragraph(links.join("<br>")) + html::inset(html::code(shorten(use->message, 400)));
}

} // namespace lowerscope
