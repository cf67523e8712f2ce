#include "views/session/FindingsModel.h"

#include "core/examine/Examine.h"
#include "passes/execute/Execute.h"

namespace lowerscope {

FindingsModel::FindingsModel(RunModel &run, NavigationModel &navigation, QObject *parent)
    : QObject(parent), run(run), navigation(navigation) {
  connect(lane, &JobLane::failed, &run, &RunModel::problem);
  connect(lane, &JobLane::ended, this, [this] {
    if (!lane->isBusy() && std::exchange(checkedSteps, std::nullopt))
      emit checkProgressed();
  });
  connect(&run, &RunModel::traceDropped, this, [this] {
    lane->cancel();
    currentReport.reset();
    checkedSteps.reset();
    currentFinding = 0;
  });
  connect(&run, &RunModel::traceAnnounced, this, &FindingsModel::reportChanged);
  connect(&run, &RunModel::traceCompleted, this, &FindingsModel::examineTrace);
}

void FindingsModel::adopt(const Report &report) {
  currentReport = std::make_unique<Report>(report);
  currentFinding = 0;
  emit reportChanged();
  navigation.countChanges();
}

void FindingsModel::examineTrace() {
  lane->start([analysis = run.analysis()](const std::stop_token &stop) { return examine(*analysis, stop); },
              [this](const Report &report) {
                adopt(report);
                const std::vector<Step> &steps = run.trace()->steps;
                auto changed = std::ranges::find_if(
                    steps, [](const Step &step) { return step.changed && step.parent == none; });
                if (finding() &&
                    (finding()->severity == Severity::Error || (finding()->cause && !navigation.hasMoved())))
                  goToFinding(0);
                else if (!navigation.hasMoved() && changed != steps.end())
                  navigation.goToStep(changed->number);
                else
                  navigation.loadHistory(); // It ended where the recording then stood.
                if (std::exchange(checksNextRun, false))
                  checkResults({.limits = lastRequest.limits});
              });
}

const Finding *FindingsModel::finding() const {
  return currentReport && !currentReport->findings.empty() ? &currentReport->findings[currentFinding]
                                                           : nullptr;
}

void FindingsModel::goToFinding(int index) {
  if (!finding())
    return;
  int count = currentReport->findings.size();
  currentFinding = (index % count + count) % count;
  emit reportChanged();
  bool hadMoved = navigation.hasMoved();
  navigation.goTo(placeOf(*finding()));
  if (!hadMoved) // A finding's place is the run's choice, and not the user's.
    navigation.forgetMoves();
}

void FindingsModel::amendFinding(int index, const Finding &finding) {
  currentReport->findings.at(index) = finding;
  emit reportChanged();
}

void FindingsModel::goToCause() {
  if (const Finding *front = finding(); front && front->cause)
    navigation.goTo(
        {front->cause->scriptStep == none ? front->cause->step : front->cause->scriptStep, front->cause->op});
}

void FindingsModel::checkResults(const ExecutionRequest &request) {
  emit run.problem({});
  lastRequest = request;
  liveResults.clear();
  lane->start(
      [this, analysis = run.analysis(), request](const std::stop_token &stop, const JobLane::Post &post) {
        auto onProgress = [&](int step, const StepResult &result, int done, int total) {
          post([this, step, result, done, total] {
            checkedSteps = {done, total};
            if (step != none)
              liveResults[step] = result;
            emit checkProgressed();
          });
        };
        onProgress(none, {}, 0, 0);
        post([this, report = execute(*analysis, examine(*analysis, stop), request, onProgress, stop)] {
          currentReport = std::make_unique<Report>(report);
          currentFinding = 0;
          checkedSteps.reset();
          emit checkProgressed();
          emit reportChanged();
          goToFinding(0);
        });
      });
}

void FindingsModel::stopChecking() {
  if (checkedSteps)
    lane->requestStop();
}

} // namespace lowerscope
