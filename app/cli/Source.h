// The flags that say what to open or to run, and the way from them to a recording. The window and the
// commands share them. Each function throws UserError.
#pragma once

#include "app/cli/Flags.h"
#include "core/analysis/Analysis.h"
#include "core/source/ModelSource.h"
#include "passes/driver/Process.h"

namespace lowerscope {

struct SourceOptions {
  std::vector<std::string> sources;
  std::string tool, preset, example;
  std::optional<std::string> pipeline, commandLine;
  std::optional<std::vector<std::string>> commandWords; ///< After `--`.
  std::optional<int> runLine, chunk, run;
  std::optional<double> passTimeout;
  std::vector<std::string> sourceRoots;
  bool trust = false;

  SourceRoots roots() const { return {sourceRoots.begin(), sourceRoots.end()}; }
};

void addSourceFlags(const FlagSet &flags, SourceOptions &options, int mostFiles = 1);
/// Only `--tool` and `--source-root`.
void addToolFlags(const FlagSet &flags, SourceOptions &options);

/// The input or recording, with the stages of a command if one was given. It reads standard input, and so is
/// called once. It also reads the user's dialect and compiler files.
Recipe sourceFrom(const SourceOptions &options);
/// Otherwise the flags only name something to open.
bool saysWhatToRun(const SourceOptions &options);
/// What to run on a source that is IR. A program is run here only if its passes or its tool are to be
/// replaced.
Recipe recipeFrom(const SourceOptions &options, Recipe recipe, const std::stop_token &stop = {});
std::optional<Seconds> passTimeoutFrom(const SourceOptions &options);
/// Opens a recording or makes one, with progress on stderr where that is a terminal. With `runsSavedAgain`, a
/// saved trace that the user trusts is recorded anew.
Analysis loadSource(const SourceOptions &options, const std::stop_token &stop, bool runsSavedAgain = false);

} // namespace lowerscope
