// Puts a slice to Graphviz as bare boxes and edges, and reads the places back. No text of the IR goes there.
#pragma once

#include "core/graph/Slice.h"

namespace lowerscope {

std::string dotOfGeometry(const GraphSlice &slice);

/// From what `dot -Tjson0` makes of that. Throws UserError, and then leaves the slice as it was.
void readDotPlaces(std::string_view json, GraphSlice &slice);

} // namespace lowerscope
