// Copies an input so that each op has a location of its own. A model's locations are shared by hundreds of
// ops, and a parser gives an op that has none its line and column.
#pragma once

#include <filesystem>

namespace lowerscope {

/// Every op stays on its line and column, so the user's file still gives its call stack. Throws UserError.
void copyWithOwnLocations(const std::filesystem::path &from, const std::filesystem::path &to);

} // namespace lowerscope
