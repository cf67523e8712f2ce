#include "app/commands/Source.h"

#include "app/commands/Progress.h"
#include "core/report/PlainText.h"
#include "core/source/CommandLine.h"
#include "core/source/InputFile.h"
#include "core/source/Reach.h"
#include "core/source/RunLines.h"
#include "core/source/SourceKind.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/analysis/Recordings.h"
#include "passes/analysis/ToolReplayer.h"
#include "passes/driver/Bundle.h"
#include "passes/driver/Recorder.h"
#include "passes/driver/UserShelf.h"

#include <iostream>
#include <unistd.h>

namespace lowerscope {
namespace {

std::string listRunLines(const std::vector<RunLine> &lines) {
  std::string list;
  for (size_t i = 0; i < lines.size(); ++i)
    list += concat("\n  ", i + 1, "  ", lines[i].command);
  return list;
}

std::vector<RunLine> runLinesOf(const Recipe &recipe) {
  IrTextPtr whole = readInputFile({.input = recipe.input, .spool = recipe.spool}).source;
  return findRunLines(whole ? std::string_view(whole->text) : "", recipe.input);
}

void takeRunLine(Recipe &recipe, int number, const Options &options) {
  std::vector<RunLine> lines = runLinesOf(recipe);
  if (number > lines.size())
    throw UserError(concat("'", recipe.input, "' has ", counted(lines.size(), "RUN line"),
                           ", so there is no number ", number, '.', listRunLines(lines)));
  if (!lines[number - 1].refusal.empty())
    throw UserError(lines[number - 1].refusal);
  Recipe named = parseCommand(lines[number - 1].command);
  replaceTool(named, options.tool);
  if (!options.trust)
    requireTrust(concat("RUN line ", number),
                 reachOfRunLine(named, readInputFile({.input = recipe.input, .spool = recipe.spool}).source,
                                options.tool));
  if (named.input.empty() || named.input == asArgument(recipe.input)) {
    named.input = recipe.input;
    named.spool = recipe.spool;
  }
  named.chunk = recipe.chunk;
  recipe = std::move(named);
}

/// For a file that was given with no word on what to run.
void takeFromFile(Recipe &recipe, const Options &options) {
  InputFile file = readInputFile(recipe);
  Stage &stage = recipe.stages[0];
  if (file.embeddedPipeline && !options.trust)
    requireTrust(concat("The pipeline in '", recipe.input, '\''),
                 reachOf(*file.embeddedPipeline, file.source));
  if (file.embeddedPipeline)
    stage = *file.embeddedPipeline;
  else if (std::vector<RunLine> lines = runLinesOf(recipe); !lines.empty() && !options.command.empty())
    std::cerr << "lowerscope: no pipeline was given. To run one of the file's RUN lines, add --run-line N:"
              << listRunLines(lines) << '\n';
  if (std::string suited = presetFor(countInputOps(recipe, file)).stage.tool; !findProgram(suited).empty())
    stage.tool = suited;
}

} // namespace

Recipe sourceFrom(const Options &options) {
  bool hasCommand = options.commandLine || options.commandWords;
  Recipe recipe = options.commandLine        ? parseCommand(*options.commandLine)
                  : options.commandWords     ? recipeOfWords(*options.commandWords)
                  : !options.example.empty() ? exampleRecipe(options.example)
                                             : Recipe{.stages = {Stage()}};
  if (options.commandLine.has_value() + options.commandWords.has_value() + !options.example.empty() +
          (!options.sources.empty() && !recipe.input.empty()) >
      1)
    throw UserError("Give one source: a file, --command, a command after --, or --example.");
  if (hasCommand && (options.pipeline || !options.preset.empty() || options.runLine))
    throw UserError("A command brings its own passes. Leave out --pipeline, --preset and --run-line.");
  if (!options.sources.empty())
    recipe.input = options.sources[0];
  if (recipe.input.empty() && hasCommand && !isatty(STDIN_FILENO))
    recipe.input = "-";
  if (recipe.input.empty())
    throw UserError(
        "No input was given. Name an .mlir file, a log or a saved trace, or try --example attention.");
  recipe.chunk = options.chunk.value_or(0);
  std::vector<std::string> inputs = options.sources;
  inputs.push_back(recipe.input);
  readUserFiles(inputs);
  spoolInput(recipe);
  return recipe;
}

bool saysWhatToRun(const Options &options) {
  return options.pipeline || !options.preset.empty() || !options.example.empty() || options.commandLine ||
         options.commandWords || options.runLine;
}

Recipe recipeFrom(const Options &options, Recipe recipe) {
  if (SourceKind kind = kindOfSource(recipe);
      kind == SourceKind::SavedTrace || std::filesystem::is_directory(recipe.inputPath()))
    throw UserError(
        concat("'", recipe.input,
               "' is a recording, not IR, so no pipeline can be run on it. Open it without one."));
  if (options.runLine)
    takeRunLine(recipe, *options.runLine, options);
  else if (options.pipeline)
    recipe.stages[0].pipeline = *options.pipeline;
  else if (!options.preset.empty())
    recipe.stages[0] = (options.preset == "auto"
                            ? presetFor(countInputOps(recipe, readInputFile(recipe)), true, options.trust)
                            : presetNamed(options.preset, options.trust))
                           .stage;
  else if (!saysWhatToRun(options))
    takeFromFile(recipe, options);
  replaceTool(recipe, options.tool);
  return recipe;
}

std::optional<Seconds> passTimeoutFrom(const Options &options) {
  return options.passTimeout ? std::optional(Seconds(*options.passTimeout)) : std::nullopt;
}

Analysis loadSource(const Options &options, const std::stop_token &stop) {
  Recipe recipe = sourceFrom(options);
  if (saysWhatToRun(options) || kindOfSource(recipe) == SourceKind::Input) {
    recipe = recipeFrom(options, recipe);
  } else {
    Analysis opened = openRecording(recipe, {options.trust, options.tool}, stop);
    if (options.command != "run" || !opened.trace().isTrusted ||
        opened.trace().provenance != Provenance::Saved)
      return opened;
    recipe = recipeToRerun(opened.trace());
  }

  RecordOptions recording{.passTimeout = passTimeoutFrom(options), .trustsInput = options.trust};
  ProgressLine progress;
  if (progress.isShown())
    recording.onProgress = [&](const Trace &trace, std::string_view pass) {
      progress.show(concat("step ", trace.steps.size(), ' ', shorten(pass, 60)));
    };
  auto trace = std::make_shared<const Trace>(record(recipe, recording, stop));
  if (!trace->leftOut.empty())
    std::cerr << (progress.isShown() ? "\r\x1b[K" : "") << "lowerscope: " << describeLeftOut(*trace) << '\n';
  return {trace, toolReplayer()};
}

} // namespace lowerscope
