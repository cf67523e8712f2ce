#include "views/session/Session.h"

#include "core/diff/Sentence.h"
#include "core/source/CommandLine.h"
#include "core/source/InputFile.h"
#include "core/source/SourceKind.h"
#include "core/support/Text.h"
#include "passes/analysis/ToolReplayer.h"
#include "passes/docs/Handbooks.h"
#include "passes/driver/Bundle.h"
#include "passes/driver/Recorder.h"

#include <algorithm>

using namespace std::chrono_literals;

namespace lowerscope {
namespace {

Offers offersOf(const Recipe &recipe) {
  InputFile file = readInputFile({.input = recipe.input, .spool = recipe.spool});
  const IrTextPtr &whole = file.source;
  if (!whole)
    return {};
  Offers offers{findRunLines(whole->text, recipe.input)};
  if (file.embeddedPipeline)
    offers.reach = offers.pipelineReach = reachOf(*file.embeddedPipeline, whole);
  bool isSplit = !recipe.splitMarker.empty() || recipe.chunk != 0;
  for (const RunLine &line : offers.runLines) {
    if (!line.refusal.empty())
      continue;
    Recipe named = parseCommand(line.command);
    isSplit |= !named.splitMarker.empty();
    std::ranges::move(reachOfRunLine(named, whole, ""), std::back_inserter(offers.reach));
  }
  // A rule of dashes in a comment splits a file too, but nobody means it to unless they ask for chunks.
  isSplit |= std::ranges::count(splitLines(whole->text), usualSplitMarker, trim) > 0;
  if (std::vector<Chunk> chunks =
          splitIntoChunks(whole->text, recipe.splitMarker.empty() ? usualSplitMarker : recipe.splitMarker);
      isSplit && chunks.size() > 1)
    for (const Chunk &chunk : chunks)
      offers.chunkTitles.push_back(chunk.title);
  return offers;
}

} // namespace

Session::Session(QObject *parent)
    : QObject(parent), recording(new JobLane(this)), examining(new JobLane(this)), loading(new JobLane(this)),
      tracing(new JobLane(this)), seeking(new JobLane(this)), counting(new JobLane(this)),
      prefetching(new JobLane(this)), comparing(new JobLane(this)), reading(new JobLane(this)) {
  for (JobLane *lane : {recording, examining, loading, tracing, seeking, counting, comparing})
    connect(lane, &JobLane::failed, this, &Session::problem);
  connect(examining, &JobLane::ended, this, [this] {
    if (!examining->isBusy() && std::exchange(checkedSteps, std::nullopt)) {
      emit runStateChanged();
      emit changeCountsChanged();
    }
  });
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
  for (JobLane *lane : {examining, loading, tracing, seeking, counting, prefetching, comparing})
    lane->cancel();
  shownSteps = std::make_shared<ShownSteps>(5, [](const ShownStep &) { return 1; });
  currentAnalysis = std::make_shared<const Analysis>(analysis);
  currentReport.reset();
  checkedSteps.reset();
  currentStory.reset();
  shownStep.reset();
  changeCounts.clear();
  picked = selected = {};
  currentStep = currentFinding = 0;
  baseStep = none;
  keptPlace.reset();
  checksReruns = false;
  lastRerun.reset();
  emit rerunCompared();
  emit traceReplaced();
  emit traceChanged();
  emit reportChanged();
  emit storyChanged();
  emit stepShown();
  loadStep();
  loadHandbook();
}

void Session::adoptExamined(const Analysis &analysis, const Report &report) {
  reset(analysis);
  currentReport = std::make_unique<Report>(report);
  emit reportChanged();
  countChanges();
}

void Session::show(const Analysis &analysis, const Report &report) {
  recording->cancel();
  running = wasRun = false;
  earlierRun.reset();
  currentRecipe = analysis.trace().recipe;
  inputOfRecording.reset();
  currentOffers = {};
  adoptExamined(analysis, report);
  emit recipeChanged();
  emit runStateChanged();
}

void Session::loadHandbook() {
  reading->start(
      [trace = trace() ? currentAnalysis->tracePtr() : nullptr,
       folders = roots](const std::stop_token &stop) {
        return std::make_shared<const Handbook>(
            handbookFor(trace ? toolsToAsk(*trace) : std::vector<std::string>(), folders, stop));
      },
      [this](std::shared_ptr<const Handbook> book) {
        currentHandbook = std::move(book);
        emit handbookChanged();
      });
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
    Analysis opened = openRecording(source, trust, stop);
    post([this, opened,
          input = opened.trace().source ? std::optional(recipeToRerun(opened.trace())) : std::nullopt] {
      earlierRun.reset();
      inputOfRecording = input;
      wasRun = false;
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
  Stage suggested = presetFor(countInputOps(recipe, file)).stage;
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
    earlierRun.reset();
    wasRun = false;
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

Recipe Session::recordedInput() const {
  if (!trace()->source)
    return recipeToRerun(*trace()); // It refuses at once, and says why.
  return inputOfRecording
             ? *inputOfRecording
             : recipeOfText(trace()->source->text, trace()->recipe.stages, trace()->recipe.input);
}

void Session::nameTool(const std::string &tool, std::function<void()> then) {
  emit problem({});
  examining->start(
      [log = currentAnalysis, tool](const std::stop_token &stop) {
        Analysis replayed = withTrust(*log, {true, tool}, stop);
        return std::pair(replayed, examine(replayed, stop));
      },
      [this, then = std::move(then)](const std::pair<Analysis, Report> &result) {
        Place was = place();
        currentRecipe = result.first.trace().recipe;
        adoptExamined(result.first, result.second);
        emit recipeChanged();
        goTo(was);
        connect(loading, &JobLane::ended, this, then, Qt::SingleShotConnection);
      });
}

void Session::trustRecording() {
  auto trusted = std::make_shared<Trace>(*trace());
  trusted->isTrusted = true;
  currentRecipe = trusted->recipe;
  currentAnalysis = std::make_shared<const Analysis>(currentAnalysis->withTrace(std::move(trusted)));
  loadHandbook();
}

void Session::run(const Recipe &recipe) {
  // A reduced input may be run with other passes, and still lead back.
  if (!recipe.spool || recipe.hasUnsavedText || recipe.input != currentRecipe.input ||
      (trace() && trace()->isComparison))
    earlierRun.reset();
  checksWhenRecorded = false;
  isRunAgain(recipe) ? startRerun(recipe, true) : startRecording(recipe);
}

void Session::beginRun(const Recipe &recipe) {
  emit problem({});
  currentRecipe = recipe;
  running = wasRun = true;
  currentPass.clear();
  emit runStarted();
  emit recipeChanged();
  emit runStateChanged();
}

/// On the recording lane, like the next.
void Session::postOffers(const Recipe &recipe, const JobLane::Post &post) {
  post([this, offers = offersOf(recipe)] {
    currentOffers = offers;
    emit offersChanged();
  });
}

void Session::postRunningPass(std::string_view pass, const JobLane::Post &post) {
  post([this, name = QString::fromUtf8(pass.data(), pass.size())] {
    currentPass = name;
    emit runStateChanged();
  });
}

void Session::startRecording(const Recipe &recipe) {
  beginRun(recipe);
  userHasStepped = false;
  recording->start(
      [this, recipe, options = recordOptions()](const std::stop_token &stop, const JobLane::Post &post) {
        postOffers(recipe, post);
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
          postRunningPass(pass, post);
        };
        publish(record(recipe, {options.passTimeout, onProgress, options.trustsInput}, stop));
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
        if (std::exchange(checksWhenRecorded, false))
          checkResults({.limits = lastRequest.limits});
      });
}

void Session::stop() {
  recording->requestStop();
  if (checkedSteps)
    examining->requestStop();
}

void Session::countChanges() {
  counting->start([this, analysis = currentAnalysis](const std::stop_token &stop, const JobLane::Post &post) {
    for (const Step &step : analysis->trace().steps) {
      if (!step.changed)
        continue;
      StepDiff diff = diffSteps(step.before, analysis->plainSnapshot(step.before), step.number,
                                analysis->plainSnapshot(step.number), analysis->lineage(step.number, stop));
      ChangeCount count{diff.added, diff.removed,
                        int(std::ranges::count(diff.changes, ChangeStatus::Changed, &OpChange::status)),
                        sentenceOf(diff, step)};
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

} // namespace lowerscope
