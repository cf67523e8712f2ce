// Paints a graph that is zoomed out too far for its labels.
#pragma once

#include "views/graph/GraphPainter.h"

namespace lowerscope {

/// Below this zoom labels are noise, and a graph is painted as its overview.
inline constexpr double overviewScale = 0.3;

/// Paints ops as blocks in their dialect's colour, in the frames of the model's parts, with those parts'
/// names at a size that can be read.
void paintOverview(QPainter &painter, const GraphSlice &slice, const QRectF &visible, const Theme &colours,
                   const GraphHighlights &highlights);

/// Where the name of one of the model's parts stands on the screen.
struct PartName {
  int cluster = none;
  QRectF box;
  QString text;
  QFont font;
};

/// Those that have room, and do not cover each other.
std::vector<PartName> placePartNames(const GraphSlice &slice, const QTransform &toScreen,
                                     const QRectF &screen, QFont font);
void paintPartNames(QPainter &painter, const GraphSlice &slice, const QRectF &visible, const Theme &colours);

} // namespace lowerscope
