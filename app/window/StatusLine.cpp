#include "app/window/StatusLine.h"

#include "core/report/PlainText.h"
#include "core/support/Text.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QProgressBar>

namespace lowerscope {

StatusLine::StatusLine(Session &session)
    : session(session), status(plainLabel({}, true)), progress(new QProgressBar) {
  status->setAccessibleName("Status");
  status->setContentsMargins(8, 0, 8, 0);
  progress->setAccessibleName("Progress");
  progress->setTextVisible(false);
  progress->setFixedWidth(140);
  setSizeGripEnabled(false);
  addWidget(status);
  addWidget(progress);
  auto *keys = new ElidedLabel;
  keys->setText(
      "↑ ↓ step     N next change     E next finding     O origin     F1 all keys     Ctrl+K commands  ");
  addPermanentWidget(keys);
  for (auto signal :
       {&Session::traceChanged, &Session::runStateChanged, &Session::stepRequested, &Session::stepShown})
    connect(&session, signal, this, &StatusLine::refresh);
  refresh();
}

void StatusLine::refresh() {
  if (std::optional<std::pair<int, int>> checked = session.checkProgress()) {
    progress->show();
    progress->setRange(0, checked->second);
    progress->setValue(checked->first);
    return status->setText("Executing the steps (Shift+F5 stops)");
  }
  const Trace *trace = session.trace();
  bool recording = session.isRunning() && trace && trace->ending == Ending::Running;
  progress->setVisible(session.isRunning());
  progress->setRange(0, recording && !trace->notRun.empty() ? trace->steps.size() - 1 + trace->notRun.size()
                                                            : 0);
  if (recording)
    progress->setValue(int(trace->steps.size()) - 1);
  if (session.isRunning())
    return status->setText(session.runningPass().isEmpty() ? "Running" : "Running " + session.runningPass());
  if (!trace)
    return status->clear();
  bool isShown = session.shown() && session.shown()->diff->to == session.step();
  status->setText(qstr(concat(
      describeOutcome(*trace), "   ·   ",
      isShown ? counted(trace->steps[session.step()].counts.total, "op")
              : concat("comparing step ", session.step(), "…"),
      session.base() == none ? ""
                             : concat("   ·   ⚑ compared with step ", session.base(), " (B ends this)"))));
}

} // namespace lowerscope
