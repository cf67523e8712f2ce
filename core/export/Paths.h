#pragma once

#include <string>
#include <string_view>

namespace lowerscope {

/// Any text, with each absolute path cut to its file's name. A name such as `/encoder/layer.0` is no path,
/// since no such folder exists.
std::string withoutPaths(std::string_view text);

} // namespace lowerscope
