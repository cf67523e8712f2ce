// What was found in the open run: its report, the finding that is in front, and the check of its results. It
// examines each trace when that is complete. It has no widgets, and nothing in it blocks.
#pragma once

#include "core/execute/Execution.h"
#include "core/explain/Findings.h"
#include "views/session/NavigationModel.h"

namespace lowerscope {

inline Place placeOf(const Finding &finding) {
  return {finding.step, finding.op == none ? OpRef() : OpRef{finding.step, finding.op}};
}

class FindingsModel : public QObject {
  Q_OBJECT

public:
  FindingsModel(RunModel &run, NavigationModel &navigation, QObject *parent = nullptr);

  /// Null until a run has ended and was examined.
  const Report *report() const { return currentReport.get(); }
  /// For the open trace, where it was examined elsewhere.
  void adopt(const Report &report);
  /// The finding that is in front, or null.
  const Finding *finding() const;
  int findingIndex() const { return currentFinding; }
  /// Wraps around at both ends.
  void goToFinding(int index);
  void amendFinding(int index, const Finding &finding);
  /// Shows the step that the finding in front blames, with the guilty op selected.
  void goToCause();

  /// Executes every step, and puts what that finds into the report.
  void checkResults(const ExecutionRequest &request);
  /// Whether the next trace to be examined is then executed too, with the last limits.
  void setChecksNextRun(bool checks) { checksNextRun = checks; }
  void stopChecking();
  const ExecutionRequest &lastExecutionRequest() const { return lastRequest; }
  /// While results are being checked: how many steps have been run, and how many there are.
  std::optional<std::pair<int, int>> checkProgress() const { return checkedSteps; }
  /// While results are being checked, those so far, by step. A later run may overrule them.
  const std::map<int, StepResult> &resultsSoFar() const { return liveResults; }

signals:
  void reportChanged();
  void checkProgressed();

private:
  void examineTrace();

  RunModel &run;
  NavigationModel &navigation;
  JobLane *lane = new JobLane(this);
  std::unique_ptr<Report> currentReport;
  int currentFinding = 0;
  ExecutionRequest lastRequest;
  bool checksNextRun = false;
  std::optional<std::pair<int, int>> checkedSteps;
  std::map<int, StepResult> liveResults;
};

} // namespace lowerscope
