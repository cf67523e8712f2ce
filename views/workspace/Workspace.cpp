#include "views/workspace/Workspace.h"

#include <QContextMenuEvent>
#include <QDockWidget>
#include <QTabBar>

#include <QPainter>
#include <numeric>

namespace lowerscope {

const std::vector<Job> &jobs() {
  static const std::vector<Job> all{
      {"This Step", {View::Types, View::Rewrites, View::Why}},
      {"The Input", {View::Source, View::Model, View::Edit}},
      {"The Whole Run", {View::Search, View::Chart, View::Dispatches, View::Unsupported, View::Output}}};
  return all;
}

static const Job *jobOf(View view) {
  auto found =
      std::ranges::find_if(jobs(), [&](const Job &job) { return std::ranges::count(job.views, view) > 0; });
  return found == jobs().end() ? nullptr : &*found;
}

Workspace::Workspace(const std::vector<std::tuple<View, const char *, Panel *>> &panels) {
  setWindowFlags(Qt::Widget);
  setDockOptions(AllowNestedDocks | AllowTabbedDocks);
  setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  setContextMenuPolicy(Qt::NoContextMenu);
  for (auto [view, name, panel] : panels) {
    auto *dock = new QDockWidget(name, this);
    dock->setObjectName(name);
    dock->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    dock->setWidget(new QWidget);
    dock->widget()->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    auto *holder = new QVBoxLayout(dock->widget());
    holder->setContentsMargins(0, 0, 0, 0);
    holder->addWidget(panel);
    QToolButton *maximize = smallButton("⤢", "Maximize or restore (M)"), *close = smallButton("×", "Close");
    for (QToolButton *button : {maximize, close})
      button->setObjectName("dockButton");
    connect(maximize, &QToolButton::clicked, this, [this, view] { toggleMaximized(view); });
    connect(close, &QToolButton::clicked, this, [this, view] { closeView(view); });
    dock->setTitleBarWidget(panel->takeHeader({maximize, close}));
    dock->installEventFilter(this);
    places[view] = {dock, panel};
  }
  arrange(Arrangement::Failure);
}

void Workspace::arrange(Arrangement arrangement, const Shares &shares) {
  beforeMaximizing.clear();
  wantedLayout.clear();
  for (const Place &place : places | std::views::values) {
    place.dock->setFloating(false);
    removeDockWidget(place.dock);
  }
  auto split = [&](View first, View second, Qt::Orientation way) {
    splitDockWidget(&dockOf(first), &dockOf(second), way);
  };
  auto tab = [&](View first, View second) { tabifyDockWidget(&dockOf(first), &dockOf(second)); };
  addDockWidget(Qt::LeftDockWidgetArea, &dockOf(View::Steps));
  split(View::Steps, View::Graph, Qt::Horizontal);
  if (arrangement == Arrangement::Failure) {
    split(View::Graph, View::Findings, Qt::Horizontal);
    split(View::Graph, View::Text, Qt::Vertical);
    split(View::Findings, View::Inspector, Qt::Vertical);
    wantedSizes = {{Qt::Horizontal, {View::Steps, View::Graph, View::Findings}, shares.columns},
                   {Qt::Vertical, {View::Graph, View::Text}, shares.middle},
                   {Qt::Vertical, {View::Findings, View::Inspector}, {45, 55}}};
  } else {
    split(View::Steps, View::Findings, Qt::Vertical);
    tab(View::Findings, View::Inspector);
    tab(View::Graph, View::Text);
    wantedSizes = {{Qt::Horizontal,
                    {View::Steps, arrangement == Arrangement::Text ? View::Text : View::Graph},
                    {22, 78}},
                   {Qt::Vertical, {View::Steps, View::Findings}, {50, 50}}};
  }
  for (const Job &job : jobs())
    for (View view : job.views)
      tab(View::Text, view);
  for (const auto &[view, place] : places)
    place.dock->setVisible(!jobOf(view) || jobOf(view) == jobs().data());
  layout()->activate();
  dockOf(View::Findings).raise();
  dockOf(View::Text).raise();
  if (arrangement == Arrangement::Graph)
    dockOf(View::Graph).raise();
  applySizes();
}

void Workspace::applySizes() {
  if (!isVisible())
    return;
  if (!wantedLayout.isEmpty() && restoreState(std::exchange(wantedLayout, {})))
    wantedSizes.clear();
  for (auto [way, views, parts] : std::exchange(wantedSizes, {})) {
    layout()->activate();
    QList<QDockWidget *> docks;
    int room = 0, whole = std::max(1, std::accumulate(parts.begin(), parts.end(), 0));
    for (View view : views) {
      docks << &dockOf(view);
      room += way == Qt::Horizontal ? docks.back()->width() : docks.back()->height();
    }
    for (int &part : parts)
      part = std::max(1, int(double(part) * room / whole));
    resizeDocks(docks, parts, way);
  }
  layout()->activate();
  followDocks();
}

void Workspace::showEvent(QShowEvent *) {
  applySizes();
}

void Workspace::showView(View view) {
  QDockWidget &dock = dockOf(view);
  if (dock.isHidden())
    endMaximizing();
  if (dock.isHidden()) {
    dock.show();
    layout()->activate();
    for (QDockWidget *other : jobOf(view) ? tabifiedDockWidgets(&dock) : QList<QDockWidget *>())
      if (const Job *job = jobOf(viewWith(other).value_or(view)))
        other->setVisible(job == jobOf(view));
  }
  layout()->activate();
  dock.raise();
  layout()->activate();
  followDocks();
  if (dock.isFloating())
    dock.activateWindow();
  panelOf(view).setFocus();
}

void Workspace::closeView(View view) {
  endMaximizing();
  dockOf(view).hide();
}

void Workspace::toggleMaximized(View view) {
  QDockWidget &dock = dockOf(view);
  if (dock.isFloating())
    return dock.isMaximized() ? dock.showNormal() : dock.showMaximized();
  if (!beforeMaximizing.isEmpty()) {
    endMaximizing();
    return showView(view);
  }
  beforeMaximizing = saveState();
  for (const Place &place : places | std::views::values)
    if (place.dock != &dock && !place.dock->isFloating())
      place.dock->hide();
  showView(view);
}

void Workspace::endMaximizing() {
  if (!beforeMaximizing.isEmpty())
    restoreLayout(std::exchange(beforeMaximizing, {}));
}

void Workspace::toggleFloating(View view) {
  endMaximizing();
  QDockWidget &dock = dockOf(view);
  dock.setFloating(!dock.isFloating());
  if (constexpr int aside = 48; dock.isFloating())
    dock.setGeometry({dock.pos() + QPoint(aside, -aside), dock.size().expandedTo(size() / 2)});
  showView(view);
}

/// Qt moves a dock that is behind another tab out of the window, and leaves it visible.
bool Workspace::isInSight(View view) const {
  const QDockWidget &dock = dockOf(view);
  return !dock.isHidden() && (dock.isFloating() || dock.geometry().right() >= 0);
}

/// Views do their work only while they are visible.
void Workspace::followDocks() {
  for (const auto &[view, place] : places) {
    place.panel->setVisible(isInSight(view));
    place.panel->showTitle(std::ranges::all_of(tabifiedDockWidgets(place.dock), &QWidget::isHidden));
  }
  emit viewsChanged();
}

void Workspace::setViewTitle(View view, const QString &title) {
  dockOf(view).setWindowTitle(title);
}

std::optional<View> Workspace::viewWith(const QWidget *widget) const {
  for (const auto &[view, place] : places)
    if (widget && (place.dock == widget || place.dock->isAncestorOf(widget)))
      return view;
  return std::nullopt;
}

std::optional<double> Workspace::shareOf(View upper, View lower) const {
  const QDockWidget &above = dockOf(upper), &below = dockOf(lower);
  if (!isVisible() || !isInSight(upper) || !isInSight(lower) || above.isFloating() || below.isFloating() ||
      above.x() != below.x() || above.width() != below.width() || above.y() >= below.y())
    return std::nullopt;
  return double(above.height()) / (above.height() + below.height());
}

void Workspace::share(View upper, View lower, double upperShare) {
  if (!shareOf(upper, lower))
    return;
  wantedSizes = {{Qt::Vertical, {upper, lower}, {int(1000 * upperShare), int(1000 * (1 - upperShare))}}};
  applySizes();
}

QByteArray Workspace::savedLayout() const {
  return !wantedSizes.empty() || !wantedLayout.isEmpty() ? wantedLayout
         : beforeMaximizing.isEmpty()                    ? saveState()
                                                         : beforeMaximizing;
}

void Workspace::restoreLayout(const QByteArray &saved) {
  wantedLayout = saved;
  applySizes();
}

void Workspace::paintEvent(QPaintEvent *event) {
  QMainWindow::paintEvent(event);
  if (std::ranges::all_of(places | std::views::values,
                          [](const Place &place) { return place.dock->isHidden(); }))
    QPainter(this).drawText(rect(), Qt::AlignCenter,
                            "Every view is closed. The View menu opens one, or resets the layout.");
}

bool Workspace::eventFilter(QObject *watched, QEvent *event) {
  std::optional<View> view =
      event->type() == QEvent::ContextMenu ? viewWith(qobject_cast<QWidget *>(watched)) : std::nullopt;
  if (view) {
    event->accept();
    emit menuRequested(*view, static_cast<QContextMenuEvent *>(event)->globalPos());
    return true;
  }
  if ((event->type() == QEvent::Move || event->type() == QEvent::ShowToParent ||
       event->type() == QEvent::HideToParent) &&
      !isBehind) {
    // Later, since Qt is in the middle of laying the docks out.
    isBehind = true;
    QMetaObject::invokeMethod(
        this,
        [this] {
          isBehind = false;
          // One that floats up while its page is being turned would never be painted again.
          for (const Place &place : places | std::views::values)
            place.dock->setUpdatesEnabled(true);
          followDocks();
        },
        Qt::QueuedConnection);
  }
  return QMainWindow::eventFilter(watched, event);
}

void Workspace::childEvent(QChildEvent *event) {
  if (auto *tabs = event->polished() ? qobject_cast<QTabBar *>(event->child()) : nullptr) {
    tabs->setAccessibleName("Views");
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
  }
  QMainWindow::childEvent(event);
}

} // namespace lowerscope
