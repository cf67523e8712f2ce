// Reads and writes NumPy's .npy files.
#pragma once

#include "core/values/Array.h"

namespace lowerscope {

/// The content of a NumPy file, in either order and of either endianness. `name` is for messages.
/// Throws UserError.
Array readNpy(std::string_view content, std::string_view name);
std::string writeNpy(const Array &array);

} // namespace lowerscope
