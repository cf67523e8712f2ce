// Where the user is in the open run: the step, the one selection, and what the views need to show both. It
// has no widgets, and nothing in it blocks: a move is asked for at once, and shown when it is ready.
#pragma once

#include "core/analysis/OpHistory.h"
#include "core/compare/Rerun.h"
#include "core/diff/TextRows.h"
#include "core/dispatch/Dispatches.h"
#include "core/graph/Graph.h"
#include "core/support/Memo.h"
#include "views/session/RunModel.h"

namespace lowerscope {

/// A step with all that the views need to show it.
struct ShownStep {
  StepDiffPtr diff;
  std::vector<TextRow> rows;
  std::string sentence;
  OpRef function;       ///< The one to show while nothing is selected.
  OpId dispatch = none; ///< The function of the later step that the rows and the sentence are narrowed to.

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

class NavigationModel : public QObject {
  Q_OBJECT

public:
  explicit NavigationModel(RunModel &run, QObject *parent = nullptr);

  /// The step that was asked for. `shown` follows once it is ready.
  int step() const { return currentStep; }
  const std::shared_ptr<const ShownStep> &shown() const { return shownStep; }
  /// Until it is false again, `shown` and `selection` are those of the place before.
  bool isLoading() const { return loading->isBusy(); }
  void whenShown(std::function<void()> then);
  void goToStep(int step);
  /// The step that every other is compared with; or none, for the one that each started from.
  int base() const { return baseStep; }
  void setBase(int step);
  /// The one dispatch whose steps, graph and text are shown, or null.
  const Dispatch *dispatch() const { return chosenDispatch.get(); }
  /// Goes to the step that tiles it, unless the current one has it. Null shows all again, and so does
  /// selecting an op of another.
  void chooseDispatch(std::shared_ptr<const Dispatch> chosen);

  Place place() const { return {currentStep, picked}; }
  void goTo(Place place);
  /// Whether the place was chosen since the trace was opened, or since `forgetMoves`.
  bool hasMoved() const { return userHasStepped; }
  void forgetMoves() { userHasStepped = false; }

  /// In the shown step or the one before it. Empty where the picked op has no counterpart there.
  OpRef selection() const { return selected; }
  /// Goes to the op's step if it is in neither shown one.
  void select(OpRef op);
  /// Shows the op's own step.
  void goToOp(OpRef op);
  /// Selects what an op of the input has become in the current step; or, where that is nothing, the op
  /// itself.
  void selectFromInput(OpId op);
  /// Selects the next or previous changed op, going on to another step at the end of this one.
  void goToChange(int direction);
  /// Goes to the next or previous step that touches the picked op.
  void goToTouch(int direction);
  void goToOrigin();

  /// Null while it is being worked out, and without a picked op. Its types and casts follow a little later.
  const OpHistory *history() const { return currentHistory.get(); }
  void loadHistory() { followResult(0); }
  /// The same, with the types of another of its results.
  void followResult(int result);

  /// Compares every step with the one before, in the background.
  void countChanges();
  /// Null until that has reached the step.
  const ChangeCount *changeCount(int step) const;

signals:
  void stepRequested();
  /// The selection has followed by then, and is not signalled apart.
  void stepShown();
  void selectionChanged();
  void historyChanged();
  void changeCountsChanged();
  void dispatchChanged();
  /// The parts that ops of the shown step have in the answer to "why?".
  void rolesChosen(const std::vector<lowerscope::GraphRole> &roles);
  /// A view has turned to a function of the shown step, and the others may follow.
  void functionChosen(int function);

private:
  void forget();
  /// `isFollowing` where the selection was picked in another step, and may not lead out of the chosen
  /// dispatch.
  void loadStep(int selectChange = 0, bool isFollowing = true);
  void prefetchNeighbours();

  RunModel &run;
  JobLane *loading = new JobLane(this), *tracing = new JobLane(this), *seeking = new JobLane(this),
          *counting = new JobLane(this), *prefetching = new JobLane(this);
  int currentStep = 0, baseStep = none;
  bool userHasStepped = false;
  std::shared_ptr<const Dispatch> chosenDispatch;
  std::shared_ptr<ShownSteps> shownSteps;
  std::shared_ptr<const ShownStep> shownStep;
  /// What the user picked, in whatever step. The selection is what stands for it in the shown one.
  OpRef picked, selected;
  std::unique_ptr<OpHistory> currentHistory;
  std::map<int, ChangeCount> changeCounts;
};

} // namespace lowerscope
