// Chooses the tool and the pipeline that suit an input, among the tools that are installed.
#pragma once

#include "core/compilers/Presets.h"
#include "core/source/InputFile.h"

namespace lowerscope {

struct ChosenPreset {
  Preset preset;
  std::string missingTool; ///< As in a Recipe.
};

/// Only a user who `asked` for a preset gets a project's, or a tool that no compiler file lists, since those
/// will be started. Throws UserError.
ChosenPreset choosePreset(const Recipe &recipe, const InputFile &file, bool asked = false,
                          bool isTrusted = false);

} // namespace lowerscope
