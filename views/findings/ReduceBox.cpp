#include "views/findings/ReduceBox.h"

#include "core/source/CommandLine.h"
#include "core/support/Text.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QGridLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <cmath>
#include <filesystem>

namespace lowerscope {

ReduceBox::ReduceBox(Session &session)
    : session(session), status(plainLabel({}, true)), bar(new QProgressBar), button(new QPushButton),
      lane(new JobLane(this)) {
  status->setAccessibleName("Reduction");
  status->setWordWrap(true);
  bar->setTextVisible(false);
  auto *grid = new QGridLayout(this);
  grid->setContentsMargins(12, 4, 12, 4);
  grid->addWidget(button, 0, 0, Qt::AlignVCenter);
  grid->addWidget(status, 0, 1);
  grid->addWidget(bar, 1, 0, 1, 2);
  grid->setColumnStretch(1, 1);
  connect(button, &QPushButton::clicked, this, [this] {
    if (lane->isBusy())
      lane->requestStop();
    else
      this->session.returnToEarlierRun();
  });
  connect(lane, &JobLane::failed, &session, &Session::problem);
  connect(lane, &JobLane::ended, this, &ReduceBox::refresh);
  // What it reduces is then no longer what is shown.
  session.observe(lane, &JobLane::cancel, &RunModel::recipeChanged, &RunModel::traceChanged);
  session.observe(this, &ReduceBox::refresh, &FindingsModel::reportChanged, &RunModel::runStateChanged);
  refresh();
}

bool ReduceBox::canReduce(bool byScript) const {
  if (byScript)
    return !lane->isBusy() && !session.run.isRunning() && session.findings.report();
  return !lane->isBusy() && !session.run.isRunning() &&
         !(session.hasEarlierRun() && session.run.recipe().input == reducedName) &&
         session.findings.finding() && mayBeReduced(*session.run.trace(), *session.findings.finding());
}

void ReduceBox::reduce(bool toDispatch, const std::string &script) {
  if (!canReduce(!script.empty()))
    return;
  status->setText("Running the failure by itself…");
  bar->setRange(0, 0);
  lane->start([this, toDispatch, script, analysis = session.run.analysis(),
               report = *session.findings.report(), index = session.findings.findingIndex(),
               limit = session.run.passTimeout](const std::stop_token &stop, const JobLane::Post &post) {
    int whole = analysis->trace().steps[0].counts.total;
    auto onProgress = [&](const ReductionProgress &progress) {
      post([this, progress, whole] {
        status->setText(qstr(concat(counted(progress.ops, "op"), " of ", whole, ", ",
                                    counted(progress.passes, "pass", "passes"), ". Attempt ",
                                    progress.attempts, ": ", progress.reduction, '.')));
        // Halving takes about as long from 1,000 ops as from 10.
        bar->setRange(0, 100);
        bar->setValue(std::min(100, int(100 * std::log(progress.ops + 1) / std::log(whole + 2))));
      });
    };
    post([this, index,
          reduced = reduceFinding(
              *analysis, report,
              index >= 0 && index < report.findings.size() ? &report.findings[index] : nullptr,
              {.passTimeout = limit, .script = script, .onProgress = onProgress, .toDispatch = toDispatch},
              stop)] { showResult(reduced, index); });
  });
  refresh();
}

void ReduceBox::showResult(const ReducedCase &reduced, int index) {
  summary =
      qstr(concat(describeShrinking(reduced), reduced.reproducer.verified ? " Verified." : " Not verified."));
  // Checking the results may have brought another report meanwhile.
  if (const std::vector<Finding> &findings = session.findings.report()->findings;
      reduced.finding && index < findings.size() &&
      findings[index].explanation.kind == reduced.finding->explanation.kind)
    session.findings.amendFinding(index, *reduced.finding);
  reducedName = concat("reduced-", stemOfInput(session.run.recipe()), ".mlir");
  session.runReduced(recipeOf(reduced, *reducedName), passTimeoutFor(reduced, session.run.passTimeout));
}

void ReduceBox::refresh() {
  setVisible(lane->isBusy() || session.hasEarlierRun());
  bar->setVisible(lane->isBusy());
  bool isComparison = session.run.trace() && session.run.trace()->isComparison;
  button->setText(lane->isBusy() ? "Stop and keep"
                  : isComparison ? "Back to the run"
                                 : "Back to the whole run");
  if (!lane->isBusy())
    status->setText(!isComparison && session.run.recipe().input == reducedName ? summary : "");
  emit stateChanged();
}

} // namespace lowerscope
