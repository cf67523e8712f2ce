// Arranges the boxes of one frame in rows. The order of the text breaks all ties, so a change stays local.
#pragma once

#include "core/graph/Graph.h"

namespace lowerscope {

/// Boxes in rows, so that every wire leads down and passes between the boxes of the rows that it crosses.
class Layers {
public:
  static constexpr int outside = -1;

  struct Item {
    double width = 0, height = 0;
    int order = 0; ///< In the text.
    int row = 0;
    double x = 0;    ///< Of its centre.
    double core = 0; ///< From there to the centre of what it holds, by which it is ordered.
  };

  struct Wire {
    int from = outside,
        to = outside; ///< Items. From outside it enters at the top, and to outside it leaves below.
    double fromOffset = 0, toOffset = 0; ///< From the items' centres.
    double room = 0;                     ///< That its label needs above its end.
    std::vector<int> lanes;              ///< Items that were added for it, one in each row that it crosses.
  };

  std::vector<Item> items;
  std::vector<Wire> wires;
  std::vector<std::vector<int>> rows; ///< From left to right.

  /// Each item's place in an order in which wires lead forward, but for the fewest that close a circle.
  std::vector<int> sequence() const;
  /// Needs all wires to lead forward in that sequence.
  void arrange(const std::vector<int> &places);

  /// Where the wire is at the top and at the bottom.
  double entryOf(const Wire &wire) const;
  double exitOf(const Wire &wire) const;

private:
  struct Pull {
    int item = 0;
    double offset = 0, weight = 1;
    double port = 0; ///< Where the wire meets that item, from its centre.
  };

  void assignRows(const std::vector<int> &places);
  void addLanes();
  void settle(std::vector<int> &row, bool byAbove, bool byBelow, bool reorders);

  bool untangle(std::vector<int> &row);

  int boxes = 0; ///< The items before the lanes.
  std::vector<std::vector<Pull>> above, below;
};

} // namespace lowerscope
