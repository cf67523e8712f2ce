// The part of the session that moves through an open trace: steps, the selection, findings and changes.

#include "views/session/Session.h"

#include "core/diff/Sentence.h"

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
        ShownStep{diff, alignText(*diff), sentenceOf(*diff, analysis.trace().steps[step])});
  });
}

int rowOf(const ShownStep &shown, OpRef op) {
  int line = shown.snapshotOf(op).ops[op.op].line;
  return std::ranges::find(shown.rows, line, op.step == shown.diff->to ? &TextRow::after : &TextRow::before) -
         shown.rows.begin();
}

} // namespace

void Session::goToStep(int step) {
  if (!trace() || step < 0 || step >= trace()->steps.size() || step == currentStep)
    return;
  currentStep = step;
  userHasStepped = true;
  loadStep();
}

void Session::loadStep(int selectChange) {
  emit stepRequested();
  loading->start(
      [analysis = currentAnalysis, known = shownSteps, step = currentStep, base = baseStep, picked = picked,
       selectChange](const std::stop_token &stop) {
        std::shared_ptr<const ShownStep> shown = prepare(*known, *analysis, base, step, stop);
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
        return std::pair(shown, selection ? selection : OpRef());
      },
      [this, selectChange](std::pair<std::shared_ptr<const ShownStep>, OpRef> result) {
        std::tie(shownStep, selected) = std::move(result);
        if (selectChange != 0) {
          picked = selected;
          loadStory();
        }
        emit stepShown();
        prefetchNeighbours();
      });
}

void Session::prefetchNeighbours() {
  if (running)
    return;
  std::vector<int> neighbours;
  const std::vector<Step> &steps = trace()->steps;
  for (int direction : {1, -1})
    for (int step = currentStep + direction; step >= 0 && step < steps.size(); step += direction)
      if ((step == 0 || steps[step].changed) &&
          (steps[step].parent == none || steps[step].parent == steps[currentStep].parent)) {
        neighbours.push_back(step);
        break;
      }
  prefetching->start([analysis = currentAnalysis, known = shownSteps, base = baseStep,
                      neighbours](const std::stop_token &stop, const JobLane::Post &) {
    for (int step : neighbours)
      prepare(*known, *analysis, base, step, stop);
  });
}

void Session::select(OpRef op) {
  if (op && (!shownStep || (op.step != shownStep->diff->to && op.step != shownStep->diff->from)))
    return goToOp(op);
  if (op == selected && op == picked)
    return;
  picked = selected = op;
  loadStory();
  emit selectionChanged();
  if (loading->isBusy())
    loadStep();
}

void Session::goToOp(OpRef op) {
  if (shownStep && op.step == shownStep->diff->to && op.step == currentStep)
    return select(op);
  goTo({op.step, op});
}

void Session::goTo(Place place) {
  picked = place.op;
  currentStep = place.step;
  userHasStepped = true;
  loadStory();
  loadStep();
}

void Session::loadStory() {
  tracing->cancel();
  currentStory.reset();
  emit storyChanged();
  if (!picked)
    return;
  tracing->start([this, analysis = currentAnalysis, op = picked](const std::stop_token &stop,
                                                                 const JobLane::Post &post) {
    auto publish = [&](const Story &story) {
      post([this, story] {
        currentStory = std::make_unique<Story>(story);
        emit storyChanged();
      });
    };
    Story story = beginStory(*analysis, op.step, {op.op}, stop);
    publish(story);
    addTypes(story, *analysis, 0, stop);
    publish(story);
  });
}

void Session::selectFromInput(OpId op) {
  seeking->start(
      [analysis = currentAnalysis, op, step = currentStep](const std::stop_token &stop) {
        OpRef now{step, followOp(*analysis, {0, op}, step, stop)};
        return now ? now : OpRef{0, op};
      },
      [this](OpRef found) { select(found); });
}

void Session::goToOrigin() {
  if (currentStory)
    goToOp({currentStory->history.steps[0].step, currentStory->history.steps[0].principal});
}

void Session::goToTouch(int direction) {
  if (!currentStory)
    return;
  std::vector<int> touching;
  for (const HistoryEntry &entry : currentStory->history.steps)
    if (entry.touched && (entry.step - currentStep) * direction > 0)
      touching.push_back(entry.step);
  if (!touching.empty())
    goToStep(direction > 0 ? touching.front() : touching.back());
}

void Session::setBase(int step) {
  if (!trace() || (step != none && trace()->steps[step].isMissing))
    return;
  baseStep = step;
  loadStep();
}

void Session::setSourceRoots(SourceRoots folders) {
  roots = std::move(folders);
  emit sourceRootsChanged();
  loadHandbook();
}

const Finding *Session::finding() const {
  return currentReport && !currentReport->findings.empty() ? &currentReport->findings[currentFinding]
                                                           : nullptr;
}

void Session::goToFinding(int index) {
  if (!finding())
    return;
  int count = currentReport->findings.size();
  currentFinding = (index % count + count) % count;
  emit reportChanged();
  const Finding &front = *finding();
  picked = front.op == none ? OpRef() : OpRef{front.step, front.op};
  currentStep = front.step;
  loadStory();
  loadStep();
}

void Session::goToCause() {
  if (const Finding *front = finding(); front && front->cause)
    goTo({front->cause->step, front->cause->op});
}

void Session::goToChange(int direction) {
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
  const std::vector<Step> &steps = trace()->steps;
  for (int step = currentStep + direction; step > 0 && step < steps.size(); step += direction) {
    if (steps[step].changed &&
        (steps[step].parent == none || steps[step].parent == steps[currentStep].parent)) {
      currentStep = step;
      return loadStep(direction);
    }
  }
}

} // namespace lowerscope
