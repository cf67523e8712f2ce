#pragma once

#include "app/Options.h"
#include "core/analysis/Analysis.h"

namespace lowerscope {

/// Writes the file of `lowerscope export`, and returns the exit status. Throws UserError.
int exportStep(const Options &options, const Analysis &analysis, const std::stop_token &stop);

} // namespace lowerscope
