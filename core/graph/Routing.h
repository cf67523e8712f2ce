// Breaks a tall picture into columns, and turns each edge into a spline that passes no box.
#pragma once

#include "core/graph/Graph.h"

#include <limits>

namespace lowerscope {

/// Between two columns, and above and below them, edges need room to turn.
inline constexpr double gutterWidth = 110, turnRoom = 50;

/// How far an edge that enters a frame with a title may stray from its place.
inline constexpr double leanAtTitle = 12;

struct RowExtent {
  double left = std::numeric_limits<double>::infinity(), right = -std::numeric_limits<double>::infinity();
  double height = 0, gapAbove = 0;
  int wiresAbove = 0;
};

/// Ranges of rows that give the whole about the shape of a screen, cut where few wires cross.
std::vector<Span> cutIntoColumns(const std::vector<RowExtent> &rows);

/// Where an edge goes straight down, beside the boxes of one row.
struct Passage {
  double x = 0, top = 0, bottom = 0;
  double gutter = 0; ///< Where its column ends, or 0 within a frame.
};

/// Sets the edge's curve, from the upper box through the passages to the lower one; or the other way round.
void drawWay(GraphEdge &edge, const Box &upper, std::vector<Passage> passages, const Box &lower,
             bool isReversed, bool passesTitle);
void drawLoop(GraphEdge &edge, const Box &node);

} // namespace lowerscope
