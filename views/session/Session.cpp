#include "views/session/Session.h"

#include "core/source/InputFile.h"
#include "core/source/SourceKind.h"
#include "passes/analysis/ToolReplayer.h"
#include "passes/driver/Bundle.h"
#include "passes/driver/Recorder.h"

#include <algorithm>

using namespace std::chrono_literals;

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

Offers offersOf(const Recipe &recipe) {
  IrTextPtr whole = readInputFile({.input = recipe.input, .spool = recipe.spool}).source;
  if (!whole)
    return {};
  Offers offers{findRunLines(whole->text, recipe.input)};
  if (std::vector<Chunk> chunks =
          splitIntoChunks(whole->text, recipe.splitMarker.empty() ? usualSplitMarker : recipe.splitMarker);
      chunks.size() > 1)
    for (const Chunk &chunk : chunks)
      offers.chunkTitles.push_back(chunk.title);
  return offers;
}

int rowOf(const ShownStep &shown, OpRef op) {
  int line = shown.snapshotOf(op).ops[op.op].line;
  return std::ranges::find(shown.rows, line, op.step == shown.diff->to ? &TextRow::after : &TextRow::before) -
         shown.rows.begin();
}

} // namespace

Session::Session(QObject *parent)
    : QObject(parent), recording(new JobLane(this)), examining(new JobLane(this)), loading(new JobLane(this)),
      tracing(new JobLane(this)), seeking(new JobLane(this)), counting(new JobLane(this)) {
  for (JobLane *lane : {recording, examining, loading, tracing, seeking, counting})
    connect(lane, &JobLane::failed, this, &Session::problem);
  connect(recording, &JobLane::ended, this, [this] {
    running = false;
    // The tool refused the pipeline after the input was shown.
    if (trace() && trace()->ending == Ending::Running) {
      auto unrun = std::make_shared<Trace>(*trace());
      unrun->ending = Ending::Stopped;
      adopt(std::move(unrun), false);
    }
    emit runStateChanged();
  });
}

void Session::reset(const Analysis &analysis) {
  for (JobLane *lane : {examining, loading, tracing, seeking, counting})
    lane->cancel();
  currentAnalysis = std::make_shared<const Analysis>(analysis);
  currentReport.reset();
  currentStory.reset();
  shownStep.reset();
  changeCounts.clear();
  picked = selected = {};
  currentStep = currentFinding = 0;
  baseStep = none;
  emit traceChanged();
  emit reportChanged();
  emit storyChanged();
  emit stepShown();
  loadStep();
}

void Session::open(const Recipe &source, const Trust &trust) {
  emit problem({});
  running = true;
  userHasStepped = false;
  currentPass.clear();
  emit runStateChanged();
  recording->start([this, source, trust](const std::stop_token &stop, const JobLane::Post &post) {
    if (kindOfSource(source) == SourceKind::Input)
      return showInput(source, trust, post);
    post([this, opened = openRecording(source, trust, stop)] {
      currentRecipe = opened.trace().recipe;
      currentOffers = {};
      reset(opened);
      emit recipeChanged();
      conclude();
    });
  });
}

/// On the recording lane.
void Session::showInput(const Recipe &source, const Trust &trust, const JobLane::Post &post) {
  Recipe recipe{.input = source.input, .spool = source.spool};
  InputFile file = readInputFile(recipe);
  const Stage &suggested = presetFor(countInputOps(recipe, file)).stage;
  recipe.stages = {file.embeddedPipeline.value_or(suggested)};
  recipe.stages[0].tool = trust.tool.empty() ? suggested.tool : trust.tool;
  Offers offers = offersOf(recipe);
  recipe.chunk = source.chunk != 0 || offers.chunkTitles.empty() ? source.chunk : 1;
  // Bytecode has no text until the tool has printed it.
  Trace trace =
      file.source
          ? traceOfFile(recipe)
          : record({.input = recipe.input, .stages = {{recipe.stages[0].tool}}, .spool = recipe.spool}, {},
                   {});
  post([this, recipe, offers, shown = std::make_shared<const Trace>(std::move(trace))] {
    currentRecipe = recipe;
    currentOffers = offers;
    reset({shown, nullptr});
    emit recipeChanged();
  });
}

void Session::compareWith(const std::string &path) {
  if (running || !trace() || trace()->provenance != Provenance::Live) {
    emit problem("To compare two files, open the first as IR, and let any run end.");
    return;
  }
  emit problem({});
  recording->start(
      [first = currentRecipe, path](const std::stop_token &) {
        return std::make_shared<const Trace>(traceOfFiles(first, {.input = path}));
      },
      [this](TracePtr both) {
        reset({std::move(both), nullptr});
        goToStep(1);
        countChanges();
      });
}

