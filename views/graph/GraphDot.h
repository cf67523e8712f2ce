// Writes a graph as DOT for the user's own tools: with labels, frames as clusters, and the diff's colours.
#pragma once

#include "core/graph/Slice.h"
#include "views/common/Theme.h"

namespace lowerscope {

/// It needs no geometry.
std::string dotOfPicture(const GraphSlice &slice, int step, const Theme &colours);

} // namespace lowerscope
