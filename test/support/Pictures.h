#pragma once

#include "core/graph/Layout.h"
#include "test/support/Support.h"

namespace lowerscope {

/// Pairs of nodes that overlap, and nodes that lie outside the slice.
inline int countOverlaps(const GraphSlice &slice) {
  int count = 0;
  for (size_t i = 0; i < slice.nodes.size(); ++i) {
    const Box &a = slice.nodes[i].box;
    count += a.x < 0 || a.y < 0 || a.x + a.width > slice.width || a.y + a.height > slice.height;
    for (size_t j = 0; j < i; ++j) {
      const Box &b = slice.nodes[j].box;
      count += a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    }
  }
  return count;
}

} // namespace lowerscope
