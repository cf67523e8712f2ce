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
  session.observe(this, &StatusLine::refresh, &RunModel::traceChanged, &RunModel::runStateChanged,
                  &NavigationModel::stepRequested, &NavigationModel::stepShown);
  refresh();
}

void StatusLine::refresh() {
  if (std::optional<std::pair<int, int>> checked = session.findings.checkProgress()) {
    progress->show();
    progress->setRange(0, checked->second);
    progress->setValue(checked->first);
    return status->setText("Executing the steps (Shift+F5 stops)");
  }
  const Trace *trace = session.run.trace();
  bool recording = session.run.isRunning() && trace && trace->ending == Ending::Running;
  progress->setVisible(session.run.isRunning());
  progress->setRange(0, recording && !trace->notRun.empty() ? trace->steps.size() - 1 + trace->notRun.size()
                                                            : 0);
  if (recording)
    progress->setValue(int(trace->steps.size()) - 1);
  if (session.run.isRunning())
    return status->setText(session.run.runningPass().isEmpty() ? "Running"
                                                               : "Running " + session.run.runningPass());
  if (!trace)
    return status->clear();
  bool isShown =
      session.navigation.shown() && session.navigation.shown()->diff->to == session.navigation.step();
  status->setText(qstr(
      concat(describeOutcome(*trace), "   ·   ",
             isShown ? counted(trace->steps[session.navigation.step()].counts.total, "op")
                     : concat("comparing step ", session.navigation.step(), "…"),
             session.navigation.base() == none
                 ? ""
                 : concat("   ·   ⚑ compared with step ", session.navigation.base(), " (B ends this)"))));
}

} // namespace lowerscope
