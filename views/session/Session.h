// What one window shows: a run, a place in it, and its findings. Views observe those three models and never
// call each other. The session itself does what needs all three, such as running again in the same place. It
// has no widgets, and nothing in it blocks.
#pragma once

#include "core/compare/Comparison.h"
#include "core/docs/Reference.h"
#include "core/source/ModelSource.h"
#include "views/session/FindingsModel.h"
#include <QTimer>

namespace lowerscope {

/// A run beside the one before it.
struct Rerun {
  Comparison runs;
  std::string sentence;
};

class Session : public QObject {
  Q_OBJECT

public:
  explicit Session(QObject *parent = nullptr);

  RunModel run{this};
  NavigationModel navigation{run, this};
  FindingsModel findings{run, navigation, this};

  /// Connects one slot to signals of any of the models.
  template <typename Receiver, typename Slot, typename... Models>
  void observe(Receiver *receiver, Slot slot, void (Models::*...changes)()) {
    (connect(std::get<Models *>(std::tuple(this, &run, &navigation, &findings)), changes, receiver, slot),
     ...);
  }

  /// As the run model opens it, with no way back to an earlier run.
  void open(const Recipe &source, const Trust &trust = {});
  /// Shows the open input as step 0 and another file as step 1, both as they are written.
  void compareWith(const std::string &path);
  /// Shows a run that was made and examined elsewhere.
  void show(const Analysis &analysis, const Report &report);
  /// With the stages and the input of the open run, it keeps the step and the selection, unless it newly
  /// fails.
  void startRun(const Recipe &recipe);
  /// The same, for a run that nobody is waiting for: it stays in place wherever it can.
  /// After the compiler was rebuilt, it also says how far the op that failed gets now.
  void runAgain(const Recipe &recipe, bool isRebuilt = false);
  /// Another compilation of the open program or log, from 1. The program is not run again.
  void chooseRun(int number);
  void stop();
  /// Null unless the open run repeats the one before it.
  const Rerun *rerun() const { return lastRerun.get(); }
  void showLastDifference();
  /// The user names the tool of the open log, which is then examined again with it, as for `--tool`.
  void nameTool(const std::string &tool, std::function<void()> then);

  /// Each of these four keeps the open run to go back to. `other` may be a recording, and `edited` needs no
  /// stages.
  void continueFrom(const TracePtr &from, int step, const Recipe &edited);
  void runReduced(const Recipe &recipe, std::optional<Seconds> limit);
  void runAlone(const std::string &op, const Recipe &recipe);
  /// The name of the op that the open run has by itself, or empty.
  std::string opAlone() const { return alone.second == run.recipe().spool ? alone.first : ""; }
  void compareWithRun(const Recipe &other);
  bool hasEarlierRun() const { return earlierRun.has_value(); }
  void returnToEarlierRun();

  const SourceRoots &sourceRoots() const { return roots; }
  void setSourceRoots(SourceRoots folders);
  /// Empty until it has been read in the background.
  const DocIndex &docIndex() const { return *currentDocs; }

signals:
  void rerunCompared();
  void docIndexChanged();
  void sourceRootsChanged();
  /// Something could not be done. An empty text withdraws the last one.
  void problem(const QString &message);

private:
  struct EarlierRun {
    RunModel::Kept run;
    Report report;
    int finding = 0;
    Place place;
  };
  struct KeptPlace {
    Analysis analysis;
    Place place;
  };

  void rememberRun();
  void showComparison(const Comparison &runs);
  void loadDocs();
  // In Reruns.cpp.
  bool isRunAgain(const Recipe &recipe) const;
  /// An edit keeps the user's place where it can. The others open a new failure, and a rebuild follows its
  /// op.
  enum class RerunCause { Edit, Request, Rebuild };
  void startRerun(const Recipe &recipe, RerunCause cause);
  void examineRerun(const Analysis &later, RerunCause cause);
  bool isAtFailure() const;
  void compareWithLastRun(const Analysis &earlier, const Report &was, const std::string &progress);

  JobLane *preparing = new JobLane(this), *comparing = new JobLane(this), *reading = new JobLane(this);
  std::optional<EarlierRun> earlierRun;
  std::optional<KeptPlace> keptPlace;
  std::shared_ptr<const Rerun> lastRerun;
  bool checksReruns = false; ///< Results were checked before a run that did not compile.
  std::string followedOp;    ///< From one rebuild to the next.
  std::pair<std::string, std::shared_ptr<const TempFolder>> alone;
  SourceRoots roots;
  QTimer docsDelay;
  std::shared_ptr<const DocIndex> currentDocs = std::make_shared<const DocIndex>();
};

} // namespace lowerscope
