// Takes the folders out of the paths in some text, so that an export does not give them away.
#pragma once

#include <string>
#include <string_view>

namespace lowerscope {

/// Any text, with each absolute path cut to its file's name. The text alone decides, since a trace may come
/// from another machine. URLs stay, and so does a node's name, such as `loc("/encoder/layer.0/Add")`.
std::string withoutPaths(std::string_view text);

} // namespace lowerscope
