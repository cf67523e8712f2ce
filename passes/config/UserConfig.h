// Reads and writes the user's own files: their presets and tools, and their dialect and compiler files.
#pragma once

#include "core/compilers/Presets.h"

#include <functional>

namespace lowerscope {

/// Where a user's own presets, tools and tours are kept.
std::filesystem::path userFolder();

/// The nearest `.lowerscope` folder at or above a path.
std::optional<std::filesystem::path> projectFolderOf(const std::filesystem::path &file);
/// Reads the dialect and compiler files afresh: those in that folder, and those in `.lowerscope` at or above
/// the working folder and each input. Throws UserError for a bad one.
void readUserFiles(const std::vector<std::string> &inputs);
/// Empty if the user has saved nothing. Throws UserError.
UserConfig userConfig();

/// Reads the file afresh, so that two windows keep each other's changes. One that cannot be read is left as
/// it is. Throws UserError.
void changeUserConfig(const std::function<void(UserConfig &)> &change);

/// Takes the place of the user's preset of that name. Throws UserError for a name that is not free.
void savePreset(const std::string &name, const Stage &stage);

} // namespace lowerscope
