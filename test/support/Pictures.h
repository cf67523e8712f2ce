#pragma once

#include "test/support/Support.h"
#include "views/graph/GraphPainter.h"

namespace lowerscope {

/// Pairs of nodes that overlap, and nodes that lie outside the slice.
inline int countOverlaps(const GraphSlice &slice) {
  int count = 0;
  for (size_t i = 0; i < slice.nodes.size(); ++i) {
    count += !QRectF(0, 0, slice.width, slice.height).contains(toRect(slice.nodes[i].box));
    for (size_t j = 0; j < i; ++j)
      count += toRect(slice.nodes[i].box).intersects(toRect(slice.nodes[j].box));
  }
  return count;
}

} // namespace lowerscope
