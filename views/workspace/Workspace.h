// Holds the views in docks, which the user can move, tab, close, maximize and take to another screen.
#pragma once

#include "views/common/Panel.h"

#include <QMainWindow>

class QDockWidget;

namespace lowerscope {

enum class View {
  Steps,
  Graph,
  Findings,
  Inspector,
  Text,
  Types,
  Rewrites,
  Why,
  Source,
  Model,
  Edit,
  Search,
  Chart,
  Dispatches,
  Unsupported,
  Output
};

/// The views that share a strip of tabs with the text, one job at a time.
struct Job {
  const char *name;
  std::vector<View> views;
};
const std::vector<Job> &jobs();

enum class Arrangement { Failure, Graph, Text };

/// Of the steps, the middle and the side; and of the graph and the text below it.
struct Shares {
  QList<int> columns{18, 53, 29}, middle{58, 42};
};

class Workspace : public QMainWindow {
  Q_OBJECT
public:
  /// Each panel's header becomes the handle of its dock. The names are kept in saved layouts.
  explicit Workspace(const std::vector<std::tuple<View, const char *, Panel *>> &panels);

  void arrange(Arrangement arrangement, const Shares &shares = {});
  /// Gives it the focus too. One that was closed brings the others of its job, in place of another job's.
  void showView(View view);
  void closeView(View view);
  void toggleMaximized(View view);
  void toggleFloating(View view);
  bool isInSight(View view) const;
  void setViewTitle(View view, const QString &title);
  std::optional<View> viewWith(const QWidget *widget) const;
  Panel &panelOf(View view) const { return *places.at(view).panel; }
  QDockWidget &dockOf(View view) const { return *places.at(view).dock; }

  /// The upper one's part of their height. Nothing unless one is docked right above the other.
  std::optional<double> shareOf(View upper, View lower) const;
  void share(View upper, View lower, double upperShare);

  /// Without a maximizing.
  QByteArray savedLayout() const;
  void restoreLayout(const QByteArray &saved);

signals:
  void menuRequested(lowerscope::View view, QPoint globalPoint);
  void viewsChanged();

protected:
  bool eventFilter(QObject *watched, QEvent *event) override;
  void childEvent(QChildEvent *event) override;
  void showEvent(QShowEvent *) override;
  void paintEvent(QPaintEvent *event) override;

private:
  struct Place {
    QDockWidget *dock = nullptr;
    Panel *panel = nullptr;
  };

  void endMaximizing();
  void applySizes();
  void followDocks();

  std::map<View, Place> places;
  QByteArray beforeMaximizing;
  bool isBehind =
      false; ///< The panels have yet to follow their docks.
             /// Sizes can be given only to docks that are laid out, so these two may have to wait.
  QByteArray wantedLayout;
  std::vector<std::tuple<Qt::Orientation, std::vector<View>, QList<int>>> wantedSizes;
};

} // namespace lowerscope
