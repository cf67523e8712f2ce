#include "views/steps/StepsPanel.h"

#include "views/common/Page.h"
#include "views/common/Theme.h"
#include "views/steps/StepDelegate.h"

#include <QEvent>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QShortcut>

namespace lowerscope {

StepsPanel::StepsPanel(Session &session)
    : Panel("Steps"), session(session), model(new StepListModel(this)), list(new QListView),
      filter(new QLineEdit), legend(new QLabel), dispatch(smallButton("", "Show all steps again (Esc)")) {
  dispatch->setAccessibleName("Chosen dispatch");
  dispatch->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  dispatch->hide();
  body->addWidget(dispatch);
  connect(dispatch, &QToolButton::clicked, this,
          [this] { this->session.navigation.chooseDispatch(nullptr); });
  connect(&session.navigation, &NavigationModel::dispatchChanged, this, &StepsPanel::refresh,
          Qt::QueuedConnection);
  filter->setPlaceholderText("Filter");
  filter->setAccessibleName("Filter steps");
  filter->setClearButtonEnabled(true);
  filter->setMaximumWidth(150);
  header->addStretch();
  header->addWidget(filter);

  list->setAccessibleName("Steps");
  list->setFrameShape(QFrame::NoFrame);
  list->setModel(model);
  list->setItemDelegate(new StepDelegate(session, *model, this));
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  list->setMouseTracking(true);
  body->addWidget(list, 1);
  setFocusProxy(list);
  legend->setWordWrap(true);
  legend->setTextFormat(Qt::RichText);
  legend->setContentsMargins(12, 8, 8, 8);
  body->addWidget(legend);

  connect(list->selectionModel(), &QItemSelectionModel::currentChanged, this,
          [this](const QModelIndex &index) {
            if (index.isValid() && !refreshing && model->rows()[index.row()].kind == StepRow::Step)
              this->session.navigation.goToStep(model->rows()[index.row()].index);
          });
  connect(list, &QListView::clicked, this, &StepsPanel::toggle);
  for (Qt::Key key : {Qt::Key_Space, Qt::Key_Return})
    new QShortcut(key, list, [this] { toggle(list->currentIndex()); }, Qt::WidgetShortcut);
  connect(filter, &QLineEdit::textChanged, this, &StepsPanel::refresh);
  connect(filter, &QLineEdit::returnPressed, this, [this] {
    auto match = std::ranges::find_if(
        model->rows(), [](const StepRow &row) { return row.kind == StepRow::Step && !row.isContext; });
    list->setCurrentIndex(model->index(match - model->rows().begin()));
    list->setFocus();
  });
  connect(&session.run, &RunModel::traceChanged, this, &StepsPanel::refresh);
  // Later, since the request may come from within a signal of the list, whose rows it may replace.
  connect(&session.navigation, &NavigationModel::stepRequested, this, &StepsPanel::refresh,
          Qt::QueuedConnection);
  session.observe(list->viewport(), qOverload<>(&QWidget::update), &NavigationModel::changeCountsChanged,
                  &NavigationModel::historyChanged, &RunModel::runStateChanged,
                  &FindingsModel::reportChanged);
}

StepListing StepsPanel::listing() const {
  const Dispatch *chosen = session.navigation.dispatch();
  return {.open = openFolds,
          .current = session.navigation.step(),
          .filter = filter->text(),
          .only = chosen ? &chosen->steps : nullptr};
}

void StepsPanel::refresh() {
  if (!session.run.trace())
    return;
  QScopedValueRollback guard(refreshing, true);
  int scrolled = list->verticalScrollBar()->value();
  const Dispatch *chosen = session.navigation.dispatch();
  dispatch->setText(chosen ? menuText(dispatch->fontMetrics().elidedText(
                                 "✕  Only " + qstr(chosen->name), Qt::ElideRight, width() - scaled(24)))
                           : "");
  dispatch->setVisible(chosen);
  model->setRows(listStepRows(*session.run.trace(), listing()));
  list->doItemsLayout();
  list->verticalScrollBar()->setValue(scrolled);
  auto current =
      std::ranges::find(model->rows(), std::pair(StepRow::Step, session.navigation.step()), &StepRow::key);
  // While steps arrive, the list stays where the user has scrolled it.
  list->setAutoScroll(sender() != &session.run || !session.run.isRunning());
  if (current != model->rows().end())
    list->setCurrentIndex(model->index(current - model->rows().begin()));
  list->setAutoScroll(true);
  list->viewport()->update();
  int wasHigh = list->height();
  refreshLegend();
  // The legend may have grown over the current step.
  body->activate();
  if (list->height() < wasHigh && !session.run.isRunning())
    list->scrollTo(list->currentIndex());
}

void StepsPanel::resizeEvent(QResizeEvent *event) {
  Panel::resizeEvent(event);
  list->scrollTo(list->currentIndex());
}

void StepsPanel::refreshLegend() {
  if (!session.run.trace())
    return;
  constexpr size_t mostDialects = 8;
  QStringList entries;
  for (const auto &[dialect, count] :
       dialectsByUse(session.run.trace()->steps[session.navigation.step()].counts))
    if (entries.size() < mostDialects)
      entries << html::coloured("■", theme().dialect(dialect)) + "&nbsp;" + html::muted(dialect);
  legend->setText("<span style='font-size:" + QString::number(scaled(11)) + "px'>" +
                  entries.join(" &nbsp; ") + "<br>" + html::coloured("▍", theme().accent.ink) +
                  html::muted("steps that touch the selected op") + "</span>");
}

void StepsPanel::changeEvent(QEvent *event) {
  Panel::changeEvent(event);
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
    refreshLegend();
}

void StepsPanel::toggle(const QModelIndex &index) {
  if (!index.isValid() || model->rows()[index.row()].steps.empty())
    return;
  int place = index.row();
  auto key = model->rows()[place].key();
  if (openFolds.erase(key) == 0)
    openFolds.insert(key);
  int scrolled = list->verticalScrollBar()->value();
  refresh();
  list->verticalScrollBar()->setValue(scrolled);
  list->setCurrentIndex(model->index(place));
}

void StepsPanel::move(int direction) {
  if (!session.run.trace())
    return;
  StepListing unfolded = listing();
  unfolded.opensPhases = true;
  std::vector<StepRow> rows = listStepRows(*session.run.trace(), unfolded);
  int row = std::ranges::find(rows, std::pair(StepRow::Step, session.navigation.step()), &StepRow::key) -
            rows.begin();
  // From a step that is not listed, to the nearest that is.
  if (auto later = std::ranges::find_if(rows,
                                        [&](const StepRow &one) {
                                          return one.kind == StepRow::Step && !one.isContext &&
                                                 one.index > unfolded.current;
                                        });
      row == rows.size())
    row = int(later - rows.begin()) - (direction > 0);
  for (row += direction; row >= 0 && row < rows.size(); row += direction)
    if (rows[row].kind == StepRow::Step && !rows[row].isContext)
      return session.navigation.goToStep(rows[row].index);
}

void StepsPanel::focusFilter() {
  filter->setFocus();
  filter->selectAll();
}

} // namespace lowerscope
