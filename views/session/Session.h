#pragma once

#include "core/analysis/Story.h"
#include "core/compare/Rerun.h"
#include "core/diff/TextRows.h"
#include "core/docs/Reference.h"
#include "core/execute/Execution.h"
#include "core/explain/Findings.h"
#include "core/source/Directives.h"
#include "core/source/ModelSource.h"
#include "core/source/Reach.h"
#include "core/source/RunLines.h"
#include "core/support/Memo.h"
#include "passes/analysis/Recordings.h"
#include "passes/driver/Process.h"
#include "passes/driver/StageRecorder.h"
#include "views/session/JobLane.h"

namespace lowerscope {

/// A step with all that the views need to show it.
struct ShownStep {
  StepDiffPtr diff;
  std::vector<TextRow> rows;
  std::string sentence;

  /// The snapshot that `op` is in. It must be in one of the two steps.
  const Snapshot &snapshotOf(OpRef op) const { return op.step == diff->to ? *diff->after : *diff->before; }
};

/// The last few steps that were shown, or are likely to be next. By the step that each is compared with, and
/// itself.
using ShownSteps = Memo<std::pair<int, int>, ShownStep>;

struct ChangeCount {
  int added = 0, removed = 0, changed = 0;
  std::string sentence;
};

/// A run beside the one before it.
struct Rerun {
  Comparison runs;
  std::string sentence;
};

/// What the open file says about how to run it.
struct Offers {
  std::vector<RunLine> runLines;
  std::vector<std::string> chunkTitles; ///< Empty unless there are several.
  Reach reach;                          ///< Of its RUN lines and its pipeline.
  Reach pipelineReach;
};

/// The open trace, the current step, the one selection and the running jobs. Views observe it and
/// never call each other. It has no widgets, and nothing in it blocks.
class Session : public QObject {
  Q_OBJECT
public:
  explicit Session(QObject *parent = nullptr);

  /// Shows a recording; or shows IR as it is written, and suggests what to run on it. It runs nothing
  /// that a file names.
  void open(const Recipe &source, const Trust &trust = {});
  /// Shows the open input as step 0 and another file as step 1, both as they are written.
  void compareWith(const std::string &path);
  /// Shows a run that was made and examined elsewhere.
  void show(const Analysis &analysis, const Report &report);
  /// With the stages and the input of the open run, it keeps the step and the selection, unless it newly
  /// fails.
  void run(const Recipe &recipe);
  /// The same, for a run that nobody is waiting for: it stays in place wherever it can.
  void runAgain(const Recipe &recipe);
  /// Null unless the open run repeats the one before it.
  const Rerun *rerun() const { return lastRerun.get(); }
  void showLastDifference();
  /// Each of these three keeps the open run to go back to. `other` may be a recording, and `edited` needs no
  /// stages.
  void continueFrom(const TracePtr &from, int step, const Recipe &edited);
  void runReduced(const Recipe &recipe, std::optional<Seconds> limit);
  void compareWithRun(const Recipe &other);
  bool hasEarlierRun() const { return earlierRun.has_value(); }
  void returnToEarlierRun();
  /// Executes every step, and puts what that finds into the report.
  void checkResults(const ExecutionRequest &request);
  const ExecutionRequest &lastExecutionRequest() const { return lastRequest; }
  /// While results are being checked: how many steps have been run, and how many there are.
  std::optional<std::pair<int, int>> checkProgress() const { return checkedSteps; }
  /// While results are being checked, those so far, by step. A later run may overrule them.
  const std::map<int, StepResult> &resultsSoFar() const { return liveResults; }
  void stop();
  /// The user lets the open recording's own command be run.
  void trustRecording();
  /// The user names the tool of the open log, which is then examined again with it, as for `--tool`.
  void nameTool(const std::string &tool, std::function<void()> then);
  /// The user lets what this file names be used.
  void trustInput(const std::string &path) { trustedInput = path; }
  bool trustsInput() const { return !trustedInput.empty() && trustedInput == currentRecipe.input; }
  /// What the open recording can be made again from. Throws UserError for dumps.
  Recipe recordedInput() const;

  std::optional<Seconds> passTimeout;

  /// What was last opened, suggested or run.
  const Recipe &recipe() const { return currentRecipe; }
  const Offers &offers() const { return currentOffers; }
  /// By the user's word, and not only suggested or recorded.
  bool recipeWasRun() const { return wasRun; }
  bool isRunning() const { return running; }
  const QString &runningPass() const { return currentPass; }

  /// Null before anything was opened.
  const Trace *trace() const { return currentAnalysis ? &currentAnalysis->trace() : nullptr; }
  std::shared_ptr<const Analysis> analysis() const { return currentAnalysis; }
  /// Null until a run has ended and was examined.
  const Report *report() const { return currentReport.get(); }
  /// Null until the step has been compared in the background.
  const ChangeCount *changeCount(int step) const;

