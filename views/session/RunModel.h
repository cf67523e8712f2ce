// The run that is open: its recipe, its trace, and the job that records or loads it. It knows nothing of
// where the user is in it, or of what was found. It has no widgets, and nothing in it blocks.
#pragma once

#include "core/analysis/Analysis.h"
#include "passes/driver/StageRecorder.h"
#include "passes/source/Recordings.h"
#include "views/session/InputHints.h"
#include "views/session/JobLane.h"

namespace lowerscope {

class RunModel : public QObject {
  Q_OBJECT

public:
  /// All that is needed to show a run again.
  struct Kept {
    Analysis analysis;
    InputHints hints;
    bool wasRun = false;
  };

  explicit RunModel(QObject *parent = nullptr);

  /// Shows a recording; or shows IR as it is written, and suggests what to run on it. It runs nothing that a
  /// file names.
  void open(const Recipe &source, const Trust &trust = {});
  /// Shows the open input as step 0 and another file as step 1, both as they are written.
  void openBeside(const std::string &path, std::function<void()> then);
  /// Shows each step as it is recorded.
  void record(const Recipe &recipe);
  /// Records while the open trace stays in sight.
  void recordAside(const Recipe &recipe, std::function<void(const Analysis &)> then);
  /// Any other job that the user waits for and may stop, in place of one that is running.
  void work(const QString &doing, JobLane::Job job);
  void requestStop() { lane->requestStop(); }

  /// Puts another trace in place, and leaves the recipe and a running job alone.
  void replaceTrace(const Analysis &analysis);
  Kept keep() const { return {*currentAnalysis, currentHints, wasRun}; }
  /// Ends any job, and shows this with its own recipe.
  void restore(const Kept &kept);

  /// The user allows the open recording's own command to run.
  void trustRecording();
  /// The user allows what this file names to be used.
  void trustInput(const std::string &path) { trustedInput = path; }
  bool trustsInput() const { return !trustedInput.empty() && trustedInput == currentRecipe.input; }
  /// What the open recording can be made again from. Throws UserError for dumps.
  Recipe recordedInput() const;
  std::optional<Seconds> passTimeout;
  Seconds searchTime{60}; ///< For a repair, and for the rewrites of a pass.

  /// What was last opened, suggested or run.
  const Recipe &recipe() const { return currentRecipe; }
  const InputHints &hints() const { return currentHints; }
  /// By the user's word, and not only suggested or recorded elsewhere.
  bool recipeWasRun() const { return wasRun; }
  bool isRunning() const { return activity.has_value(); }
  QString runningPass() const { return activity.value_or(QString()); }
  /// Null before anything was opened.
  const Trace *trace() const { return currentAnalysis ? &currentAnalysis->trace() : nullptr; }
  std::shared_ptr<const Analysis> analysis() const { return currentAnalysis; }

signals:
  void recipeChanged();
  /// Apart from a change of the recipe.
  void hintsChanged();
  void runStateChanged();
  void runStarted();
  /// Another trace brings four signals, in this order. At the first, the other models forget what they had of
  /// the old one, and at the last they speak of the new one. So a view never sees them disagree.
  void traceDropped();
  void traceReplaced();
  void traceChanged();
  void traceAnnounced();
  /// The open trace has ended, and can be examined.
  void traceCompleted();
  void trustChanged();
  /// Something could not be done. An empty text withdraws the last one.
  void problem(const QString &message);

private:
  using OnProgress = std::function<void(const Trace &)>;
  using RecordingJob =
      std::function<void(const std::function<Trace(const OnProgress &)> &record, const JobLane::Post &)>;
  void startRecording(const Recipe &recipe, RecordingJob job);
  void showInput(const Recipe &source, const Trust &trust, const JobLane::Post &post);
  void show(const Kept &kept, const Recipe &recipe);
  void adopt(TracePtr trace, bool isFirst);

  JobLane *lane = new JobLane(this);
  std::optional<QString> activity; ///< Set while a job runs, to the pass that it is at.
  Recipe currentRecipe;
  bool wasRun = false;
  InputHints currentHints;
  std::string trustedInput;
  std::optional<Recipe> inputOfRecording;
  std::shared_ptr<const Analysis> currentAnalysis;
};

} // namespace lowerscope
