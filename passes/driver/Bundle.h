#pragma once

#include "core/trace/Presets.h"

#include <filesystem>

/// The files that are installed with the program. Each function throws UserError if they are missing.
namespace lowerscope {

std::filesystem::path bundledFile(std::string_view name);

const std::vector<Preset> &bundledPresets();
const std::vector<Example> &bundledExamples();

/// A bundled one, or the user's own.
Preset presetNamed(std::string_view name);
const Preset &presetFor(const OpCounts &input);
Recipe exampleRecipe(std::string_view name);

} // namespace lowerscope
