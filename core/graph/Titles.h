// Puts each frame's title where no edge runs through it.
#pragma once

#include "core/graph/Slice.h"

namespace lowerscope {

/// Between a title and an edge.
inline constexpr double titleClearance = 3;

/// For a slice with all its other geometry. If the engine `tookCare`, each title has room, and only an edge
/// that ends in a frame enters it. Otherwise a frame grows into free space for its title, in quadratic time.
void placeTitles(GraphSlice &slice, bool tookCare);

} // namespace lowerscope
