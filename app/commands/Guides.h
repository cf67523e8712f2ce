#pragma once

#include "app/Options.h"

#include <stop_token>

namespace lowerscope {

/// The commands that need no source. Each returns what it prints, or throws UserError.

std::string tellDocs(const Options &options, const std::stop_token &stop);
std::string tellPasses(const Options &options, const std::stop_token &stop);
std::string tellTour(const Options &options, const std::stop_token &stop);

} // namespace lowerscope
