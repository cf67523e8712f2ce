// Charts how wrong each step's result is.
#pragma once

#include "views/session/Session.h"

#include <QWidget>

namespace lowerscope {

/// The size of the error by step, and under it by op of the guilty step, on a logarithmic scale. A click or
/// an arrow key goes to a bar's step or op. It is hidden until results have been checked.
class ErrorChart : public QWidget {
public:
  explicit ErrorChart(Session &session);

  struct Bar {
    OpRef place; ///< Without an op for a step.
    std::string label;
    double error = 0;
    bool hasRun = true, isFaulty = false;
  };
  const std::vector<std::vector<Bar>> &rows() const { return bars; }
  QRectF areaOf(int row, int bar) const;

protected:
  void paintEvent(QPaintEvent *) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;
  void leaveEvent(QEvent *) override;

private:
  void reload();
  void show(std::vector<std::vector<Bar>> rows);
  QPoint barAt(QPointF point) const;
  void choose(QPoint bar);

  Session &session;
  JobLane *naming = new JobLane(this);
  std::shared_ptr<const Execution> execution;
  std::vector<std::vector<Bar>> bars;
  QPoint current, hovered{none, none}; ///< A bar and its row.
};

} // namespace lowerscope
