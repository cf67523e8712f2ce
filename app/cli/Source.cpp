#include "app/cli/Source.h"

#include "app/cli/Progress.h"
#include "core/compilers/Compilers.h"
#include "core/compilers/Presets.h"
#include "core/report/PlainText.h"
#include "core/source/CommandLine.h"
#include "core/source/InputFile.h"
#include "core/source/Reach.h"
#include "core/source/RunLines.h"
#include "core/source/SavedCommand.h"
#include "core/source/SourceKind.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/config/Resources.h"
#include "passes/config/UserConfig.h"

#include "passes/config/ChoosePreset.h"
#include "passes/driver/PlainRun.h"
#include "passes/program/RecordCompilation.h"
#include "passes/replay/Rerunnable.h"
#include "passes/replay/ToolReplayer.h"
#include "passes/source/Recordings.h"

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

void takeRunLine(Recipe &recipe, int number, const SourceOptions &options) {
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

void takeSuitedPreset(Recipe &recipe, const SourceOptions &options) {
  InputFile file = readInputFile(recipe);
  ChosenPreset chosen = choosePreset(recipe, file, true, options.trust);
  recipe.stages[0] = chosen.preset.stage;
  recipe.missingTool = file.source ? chosen.missingTool : "";
}

/// For a file that was given with no word on what to run.
void takeFromFile(Recipe &recipe, const SourceOptions &options) {
  InputFile file = readInputFile(recipe);
  Stage &stage = recipe.stages[0];
  if (file.embeddedPipeline && !options.trust)
    requireTrust(concat("The pipeline in '", recipe.input, '\''),
                 reachOf(*file.embeddedPipeline, file.source));
  auto [preset, missingTool] = choosePreset(recipe, file);
  const Stage &suited = preset.stage;
  recipe.missingTool = file.source ? missingTool : "";
  if (file.embeddedPipeline)
    stage = stageOfReproducer(*file.embeddedPipeline, suited);
  else if (std::vector<RunLine> lines = runLinesOf(recipe); !lines.empty())
    std::cerr << "lowerscope: no pipeline was given. To run one of the file's RUN lines, add --run-line N:"
              << listRunLines(lines) << '\n';
  if (!compilerOfDriver(stage.tool))
    stage.tool = optToolOf(suited);
}

} // namespace

void addToolFlags(const FlagSet &flags, SourceOptions &options) {
  flags.add("--tool", &options.tool, "TOOL", "The opt tool, by name or path (default: lowerscope-opt)");
  flags
      .add("--source-root", &options.sourceRoots, "FOLDER",
           "A folder with the model's or the compiler's sources; may be repeated")
      .existingFolder();
}

void addSourceFlags(const FlagSet &flags, SourceOptions &options, int mostFiles) {
  flags.addFiles("SOURCE", options.sources, mostFiles,
                 "IR as text or bytecode, a dump log, a dump folder or a saved trace; - for standard input");
  addToolFlags(flags, options);
  Flag pipeline = flags.add("--pipeline,--pass-pipeline", &options.pipeline, "PIPELINE",
                            concat("The passes, with or without the ", usualTopOp, "(...) wrapper"));
  Flag preset = flags
                    .add("--preset", &options.preset, "NAME",
                         concat("A ready-made tool and pipeline: ",
                                join(compilerPresets() | std::views::transform(&Preset::name), ", "),
                                ", one of your own, or auto to choose by the input's dialects"))
                    .excludes(pipeline);
  flags.add("--example", &options.example, "NAME",
            "A bundled example in place of SOURCE: mismatched-matmul, attention or blur");
  flags.add("--command", &options.commandLine, "COMMAND",
            "A command as pasted, such as 'a-opt in.mlir --x | b-opt --y'. One stage may also follow --");
  flags.add("--run-line", &options.runLine, "N", "Run this RUN line of a lit test, from 1")
      .positive()
      .excludes(pipeline)
      .excludes(preset);
  flags.add("--chunk", &options.chunk, "N", "Take this chunk of a file split by // -----, from 1").positive();
  flags
      .add("--run", &options.run, "N",
           "Of a program or a log with several compilations, from 1 (default: the one that fails)")
      .positive();
  flags.addSwitch("--trust", options.trust,
                  "Let a trace's command run, a file's pipeline use paths, plugins and programs, and IR call "
                  "any C function");
  flags
      .add("--pass-timeout", &options.passTimeout, "SECONDS",
           "End the run if one pass takes longer (default: no limit)")
      .positive();
}

