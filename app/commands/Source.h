#pragma once

#include "app/Options.h"
#include "core/analysis/Analysis.h"
#include "passes/driver/Process.h"

namespace lowerscope {

/// What the source flags ask to be run. Throws UserError.
Recipe recipeFrom(const Options &options);

std::optional<Seconds> passTimeoutFrom(const Options &options);

/// Records it, with progress on stderr where that is a terminal.
Analysis recordSource(const Options &options, const std::stop_token &stop);

} // namespace lowerscope
