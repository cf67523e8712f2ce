#pragma once

#include "app/Options.h"
#include "core/analysis/Analysis.h"

namespace lowerscope {

/// Each returns what its command prints, or throws UserError.
std::string tellHistory(const Options &options, const Analysis &analysis, const std::stop_token &stop);
std::string tellMatches(const Options &options, const Analysis &analysis, const std::stop_token &stop);
std::string tellSummary(const Options &options, const Analysis &analysis, const std::stop_token &stop);
std::string tellChart(const Options &options, const Analysis &analysis, const std::stop_token &stop);
std::string tellPatterns(const Options &options, const Analysis &analysis, const std::stop_token &stop);

} // namespace lowerscope
