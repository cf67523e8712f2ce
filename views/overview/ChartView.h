// Charts the ops and the time of every step.
#pragma once

#include "core/report/OverviewReport.h"
#include "views/session/Session.h"

#include <QWidget>

namespace lowerscope {

/// A bar for each step with its ops by dialect, and under it one for the time of its pass. A click goes to
/// the step.
class ChartView : public QWidget {
public:
  explicit ChartView(Session &session);

  /// Of a step's ops, in the widget's coordinates.
  QRectF barOf(int step) const;
  const PassTimes &times() const { return measured; }

protected:
  void paintEvent(QPaintEvent *) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;
  void leaveEvent(QEvent *) override;
  void showEvent(QShowEvent *) override;

private:
  QRectF opsArea() const;
  QRectF timeArea() const;
  int stepAt(QPointF point) const;
  void measureTimes();
  void paintCaption(QPainter &painter, const Step &step) const;

  Session &session;
  JobLane *lane;
  PassTimes measured;
  QString whyUntimed;
  bool isTimed = false;
  int hovered = none, mostOps = 1;
  std::vector<std::string> dialects;
};

} // namespace lowerscope
