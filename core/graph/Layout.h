// Gives a graph its geometry. An engine takes boxes and edges, and gives places.
#pragma once

#include "core/graph/Slice.h"

#include <stop_token>

namespace lowerscope {

class LayoutEngine {
public:
  virtual ~LayoutEngine() = default;

  /// Fills in the geometry of a slice whose nodes have their sizes. Throws UserError if it cannot, and then
  /// leaves the slice as it was.
  virtual void place(GraphSlice &slice, const std::stop_token &stop) const = 0;
};

/// Takes time near linear in the size of the graph. Each frame is laid out by itself and then placed as one
/// box, and the order of the text breaks all ties, so what a pass leaves alone keeps its place. A graph that
/// would be a long ribbon is set in columns, as a newspaper is.
class LayeredEngine : public LayoutEngine {
public:
  void place(GraphSlice &slice, const std::stop_token &stop = {}) const override;
};

} // namespace lowerscope