Recipe sourceFrom(const SourceOptions &options) {
  bool hasCommand = options.commandLine || options.commandWords;
  readUserFiles({}); // They say which programs are drivers.
  Recipe recipe = options.commandLine        ? parseCommand(*options.commandLine)
                  : options.commandWords     ? recipeOfWords(*options.commandWords)
                  : !options.example.empty() ? exampleRecipe(options.example)
                                             : Recipe{.stages = {Stage()}};
  if (options.commandLine.has_value() + options.commandWords.has_value() + !options.example.empty() +
          (!options.sources.empty() && !isOneOf(recipe.input, {"", "-"})) >
      1)
    throw UserError("Give one source: a file, --command, a command after --, or --example.");
  if (hasCommand && (options.runLine || (!recipe.isProgram && (options.pipeline || !options.preset.empty()))))
    throw UserError("A command brings its own passes. Leave out --pipeline, --preset and --run-line.");
  if (!options.sources.empty())
    recipe.input = options.sources[0];
  if (recipe.input.empty() && hasCommand && !isatty(STDIN_FILENO))
    recipe.input = "-";
  if (recipe.input.empty())
    throw UserError(
        "No input was given. Name an .mlir file, a log or a saved trace, or try --example attention.");
  recipe.chunk = options.chunk.value_or(0);
  recipe.run = options.run.value_or(0);
  std::vector<std::string> inputs = options.sources;
  inputs.push_back(recipe.input);
  if (recipe.isProgram)
    std::ranges::copy(recipe.stages[0].flags, std::back_inserter(inputs));
  readUserFiles(inputs);
  if (std::optional<Recipe> saved =
          saysWhatToRun(options) ? std::nullopt : savedCommandAt(recipe.input, options.trust))
    recipe = std::move(*saved);
  spoolInput(recipe);
  return recipe;
}

bool saysWhatToRun(const SourceOptions &options) {
  return options.pipeline || !options.preset.empty() || !options.example.empty() || options.commandLine ||
         options.commandWords || options.runLine;
}

Recipe recipeFrom(const SourceOptions &options, Recipe recipe, const std::stop_token &stop) {
  bool replacesPasses = options.pipeline || !options.preset.empty();
  if (recipe.isProgram && !replacesPasses && options.tool.empty())
    return recipe;
  recipe = catchCompilation(recipe, {.patience = patienceFor(passTimeoutFrom(options))}, stop);
  const Compilation *caught = compilationOf(recipe);
  if (caught && caught->isDumped && replacesPasses)
    throw UserError("This compiler gave only dumps, so no other pipeline can be run on its input. Save step "
                    "0 with 'lowerscope show --step 0', and open that.");
  if (caught && replacesPasses)
    recipe.stages = {readerFor(recipe.stages[0], stop)};
  if (!caught && recipe.run > 1)
    throw UserError("--run chooses among the compilations of a program or a log, and this is one input.");
  if (SourceKind kind = kindOfSource(recipe);
      kind == SourceKind::SavedTrace || std::filesystem::is_directory(recipe.inputPath()))
    throw UserError(
        concat("'", recipe.input,
               "' is a recording, not IR, so no pipeline can be run on it. Open it without one."));
  if (options.runLine)
    takeRunLine(recipe, *options.runLine, options);
  else if (options.pipeline)
    recipe.stages[0].pipeline = *options.pipeline;
  else if (options.preset == "auto")
    takeSuitedPreset(recipe, options);
  else if (!options.preset.empty())
    recipe.stages[0] = presetNamed(options.preset, options.trust).stage;
  else if (!saysWhatToRun(options) && !recipe.isCommand)
    takeFromFile(recipe, options);
  replaceTool(recipe, options.tool);
  return recipe;
}

std::optional<Seconds> passTimeoutFrom(const SourceOptions &options) {
  return options.passTimeout ? std::optional(Seconds(*options.passTimeout)) : std::nullopt;
}

Analysis loadSource(const SourceOptions &options, const std::stop_token &stop, bool runsSavedAgain) {
  // Standard output is for the command's own result.
  Recipe recipe = catchCompilation(sourceFrom(options),
                                   {.onOutput = [](std::string_view text) { std::cerr << text; },
                                    .readsInput = true,
                                    .patience = patienceFor(passTimeoutFrom(options))},
                                   stop);
  if (saysWhatToRun(options) || kindOfSource(recipe) == SourceKind::Input) {
    recipe = recipeFrom(options, recipe, stop);
    if (const Compilation *caught = compilationOf(recipe);
        caught && isAsCaught(recipe) && caught->isOnlyInput())
      std::cerr << "lowerscope: the program made this module, and ran no MLIR pass on it. --preset auto "
                   "lowers it.\n";
  } else {
    Analysis opened = openRecording(recipe, {options.trust, options.tool}, stop);
    if (!runsSavedAgain || !opened.trace().isTrusted || opened.trace().provenance != Provenance::Saved)
      return opened;
    recipe = recipeToRerun(opened.trace());
  }

  RecordOptions recording{.passTimeout = passTimeoutFrom(options), .trustsInput = options.trust};
  ProgressLine progress;
  if (progress.isShown())
    recording.onProgress = [&](const Trace &trace, std::string_view pass) {
      progress.show(concat("step ", trace.steps.size(), ' ', shorten(pass, 60)));
    };
  auto trace = std::make_shared<const Trace>(recordAnything(recipe, recording, stop));
  if (!trace->leftOut.empty())
    std::cerr << (progress.isShown() ? "\r\x1b[K" : "") << "lowerscope: " << describeLeftOut(*trace) << '\n';
  return {trace, toolReplayer()};
}

} // namespace lowerscope
