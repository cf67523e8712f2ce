#pragma once

#include "app/Options.h"

#include <stop_token>

namespace lowerscope {

/// Prints the command's result and returns its exit status. Throws UserError for status 2.
int runCommand(const Options &options, const std::stop_token &stop);

} // namespace lowerscope
