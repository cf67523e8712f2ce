// Opens a place in the user's own editor, without a shell.
#pragma once

#include "core/ir/Location.h"

namespace lowerscope {

/// Starts the user's editor and leaves it running. In `command`, `{file}` and `{line}` are filled in
/// within their words; without `{file}`, the file is added at the end. Throws UserError.
void startEditor(std::string_view command, const SourcePoint &place);

} // namespace lowerscope
