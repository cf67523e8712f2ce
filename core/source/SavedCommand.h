// Reads the temporary files that a compiler's Python API was told to keep: its command, and its input.
#pragma once

#include "core/trace/Recipe.h"

namespace lowerscope {

/// For such a folder, its command file, or a file beside that. Nothing for any other path. Unless it
/// `isTrusted`, the tool is the one of that name that the user installed, and the flags may name no path,
/// plugin or program. Throws UserError.
std::optional<Recipe> savedCommandAt(const std::string &path, bool isTrusted);

} // namespace lowerscope
