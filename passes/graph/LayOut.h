// Chooses the engine that lays a graph out, and runs Graphviz.
#pragma once

#include "core/graph/Layout.h"

#include <array>

namespace lowerscope {

enum class LayoutChoice { Auto, Dot, Layered };
inline constexpr std::array<std::string_view, 3> layoutNames{"auto", "dot", "layered"};
/// `Auto` for any other name.
LayoutChoice layoutNamed(std::string_view name);

/// Dot does about this many at once.
inline constexpr size_t mostNodesForDot = 150;

/// Where dot is wanted and is missing, slow or fails, the layered engine takes over, and the result says why.
/// Otherwise it is empty.
std::string layOut(GraphSlice &slice, LayoutChoice choice, const std::stop_token &stop);

} // namespace lowerscope
