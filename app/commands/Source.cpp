#include "app/commands/Source.h"

#include "core/support/Error.h"
#include "core/support/Text.h"
#include "core/trace/InputFile.h"
#include "passes/analysis/ToolReplayer.h"
#include "passes/driver/Bundle.h"
#include "passes/driver/Recorder.h"

#include <QScopeGuard>
#include <iostream>
#include <unistd.h>

namespace lowerscope {

Recipe recipeFrom(const Options &options) {
  if (options.sources.empty() == options.example.empty())
    throw UserError(options.sources.empty()
                        ? "No input was given. Name an .mlir file, or try --example attention."
                        : "Give either a file or --example, not both.");
  Recipe recipe =
      options.example.empty() ? Recipe{options.sources[0], {Stage()}} : exampleRecipe(options.example);
  Stage &stage = recipe.stages[0];
  if (options.pipeline) {
    stage.pipeline = *options.pipeline;
  } else if (!options.preset.empty()) {
    stage =
        (options.preset == "auto" ? presetFor(traceOfFile(recipe.input)) : presetNamed(options.preset)).stage;
  } else if (options.example.empty() && options.tool.empty()) {
    // Nothing is to be run, but the file is still to be checked by a tool that knows its dialects.
    if (const std::string &suited = presetFor(traceOfFile(recipe.input)).stage.tool;
        !findProgram(suited).empty())
      stage.tool = suited;
  }
  if (!options.tool.empty())
    stage.tool = options.tool;
  return recipe;
}

std::optional<Seconds> passTimeoutFrom(const Options &options) {
  return options.passTimeout ? std::optional(Seconds(*options.passTimeout)) : std::nullopt;
}

Analysis recordSource(const Options &options, const std::stop_token &stop) {
  constexpr std::string_view clearLine = "\r\x1b[K";
  RecordOptions recording{passTimeoutFrom(options)};
  if (isatty(STDERR_FILENO))
    recording.onProgress = [&](const Trace &trace, std::string_view pass) {
      std::cerr << concat(clearLine, "step ", trace.steps.size(), ' ', shorten(pass, 60));
    };
  auto tidy = qScopeGuard([&] { std::cerr << (recording.onProgress ? clearLine : ""); });
  return {std::make_shared<const Trace>(record(recipeFrom(options), recording, stop)), toolReplayer()};
}

} // namespace lowerscope
