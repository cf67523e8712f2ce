#include "views/overview/SearchView.h"

#include "core/report/OverviewReport.h"
#include "core/support/Text.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QTreeWidget>

namespace lowerscope {

SearchView::SearchView(Session &session)
    : session(session), query(new QLineEdit), summary(new ElidedLabel), list(new QTreeWidget),
      lane(new JobLane(this)) {
  query->setAccessibleName("Search all steps");
  query->setPlaceholderText("An op, a type, a %value, model.py:57 or line 12");
  summary->setAccessibleName("Search summary");
  list->setAccessibleName("Matches");
  list->setFrameShape(QFrame::NoFrame);
  list->setRootIsDecorated(false);
  list->setUniformRowHeights(true);
  list->setHeaderLabels({"Step", "Pass", "Matches"});
  list->header()->resizeSection(0, 60);
  list->header()->resizeSection(1, 320);
  auto *row = new QHBoxLayout;
  row->setContentsMargins(8, 4, 8, 4);
  row->setSpacing(10);
  row->addWidget(query, 2);
  row->addWidget(summary, 3);
  auto *column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addLayout(row);
  column->addWidget(list, 1);
  setFocusProxy(query);

  auto nextMatch = [this] { showMatch(list->currentIndex().row(), shownMatch + 1); };
  connect(query, &QLineEdit::returnPressed, this,
          [this, nextMatch] { query->text() == searched ? nextMatch() : search(); });
  connect(list, &QTreeWidget::itemActivated, this, nextMatch);
  connect(list, &QTreeWidget::currentItemChanged, this, [this] { showMatch(list->currentIndex().row(), 0); });
  connect(lane, &JobLane::failed, summary, &QLabel::setText);
  connect(&session.run, &RunModel::traceChanged, this, [this] {
    lane->cancel();
    found.clear();
    searched.clear();
    summary->clear();
    list->clear();
  });
}

void SearchView::search() {
  if (!session.run.trace())
    return;
  found.clear();
  list->clear();
  summary->setText("Searching…");
  lane->start([analysis = session.run.analysis(), text = query->text().toStdString()](
                  const std::stop_token &stop) { return searchTrace(*analysis, text, stop); },
              [this, text = query->text()](std::vector<StepMatches> fresh) {
                found = std::move(fresh);
                searched = text;
                summary->setText(qstr(describeMatches(*session.run.trace(), found)));
                for (const auto &[step, ops] : found)
                  new QTreeWidgetItem(list,
                                      {QString::number(step), qstr(session.run.trace()->steps[step].pass),
                                       QString::number(ops.size())});
                list->setCurrentItem(list->topLevelItem(0));
              });
}

void SearchView::showMatch(int row, int index) {
  if (row < 0 || row >= found.size())
    return;
  const auto &[step, ops] = found[row];
  shownMatch = index % int(ops.size());
  for (int other = 0; other < found.size(); ++other)
    list->topLevelItem(other)->setText(
        2, qstr(concat(other == row ? concat(shownMatch + 1, " of ") : "", found[other].ops.size())));
  session.navigation.goToOp({step, ops[shownMatch]});
}

} // namespace lowerscope
