// Measures how well a graph that is laid out reads.
#pragma once

#include "core/graph/Slice.h"

namespace lowerscope {

struct Readability {
  int pictures = 0, edges = 0, crossings = 0, titles = 0, titlesCrossed = 0, titlesCut = 0;
  double edgeLength = 0, filledShares = 0;
  /// Of the pairs of nodes that two pictures share, those that stood side by side, and those that swapped.
  int pairsBeside = 0, pairsSwapped = 0;

  void add(const GraphSlice &slice);
  /// `same` has nodes of the two that show one op.
  void addStep(const GraphSlice &before, const GraphSlice &after,
               const std::vector<std::pair<int, int>> &same);
};

} // namespace lowerscope
