// Lets the user reduce a finding, in the background.
#pragma once

#include "passes/reduce/Reduce.h"
#include "views/session/Session.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace lowerscope {

/// Reduces the finding in front when asked to, shows the size as it falls, and opens the result.
class ReduceBox : public QWidget {
  Q_OBJECT

public:
  explicit ReduceBox(Session &session);

  bool canReduce(bool byScript = false) const;
  /// The tool must have been allowed to run.
  void reduce(bool toDispatch, const std::string &script);

signals:
  /// `canReduce` may have changed.
  void stateChanged();

private:
  void showResult(const ReducedCase &reduced, int index);
  void refresh();

  Session &session;
  QLabel *status;
  QProgressBar *bar;
  QPushButton *button;
  JobLane *lane;
  QString summary;
  std::optional<std::string> reducedName;
};

} // namespace lowerscope
