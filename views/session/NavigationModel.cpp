#include "views/session/NavigationModel.h"

#include "core/diff/Sentence.h"
#include "core/explain/ScriptBlame.h"
#include "core/graph/Graph.h"

namespace lowerscope {
namespace {

/// One op for each change, in the order of the side-by-side text. Changes inside a changed op are
/// not stops of their own.
std::vector<OpRef> changeStops(const ShownStep &shown) {
  const StepDiff &diff = *shown.diff;
  std::vector<OpRef> stops;
  for (const TextRow &row : shown.rows) {
    bool later = row.after != 0;
    const Snapshot &snapshot = later ? *diff.after : *diff.before;
    int line = later ? row.after : row.before;
    OpId op = snapshot.opAtLine(line);
    int index = op == none || snapshot.ops[op].line != line
                    ? none
                    : (later ? diff.changeOfAfter : diff.changeOfBefore)[op];
    if (index == none)
      continue;
    const OpChange &change = diff.changes[index];
    if (later ? op == principalOp(snapshot, change.after) : change.after.empty())
      stops.push_back({later ? diff.to : diff.from, op});
  }
  return stops;
}

std::shared_ptr<const ShownStep> prepare(ShownSteps &known, const Analysis &analysis, int base, int step,
                                         const std::stop_token &stop) {
  return known.get({base, step}, [&] {
    StepDiffPtr diff =
        base == none || base == step ? analysis.diff(step, stop) : analysis.diff(base, step, stop);
    return std::make_shared<const ShownStep>(
        ShownStep{.diff = diff,
                  .rows = alignText(*diff),
                  .sentence = std::string(trim(concat(describeHandles(analysis, step), ' ',
                                                      sentenceOf(*diff, analysis.trace().steps[step])))),
                  .function = chooseFunction(*diff, {}, analysis.plainSnapshot(0).get())});
  });
}

bool has(const Dispatch &dispatch, int step, int line) {
  return dispatch.isIn(step) && line >= dispatch.lines[step].begin && line < dispatch.lines[step].end;
}

bool isOutside(const Dispatch *dispatch, const ShownStep &shown, OpRef op) {
  return dispatch && op && dispatch->isIn(op.step) &&
         !has(*dispatch, op.step, shown.snapshotOf(op).ops[op.op].line);
}

std::shared_ptr<const ShownStep> narrowed(const ShownStep &whole, const Dispatch &dispatch, bool endedWell) {
  const StepDiff &diff = *whole.diff;
  ShownStep shown = whole;
  shown.dispatch = dispatch.functionIn(*diff.after, diff.to);
  std::erase_if(shown.rows, [&](const TextRow &row) {
    return !has(dispatch, diff.to, row.after) && !has(dispatch, diff.from, row.before);
  });
  if (endedWell && diff.from != diff.to)
    shown.sentence = sentenceOf(diff, [&](const OpChange &change) {
      return change.after.empty() ? has(dispatch, diff.from, diff.before->ops[change.before[0]].line)
                                  : has(dispatch, diff.to, diff.after->ops[change.after.back()].line);
    });
  return std::make_shared<const ShownStep>(std::move(shown));
}

int rowOf(const ShownStep &shown, OpRef op) {
  int line = shown.snapshotOf(op).ops[op.op].line;
  return std::ranges::find(shown.rows, line, op.step == shown.diff->to ? &TextRow::after : &TextRow::before) -
         shown.rows.begin();
}

} // namespace

NavigationModel::NavigationModel(RunModel &run, QObject *parent) : QObject(parent), run(run) {
  for (JobLane *lane : {loading, tracing, seeking, counting})
    connect(lane, &JobLane::failed, &run, &RunModel::problem);
  connect(&run, &RunModel::traceDropped, this, &NavigationModel::forget);
  connect(&run, &RunModel::traceAnnounced, this, [this] {
    emit historyChanged();
    emit stepShown();
    loadStep();
  });
}

void NavigationModel::forget() {
  for (JobLane *lane : {loading, tracing, seeking, counting, prefetching})
    lane->cancel();
  shownSteps = std::make_shared<ShownSteps>(5, [](const ShownStep &) { return 1; });
  currentHistory.reset();
  shownStep.reset();
  changeCounts.clear();
  picked = selected = {};
  if (std::exchange(chosenDispatch, nullptr))
    emit dispatchChanged();
  currentStep = 0;
  baseStep = none;
  userHasStepped = false;
}

void NavigationModel::whenShown(std::function<void()> then) {
  connect(loading, &JobLane::ended, this, std::move(then), Qt::SingleShotConnection);
}

void NavigationModel::goToStep(int step) {
  if (!run.trace() || step < 0 || step >= run.trace()->steps.size() || step == currentStep)
    return;
  currentStep = step;
  userHasStepped = true;
  loadStep();
}

void NavigationModel::chooseDispatch(std::shared_ptr<const Dispatch> chosen) {
  chosenDispatch = std::move(chosen);
  if (chosenDispatch) {
    picked = selected = {};
    loadHistory();
    if (!chosenDispatch->isIn(currentStep))
      currentStep = chosenDispatch->formedStep;
    userHasStepped = true;
  }
  emit dispatchChanged();
  loadStep();
}

void NavigationModel::loadStep(int selectChange, bool isFollowing) {
  emit stepRequested();
  loading->start(
      [analysis = run.analysis(), known = shownSteps, step = currentStep, base = baseStep, picked = picked,
       dispatch = chosenDispatch, selectChange, isFollowing](const std::stop_token &stop) {
        std::shared_ptr<const ShownStep> shown = prepare(*known, *analysis, base, step, stop);
        if (dispatch && dispatch->isIn(step) &&
            (isFollowing || picked.step != step || !isOutside(dispatch.get(), *shown, picked)))
          shown = narrowed(*shown, *dispatch, analysis->trace().steps[step].status == StepStatus::Done);
        const StepDiffPtr &diff = shown->diff;
        OpRef selection;
        if (selectChange != 0) {
          if (std::vector<OpRef> stops = changeStops(*shown); !stops.empty())
            selection = selectChange > 0 ? stops.front() : stops.back();
        } else if (picked) {
          for (int side : {diff->to, diff->from})
            if (!selection)
              selection = {side, followOp(*analysis, picked, side, stop)};
        }
        bool isHidden = shown->dispatch != none && isOutside(dispatch.get(), *shown, selection);
        return std::pair(shown, selection && !isHidden ? selection : OpRef());
      },
      [this, selectChange](std::pair<std::shared_ptr<const ShownStep>, OpRef> result) {
        std::tie(shownStep, selected) = std::move(result);
        if (isOutside(chosenDispatch.get(), *shownStep, selected)) {
          chosenDispatch.reset();
          emit dispatchChanged();
        }
        if (selectChange != 0) {
          picked = selected;
          loadHistory();
        }
        emit stepShown();
        prefetchNeighbours();
      });
}

void NavigationModel::prefetchNeighbours() {
  if (run.isRunning())
    return;
  std::vector<int> neighbours;
  const std::vector<Step> &steps = run.trace()->steps;
  for (int direction : {1, -1})
    for (int step = currentStep + direction; step >= 0 && step < steps.size(); step += direction)
      if ((step == 0 || steps[step].changed) &&
          (steps[step].parent == none || steps[step].parent == steps[currentStep].parent)) {
        neighbours.push_back(step);
        break;
      }
  prefetching->start([analysis = run.analysis(), known = shownSteps, base = baseStep,
                      neighbours](const std::stop_token &stop, const JobLane::Post &) {
    for (int step : neighbours)
      prepare(*known, *analysis, base, step, stop);
  });
}

void NavigationModel::select(OpRef op) {
  if (op && (!shownStep || (op.step != shownStep->diff->to && op.step != shownStep->diff->from)))
    return goToOp(op);
  if (op == selected && op == picked)
    return;
  picked = selected = op;
  loadHistory();
  emit selectionChanged();
  if (loading->isBusy() || (op && isOutside(chosenDispatch.get(), *shownStep, op)))
    loadStep(0, false);
}

void NavigationModel::goToOp(OpRef op) {
  if (shownStep && op.step == shownStep->diff->to && op.step == currentStep)
    return select(op);
  goTo({op.step, op});
}

void NavigationModel::goTo(Place place) {
  picked = place.op;
  currentStep = place.step;
  userHasStepped = true;
  loadHistory();
  loadStep(0, false);
}

void NavigationModel::followResult(int result) {
  tracing->cancel();
  currentHistory.reset();
  emit historyChanged();
  if (!picked)
    return;
  tracing->start([this, analysis = run.analysis(), op = picked, result](const std::stop_token &stop,
                                                                        const JobLane::Post &post) {
    auto publish = [&](const OpHistory &history) {
      post([this, history] {
        currentHistory = std::make_unique<OpHistory>(history);
        emit historyChanged();
      });
    };
    OpHistory history = beginHistory(*analysis, op.step, {op.op}, stop);
    publish(history);
    addTypes(history, *analysis, result, stop);
    publish(history);
  });
}

void NavigationModel::selectFromInput(OpId op) {
  seeking->start(
      [analysis = run.analysis(), op, step = currentStep](const std::stop_token &stop) {
        OpRef now{step, followOp(*analysis, {0, op}, step, stop)};
        return now ? now : OpRef{0, op};
      },
      [this](OpRef found) { select(found); });
}

void NavigationModel::goToOrigin() {
  if (currentHistory)
    goToOp({currentHistory->ancestry.steps[0].step, currentHistory->ancestry.steps[0].principal});
}

void NavigationModel::goToTouch(int direction) {
  if (!currentHistory)
    return;
  std::vector<int> touching;
  for (const AncestryEntry &entry : currentHistory->ancestry.steps)
    if (entry.touched && (entry.step - currentStep) * direction > 0)
      touching.push_back(entry.step);
  if (!touching.empty())
    goToStep(direction > 0 ? touching.front() : touching.back());
}

void NavigationModel::setBase(int step) {
  if (!run.trace() || (step != none && run.trace()->steps[step].isMissing))
    return;
  baseStep = step;
  loadStep();
}

void NavigationModel::goToChange(int direction) {
  if (!shownStep || loading->isBusy())
    return;
  std::vector<OpRef> stops = changeStops(*shownStep);
  if (direction < 0)
    std::ranges::reverse(stops);
  int here = selected ? rowOf(*shownStep, selected) : none;
  auto next = std::ranges::partition_point(
      stops, [&](OpRef stop) { return selected && (rowOf(*shownStep, stop) - here) * direction <= 0; });
  if (next != stops.end())
    return select(*next);
  const std::vector<Step> &steps = run.trace()->steps;
  for (int step = currentStep + direction; step > 0 && step < steps.size(); step += direction) {
    if (chosenDispatch
            ? std::ranges::binary_search(chosenDispatch->steps, step) && steps[step - 1].parent != step
            : steps[step].changed &&
                  (steps[step].parent == none || steps[step].parent == steps[currentStep].parent)) {
      currentStep = step;
      return loadStep(direction);
    }
  }
}

void NavigationModel::countChanges() {
  counting->start([this, analysis = run.analysis()](const std::stop_token &stop, const JobLane::Post &post) {
    for (const Step &step : analysis->trace().steps) {
      if (!step.changed)
        continue;
      StepDiff diff = diffSteps(step.before, analysis->plainSnapshot(step.before), step.number,
                                analysis->plainSnapshot(step.number), analysis->lineage(step.number, stop));
      ChangeCount count{.added = diff.added,
                        .removed = diff.removed,
                        .changed =
                            int(std::ranges::count(diff.changes, ChangeStatus::Changed, &OpChange::status)),
                        .sentence = sentenceOf(diff, step)};
      post([this, number = step.number, count] {
        changeCounts[number] = count;
        emit changeCountsChanged();
      });
    }
  });
}

const ChangeCount *NavigationModel::changeCount(int step) const {
  auto found = changeCounts.find(step);
  return found == changeCounts.end() ? nullptr : &found->second;
}

} // namespace lowerscope
