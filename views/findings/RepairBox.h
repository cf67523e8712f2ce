// Lets the user search for a repair, in the background.
#pragma once

#include "passes/repair/Repair.h"
#include "views/session/JobLane.h"
#include "views/session/Session.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace lowerscope {

/// Searches for a repair of the finding in front when asked to, and offers what was seen to work.
class RepairBox : public QWidget {
  Q_OBJECT

public:
  explicit RepairBox(Session &session);

  void search();

signals:
  /// The tool must be allowed to run before `search` is called.
  void searchRequested();

private:
  void followFinding();
  void refresh();

  Session &session;
  QLabel *status;
  QPushButton *button;
  JobLane *lane;
  const Finding *finding = nullptr; ///< Only ever compared.
  std::optional<RepairSearch> result;
};

} // namespace lowerscope
