// Shows how the run stands at the foot of the window.
#pragma once

#include "views/session/Session.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace lowerscope {

/// How the run stands, its progress, and the chief keys.
class StatusLine : public QStatusBar {
public:
  explicit StatusLine(Session &session);

private:
  void refresh();

  Session &session;
  QLabel *status;
  QProgressBar *progress;
};

} // namespace lowerscope
