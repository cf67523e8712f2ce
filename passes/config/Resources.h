// Finds presets and examples by name. Each function throws UserError for a name that there is not, or where
// the installed files are missing.
#pragma once

#include "core/compilers/Presets.h"
#include "core/source/InputFile.h"
#include "core/support/BundledFile.h"

#include <filesystem>

/// The files that are installed with the program. Each function throws UserError if they are missing.
namespace lowerscope {

const std::vector<Example> &bundledExamples();

/// Those of the compiler files, highest level first. A project's are left out where they name a path, a
/// plugin or a program, unless it `isTrusted`, and never take the name of another.
std::vector<Preset> compilerPresets(bool isTrusted = false);
/// One of those, or one that the user saved.
Preset presetNamed(std::string_view name, bool isTrusted = false);

/// The opt tool for a stage's dialects: its own, or that of its compiler where it runs no single pass.
std::string optToolOf(const Stage &stage);

/// What runs the pipeline in a crash reproducer. A whole compiler's cannot be asked for by its text, so that
/// compiler is run again, for the same kind of target. `suited` is the preset for the file's dialects.
Stage stageOfReproducer(const Stage &embedded, const Stage &suited);

Recipe exampleRecipe(std::string_view name);

} // namespace lowerscope