  /// The step that was asked for. `shown` follows once it is ready.
  int step() const { return currentStep; }
  const std::shared_ptr<const ShownStep> &shown() const { return shownStep; }
  void goToStep(int step);
  /// The step that every other is compared with; or none, for the one that each started from.
  int base() const { return baseStep; }
  void setBase(int step);

  const SourceRoots &sourceRoots() const { return roots; }
  void setSourceRoots(SourceRoots folders);
  /// Empty until it has been read in the background.
  const Handbook &handbook() const { return *currentHandbook; }

  Place place() const { return {currentStep, picked}; }
  void goTo(Place place);

  /// In the shown step or the one before it. Empty where the picked op has no counterpart there.
  OpRef selection() const { return selected; }
  /// Goes to the op's step if it is in neither shown one.
  void select(OpRef op);
  /// Shows the op's own step.
  void goToOp(OpRef op);
  /// Selects what an op of the input has become in the current step; or, where that is nothing, the op
  /// itself.
  void selectFromInput(OpId op);
  /// Goes to the next or previous step that touches the picked op.
  void goToTouch(int direction);
  void goToOrigin();
  /// Null while it is being worked out, and without a picked op. Its types and casts follow a little later.
  const Story *story() const { return currentStory.get(); }

  /// The finding that is in front, or null.
  const Finding *finding() const;
  int findingIndex() const { return currentFinding; }
  void goToFinding(int index);
  void amendFinding(int index, const Finding &finding);
  /// Shows the step that the finding in front blames, with the guilty op selected.
  void goToCause();

  /// Selects the next or previous changed op, going on to another step at the end of this one.
  void goToChange(int direction);

signals:
  void recipeChanged();
  /// Apart from a change of the recipe.
  void offersChanged();
  void runStateChanged();
  void runStarted();
  void traceChanged();
  /// By another run. It comes before `traceChanged`.
  void traceReplaced();
  void rerunCompared();
  void handbookChanged();
  void reportChanged();
  void changeCountsChanged();
  void stepRequested();
  /// The selection has followed by then, and is not signalled apart.
  void stepShown();
  void selectionChanged();
  void storyChanged();
  void sourceRootsChanged();
  /// Something could not be done. An empty text withdraws the last one.
  void problem(const QString &message);

private:
  struct EarlierRun {
    Analysis analysis;
    Report report;
    int finding = 0;
    Offers offers;
    Place place;
    bool wasRun = false;
  };

  struct KeptPlace {
    Analysis analysis;
    Place place;
  };

  void rememberRun();
  void beginRun(const Recipe &recipe);
  RecordOptions recordOptions() const { return {.passTimeout = passTimeout, .trustsInput = trustsInput()}; }
  void postOffers(const Recipe &recipe, const JobLane::Post &post);
  void postRunningPass(std::string_view pass, const JobLane::Post &post);
  void startRecording(const Recipe &recipe);
  bool isRunAgain(const Recipe &recipe) const;
  void startRerun(const Recipe &recipe, bool opensNewFailure);
  void examineRerun(const Analysis &later, bool opensNewFailure);
  void compareWithLastRun(const Analysis &earlier, const Report &was);
  void showComparison(const Comparison &runs);
  void adoptExamined(const Analysis &analysis, const Report &report);
  void loadHandbook();
  void reset(const Analysis &analysis);
  void showInput(const Recipe &source, const Trust &trust, const JobLane::Post &post);
  void adopt(TracePtr trace, bool isFirst);
  void conclude();
  void loadStep(int selectChange = 0);
  void prefetchNeighbours();
  void loadStory();
  void countChanges();

  JobLane *recording, *examining, *loading, *tracing, *seeking, *counting, *prefetching, *comparing, *reading;
  std::shared_ptr<ShownSteps> shownSteps;
  Recipe currentRecipe;
  Offers currentOffers;
  std::string trustedInput;
  std::optional<Recipe> inputOfRecording;
  bool running = false, wasRun = false, userHasStepped = false;
  QString currentPass;
  std::shared_ptr<const Analysis> currentAnalysis;
  std::unique_ptr<Report> currentReport;
  std::map<int, ChangeCount> changeCounts;
  std::optional<EarlierRun> earlierRun;
  std::optional<KeptPlace> keptPlace;
  std::shared_ptr<const Rerun> lastRerun;
  std::shared_ptr<const Handbook> currentHandbook = std::make_shared<const Handbook>();
  ExecutionRequest lastRequest;
  std::optional<std::pair<int, int>> checkedSteps;
  std::map<int, StepResult> liveResults;
  bool checksWhenRecorded = false;
  bool checksReruns = false; ///< Results were checked before a run that did not compile.
  SourceRoots roots;
  int currentStep = 0, currentFinding = 0, baseStep = none;
  std::shared_ptr<const ShownStep> shownStep;
  /// What the user picked, in whatever step. The selection is what stands for it in the shown one.
  OpRef picked, selected;
  std::unique_ptr<Story> currentStory;
};

} // namespace lowerscope
