#pragma once

#include "core/graph/Slice.h"

#include <functional>

namespace lowerscope {

/// Runs Graphviz on DOT text and returns its `json0` output. Throws UserError where it cannot.
using RunDot = std::function<std::string(const std::string &dot)>;

/// The slice as boxes of given sizes. No label is in it, so no name can be misread as DOT.
std::string toDot(const GraphSlice &slice);

/// Fills in the geometry. Where Graphviz fails, the layout is plain rows and `notice` says why.
void layOut(GraphSlice &slice, const RunDot &runDot);

} // namespace lowerscope
