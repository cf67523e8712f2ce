// Tells IR from a log and from a saved trace.
#pragma once

#include "core/trace/Recipe.h"

namespace lowerscope {

enum class SourceKind {
  Input, ///< IR, as text or bytecode.
  Dumps, ///< A log or a dump folder.
  SavedTrace,
};

/// Decided by content, and by the file's ending where that is not enough. Throws UserError.
SourceKind kindOfSource(const Recipe &recipe);

/// Standard input and pipes can be read only once, so their content is kept with the recipe.
void spoolInput(Recipe &recipe);

} // namespace lowerscope