void Session::trust(const std::string &tool) {
  auto trusted = std::make_shared<Trace>(*trace());
  replaceTool(trusted->recipe, tool);
  trusted->isTrusted = true;
  currentRecipe = trusted->recipe;
  currentAnalysis = std::make_shared<const Analysis>(currentAnalysis->withTrace(std::move(trusted)));
}

void Session::run(const Recipe &recipe) {
  emit problem({});
  currentRecipe = recipe;
  running = true;
  userHasStepped = false;
  currentPass.clear();
  emit recipeChanged();
  emit runStateChanged();
  recording->start(
      [this, recipe, timeout = passTimeout](const std::stop_token &stop, const JobLane::Post &post) {
        post([this, offers = offersOf(recipe)] {
          currentOffers = offers;
          emit recipeChanged();
        });
        size_t postedSteps = 0;
        auto lastPost = std::chrono::steady_clock::now();
        auto publish = [&](const Trace &trace) {
          post([this, copy = std::make_shared<const Trace>(trace), isFirst = postedSteps == 0] {
            adopt(copy, isFirst);
          });
          postedSteps = trace.steps.size();
          lastPost = std::chrono::steady_clock::now();
        };
        auto onProgress = [&](const Trace &trace, std::string_view pass) {
          constexpr size_t cheapToCopy = 100;
          bool due = postedSteps < cheapToCopy || std::chrono::steady_clock::now() - lastPost > 100ms;
          if (trace.steps.size() < postedSteps || (trace.steps.size() > postedSteps && due))
            publish(trace);
          post([this, name = QString::fromUtf8(pass.data(), pass.size())] {
            currentPass = name;
            emit runStateChanged();
          });
        };
        publish(record(recipe, {timeout, onProgress}, stop));
        post([this] { conclude(); });
      });
}

void Session::adopt(TracePtr trace, bool isFirst) {
  // A recording that starts over may have other steps than those that were shown.
  if (isFirst || trace->steps.size() < this->trace()->steps.size())
    return reset({std::move(trace), toolReplayer()});
  currentAnalysis = std::make_shared<const Analysis>(currentAnalysis->withTrace(std::move(trace)));
  emit traceChanged();
}

void Session::conclude() {
  examining->start(
      [analysis = currentAnalysis](const std::stop_token &stop) { return examine(*analysis, stop); },
      [this](Report report) {
        currentReport = std::make_unique<Report>(std::move(report));
        emit reportChanged();
        const std::vector<Step> &steps = trace()->steps;
        auto changed =
            std::ranges::find_if(steps, [](const Step &step) { return step.changed && step.parent == none; });
        if (finding() && (finding()->severity == Severity::Error || (finding()->cause && !userHasStepped)))
          goToFinding(0);
        else if (!userHasStepped && changed != steps.end())
          goToStep(changed->number);
        else
          loadStory(); // It ended where the recording then stood.
        countChanges();
      });
}

void Session::stop() {
  recording->requestStop();
}

void Session::countChanges() {
  counting->start([this, analysis = currentAnalysis](const std::stop_token &stop, const JobLane::Post &post) {
    for (const Step &step : analysis->trace().steps) {
      if (!step.changed)
        continue;
      StepDiff diff = diffSteps(step.before, analysis->plainSnapshot(step.before), step.number,
                                analysis->plainSnapshot(step.number), analysis->lineage(step.number, stop));
      ChangeCount count{diff.added, diff.removed,
                        int(std::ranges::count(diff.changes, ChangeStatus::Changed, &OpChange::status))};
      post([this, number = step.number, count] {
        changeCounts[number] = count;
        emit changeCountsChanged();
      });
    }
  });
}

const ChangeCount *Session::changeCount(int step) const {
  auto found = changeCounts.find(step);
  return found == changeCounts.end() ? nullptr : &found->second;
}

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
      [analysis = currentAnalysis, step = currentStep, base = baseStep, picked = picked,
       selectChange](const std::stop_token &stop) {
        StepDiffPtr diff =
            base == none || base == step ? analysis->diff(step, stop) : analysis->diff(base, step, stop);
        auto shown = std::make_shared<const ShownStep>(ShownStep{diff, alignText(*diff)});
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
  picked = op;
  currentStep = op.step;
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
  const Finding *front = finding();
  if (!front || !front->cause)
    return;
  picked = front->cause->op;
  currentStep = front->cause->step;
  userHasStepped = true;
  loadStory();
  loadStep();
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
