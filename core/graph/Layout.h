// Gives a graph its geometry, in time that is near linear in its size.
#pragma once

#include "core/graph/Slice.h"

namespace lowerscope {

/// Fills in the geometry, in time near linear in the size of the graph. Each frame is laid out by itself and
/// then placed as one box, and the order of the text breaks all ties, so what a pass leaves alone keeps its
/// place. A graph that would be a long ribbon is set in columns, as a newspaper is.
void layOut(GraphSlice &slice);

} // namespace lowerscope
