// Lists the files that a tool's code is in, since a rebuild may change any one of them.
#pragma once

#include "core/trace/Recipe.h"

#include <stop_token>

namespace lowerscope {

/// The tool and its plugins, as the command names them.
std::vector<std::string> namedFilesOf(const Stage &stage);
/// Those that are there, and the shared libraries that the loader finds for them. The loader is run, so the
/// user must have allowed the tool.
std::vector<std::string> programFilesOf(const Stage &stage, const std::stop_token &stop);

} // namespace lowerscope
