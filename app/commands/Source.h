#pragma once

#include "app/Options.h"
#include "core/analysis/Analysis.h"
#include "passes/driver/Process.h"

/// From the flags to what they name. Each throws UserError.
namespace lowerscope {

/// The input or recording, with the stages of a command if one was given. It reads standard input,
/// and so is called once.
Recipe sourceFrom(const Options &options);

/// Otherwise the flags only name something to open.
bool saysWhatToRun(const Options &options);

/// What to run on a source that is IR.
Recipe recipeFrom(const Options &options, Recipe recipe);

std::optional<Seconds> passTimeoutFrom(const Options &options);

/// Opens a recording or makes one, with progress on stderr where that is a terminal.
Analysis loadSource(const Options &options, const std::stop_token &stop);

} // namespace lowerscope
