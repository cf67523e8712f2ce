#include "views/findings/RepairBox.h"

#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace lowerscope {

RepairBox::RepairBox(Session &session)
    : session(session), status(plainLabel({}, true)), button(new QPushButton), lane(new JobLane(this)) {
  status->setAccessibleName("Repair");
  status->setWordWrap(true);
  auto *row = new QHBoxLayout(this);
  row->setContentsMargins(12, 4, 12, 4);
  row->addWidget(button, 0, Qt::AlignVCenter);
  row->addWidget(status, 1);

  connect(button, &QPushButton::clicked, this, [this] {
    if (lane->isBusy())
      lane->cancel();
    else if (result && result->fix)
      this->session.startRun(Recipe(result->repaired));
    else
      emit searchRequested();
    refresh();
  });
  connect(lane, &JobLane::failed, &session, &Session::problem);
  connect(lane, &JobLane::ended, this, &RepairBox::refresh);
  session.observe(this, &RepairBox::followFinding, &FindingsModel::reportChanged, &RunModel::runStateChanged);
  refresh();
}

void RepairBox::followFinding() {
  const Finding *front = session.run.isRunning() ? nullptr : session.findings.finding();
  if (front && !mayBeRepaired(*session.run.trace(), *front))
    front = nullptr;
  if (std::exchange(finding, front) != front) {
    lane->cancel();
    result.reset();
  }
  refresh();
}

void RepairBox::search() {
  if (!finding)
    return;
  lane->start([analysis = session.run.analysis(), front = *session.findings.finding(),
               limit = session.run.searchTime](
                  const std::stop_token &stop) { return searchRepair(*analysis, front, limit, stop); },
              [this](RepairSearch found) { result = std::move(found); });
  refresh();
}

void RepairBox::refresh() {
  setVisible(finding != nullptr);
  const Fix *fix = result && result->fix ? &*result->fix : nullptr;
  button->setText(lane->isBusy() ? "Stop searching" : fix ? "Apply and run" : "Find a repair");
  status->setText(lane->isBusy() ? "Trying insertions and moves…"
                  : fix          ? qstr(fix->summary + ". This was run, and works.")
                  : result       ? qstr(result->describeFailure())
                                 : "Tries inserting or moving a pass.");
  button->setToolTip(fix ? plainTip(qstr(fix->repaired.pipeline)) : QString());
}

} // namespace lowerscope
