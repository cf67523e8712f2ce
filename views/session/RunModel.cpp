#include "views/session/RunModel.h"

#include "core/opinfo/Registry.h"
#include "core/source/CommandLine.h"
#include "core/source/InputFile.h"
#include "core/source/SavedCommand.h"
#include "core/source/SourceKind.h"
#include "passes/config/ChoosePreset.h"
#include "passes/config/Resources.h"
#include "passes/config/UserConfig.h"
#include "passes/driver/Recorder.h"
#include "passes/program/RecordCompilation.h"
#include "passes/replay/Rerunnable.h"
#include "passes/replay/ToolReplayer.h"

using namespace std::chrono_literals;

namespace lowerscope {

RunModel::RunModel(QObject *parent) : QObject(parent) {
  connect(lane, &JobLane::failed, this, &RunModel::problem);
  connect(lane, &JobLane::ended, this, [this] {
    activity.reset();
    // The tool refused the pipeline after the input was shown.
    if (trace() && trace()->ending == Ending::Running) {
      auto unrun = std::make_shared<Trace>(*trace());
      unrun->ending = Ending::Stopped;
      adopt(std::move(unrun), false);
    }
    emit runStateChanged();
  });
}

void RunModel::work(const QString &doing, JobLane::Job job) {
  activity = doing;
  emit runStateChanged();
  lane->start(std::move(job));
}

void RunModel::replaceTrace(const Analysis &analysis) {
  // Only now is it known what the program compiled.
  bool wasProgram = currentRecipe.isProgram && analysis.trace().recipe.compilations;
  if (wasProgram)
    currentRecipe = analysis.trace().recipe;
  currentAnalysis = std::make_shared<const Analysis>(analysis);
  emit traceDropped();
  emit traceReplaced();
  emit traceChanged();
  emit traceAnnounced();
  if (wasProgram)
    emit recipeChanged();
}

void RunModel::show(const Kept &kept, const Recipe &recipe) {
  currentRecipe = recipe;
  currentHints = kept.hints;
  wasRun = kept.wasRun;
  replaceTrace(kept.analysis);
  emit recipeChanged();
}

void RunModel::restore(const Kept &kept) {
  lane->cancel();
  activity.reset();
  if (kept.analysis.trace().openedFrom.empty())
    inputOfRecording.reset();
  show(kept, kept.analysis.trace().recipe);
  emit runStateChanged();
}

void RunModel::open(const Recipe &source, const Trust &trust) {
  emit problem({});
  work({}, [this, source, trust](const std::stop_token &stop, const JobLane::Post &post) {
    readUserFiles({source.input});
    useDialectFiles(DataOrigin::SavedTrace, {});
    if (std::optional<Recipe> saved =
            source.isCommand ? std::nullopt : savedCommandAt(source.input, trust.given))
      return showInput(*saved, trust, post);
    if (kindOfSource(source) == SourceKind::Input)
      return showInput(source, trust, post);
    Analysis opened = openRecording(source, trust, stop);
    post([this, opened,
          input = opened.trace().source ? std::optional(recipeToRerun(opened.trace())) : std::nullopt] {
      inputOfRecording = input;
      show({opened}, opened.trace().recipe);
      emit traceCompleted();
    });
  });
}

/// It runs in the pool.
void RunModel::showInput(const Recipe &source, const Trust &trust, const JobLane::Post &post) {
  Recipe recipe{.input = source.input, .spool = source.spool};
  InputFile file = readInputFile(recipe);
  ChosenPreset chosen = choosePreset(recipe, file);
  const Stage &suggested = chosen.preset.stage;
  recipe.stages = source.isCommand ? source.stages
                                   : std::vector{file.embeddedPipeline
                                                     ? stageOfReproducer(*file.embeddedPipeline, suggested)
                                                     : suggested};
  replaceTool(recipe, trust.tool);
  InputHints hints = inputHintsOf(recipe);
  recipe.chunk = source.chunk != 0 || hints.chunkTitles.empty() ? source.chunk : 1;
  // Bytecode has no text until the tool has printed it.
  Trace trace = file.source ? traceOfFile(recipe)
                            : lowerscope::record({.input = recipe.input,
                                                  .stages = {{.tool = optToolOf(recipe.stages[0])}},
                                                  .spool = recipe.spool},
                                                 {}, {});
  post([this, recipe, hints, shown = std::make_shared<const Trace>(std::move(trace)),
        lack = source.isCommand || !trust.tool.empty() ? "" : chosen.missingTool] {
    show({{shown, nullptr}, hints}, recipe);
    if (!lack.empty())
      emit problem(QString::fromStdString(lack + " It is shown as it is written."));
  });
}

void RunModel::openBeside(const std::string &path, std::function<void()> then) {
  if (isRunning() || !trace() || trace()->provenance != Provenance::Live)
    return emit problem("To compare two files, open the first as IR, and let any run end.");
  emit problem({});
  lane->start(
      [first = currentRecipe, path](const std::stop_token &) {
        return std::make_shared<const Trace>(traceOfFiles(first, {.input = path}));
      },
      [this, then = std::move(then)](TracePtr both) {
        replaceTrace({std::move(both), nullptr});
        then();
      });
}

void RunModel::startRecording(const Recipe &recipe, RecordingJob job) {
  emit problem({});
  currentRecipe = recipe;
  wasRun = true;
  activity.emplace();
  emit runStarted();
  emit recipeChanged();
  work(QString::fromStdString(recipe.isProgram && !recipe.compilations ? spellCommand(recipe) : ""),
       [this, recipe, job = std::move(job), limit = passTimeout,
        isTrusted = trustsInput()](const std::stop_token &stop, const JobLane::Post &post) {
         readUserFiles({recipe.input});
         post([this, hints = recipe.isProgram || recipe.compilations ? InputHints() : inputHintsOf(recipe)] {
           currentHints = hints;
           emit hintsChanged();
         });
         job(
             [&](const OnProgress &onSteps) {
               auto onProgress = [&](const Trace &trace, std::string_view pass) {
                 onSteps(trace);
                 post([this, name = QString::fromUtf8(pass.data(), pass.size())] {
                   activity = name;
                   emit runStateChanged();
                 });
               };
               return recordAnything(
                   recipe, {.passTimeout = limit, .onProgress = onProgress, .trustsInput = isTrusted}, stop);
             },
             post);
       });
}

void RunModel::record(const Recipe &recipe) {
  startRecording(recipe, [this](const auto &recordWith, const JobLane::Post &post) {
    size_t postedSteps = 0;
    auto lastPost = std::chrono::steady_clock::now();
    auto publish = [&](const Trace &trace) {
      post([this, copy = std::make_shared<const Trace>(trace), isFirst = postedSteps == 0] {
        adopt(copy, isFirst);
      });
      postedSteps = trace.steps.size();
      lastPost = std::chrono::steady_clock::now();
    };
    publish(recordWith([&](const Trace &trace) {
      constexpr size_t cheapToCopy = 100;
      bool isDue = postedSteps < cheapToCopy || std::chrono::steady_clock::now() - lastPost > 100ms;
      if (trace.steps.size() < postedSteps || (trace.steps.size() > postedSteps && isDue))
        publish(trace);
    }));
    post([this] { emit traceCompleted(); });
  });
}

void RunModel::recordAside(const Recipe &recipe, std::function<void(const Analysis &)> then) {
  startRecording(recipe, [then = std::move(then)](const auto &recordWith, const JobLane::Post &post) {
    Analysis later(std::make_shared<const Trace>(recordWith([](const Trace &) {})), toolReplayer());
    post([then, later] { then(later); });
  });
}

void RunModel::adopt(TracePtr trace, bool isFirst) {
  // A recording that starts over may have other steps than those that were shown.
  if (isFirst || trace->steps.size() < this->trace()->steps.size())
    return replaceTrace({std::move(trace), toolReplayer()});
  currentAnalysis = std::make_shared<const Analysis>(currentAnalysis->withTrace(std::move(trace)));
  emit traceChanged();
}

void RunModel::trustRecording() {
  auto trusted = std::make_shared<Trace>(*trace());
  trusted->isTrusted = true;
  currentRecipe = trusted->recipe;
  currentAnalysis = std::make_shared<const Analysis>(currentAnalysis->withTrace(std::move(trusted)));
  emit trustChanged();
}

Recipe RunModel::recordedInput() const {
  if (!trace()->source)
    return recipeToRerun(*trace()); // It refuses at once, and says why.
  return inputOfRecording
             ? *inputOfRecording
             : recipeOfText(trace()->source->text, trace()->recipe.stages, trace()->recipe.input);
}

} // namespace lowerscope
