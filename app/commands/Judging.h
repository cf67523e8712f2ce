#pragma once

#include "app/Options.h"
#include "core/explain/Findings.h"

namespace lowerscope {

/// What is found in a recording: by examining it, and by running its steps where the flags ask for that.
Report reportFor(const Options &options, const Analysis &analysis, const std::stop_token &stop);

/// The `compare` command. Returns what it prints.
std::string compareSources(const Options &options, const std::stop_token &stop);

} // namespace lowerscope
