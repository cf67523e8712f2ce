// Leads the user through a tour, stop by stop.
#pragma once

#include "core/tour/Tour.h"
#include "views/session/Session.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace lowerscope {

class Page;

/// Walks a tour: says what each stop has to say, and takes the session there.
class TourBar : public QFrame {
  Q_OBJECT
public:
  explicit TourBar(Session &session);

  void start(Tour chosen);
  /// To the next or the previous stop. After the last, the tour ends.
  void move(int direction);
  void end();

signals:
  /// Each is one of `tourViews` or `tourGraphs`, or empty for the usual one.
  void viewsWanted(const std::string &view, const std::string &graph);

private:
  using Shown = std::pair<Analysis, Report>;

  void visit(int number);

  Session &session;
  Tour tour;
  int current = 0;
  std::optional<std::pair<TourStop, Shown>> loaded;
  QLabel *title, *count, *text;
  QPushButton *back, *next;
  JobLane *lane;
};

} // namespace lowerscope
