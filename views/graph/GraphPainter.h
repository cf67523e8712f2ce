// Paints a graph for the window and for exports. It draws only what is in sight.
#pragma once

#include "core/graph/Slice.h"
#include "views/common/Theme.h"

#include <QPainter>
#include <map>

namespace lowerscope {

inline QRectF toRect(const Box &box) {
  return {box.x, box.y, box.width, box.height};
}

struct GraphHighlights {
  int selectedNode = none; ///< In the slice.
  int selectedCluster = none;
  QString search;
  std::map<int, QPointF> formerPlaces; ///< By node: where it was in the step before, from where it is now.
  double glide = 0;                    ///< How much of the way from there is left.
};

bool isFound(const GraphNode &node, const GraphHighlights &highlights);

/// The fill and outline of a node, by what happened to it.
Theme::Tone toneOf(const GraphNode &node, const Theme &colours);
/// So that colour is never the only signal.
QString signOf(const GraphNode &node);
bool isDashed(const GraphNode &node);

/// Paints the part of a slice within `visible`, in the slice's coordinates. The window and the
/// exported pictures share it.
void paintSlice(QPainter &painter, const GraphSlice &slice, const QRectF &visible, const Theme &colours,
                const GraphHighlights &highlights = {});

/// Paints a line in the code font from its left end, with a frame around each changed piece.
void paintLabelLine(QPainter &painter, QPointF topLeft, const LabelLine &line, const Theme &colours);

} // namespace lowerscope
