// Records one of a program's compilations, and holds that against how it ended in the program.
#pragma once

#include "passes/driver/StageRecorder.h"
#include "passes/program/RunProgram.h"

namespace lowerscope {

/// For a program, the recipe of the compilation that its `run` chooses. The program is run unless the recipe
/// has its compilations. Any other recipe is returned as it is. Throws UserError.
Recipe catchCompilation(const Recipe &recipe, const ProgramOptions &options, const std::stop_token &stop);

/// As `record`, for any recipe. Dumps that were caught are read, and get an opt tool if there is one.
Trace recordAnything(const Recipe &recipe, const RecordOptions &options, const std::stop_token &stop);

/// Where one pass may take this long.
std::optional<Seconds> patienceFor(std::optional<Seconds> passTimeout);

} // namespace lowerscope
