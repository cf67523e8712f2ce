#include "core/graph/Layout.h"

#include "core/graph/Layers.h"
#include "core/graph/Routing.h"
#include "core/graph/Titles.h"
#include "core/support/Text.h"

#include <cmath>

namespace lowerscope {
namespace {

constexpr double margin = 16, rowGap = 28, framePad = 9, sourcePad = 14, labelRoom = 22;

/// The content of one frame, or of the whole picture.
struct Level {
  Layers layers;
  std::vector<int> nodes, clusters; ///< Its items: first these, then those.
  std::vector<int> edgeOfWire;
  std::vector<Point> rowOrigins; ///< Where an x of 0 is at each row's top, from the frame's corner.
  std::vector<double> rowHeights;
  std::vector<int> columnOfRow;
  std::vector<double> gutters; ///< By column: where the room to its right starts.
  double width = 0, height = 0, titleRoom = 0;
  int item = none, depth = 0; ///< In the level around it.
};

/// An edge's way from frame to frame, downwards.
struct Way {
  std::vector<std::pair<int, int>> wires; ///< Each a level and a wire of that.
  bool isReversed = false;
};

class Layout {
public:
  explicit Layout(GraphSlice &slice)
      : slice(slice), levels(slice.clusters.size() + 1), itemOfNode(slice.nodes.size()),
        ways(slice.edges.size()) {}

  void run() {
    gather();
    orient();
    arrange(none);
    place(none, {0, 0});
    slice.width = level(none).width;
    slice.height = level(none).height;
    for (int edge = 0; edge < slice.edges.size(); ++edge)
      draw(edge);
  }

private:
  Level &level(int cluster) { return levels[cluster + 1]; }
  int parentOf(int cluster) const { return slice.clusters[cluster].parent; }

  void gather() {
    // A stub stands next to the node that it belongs to.
    std::vector<int> orders(slice.nodes.size());
    for (int node = 0; node < slice.nodes.size(); ++node)
      orders[node] = 4 * node;
    for (const GraphEdge &edge : slice.edges)
      if (slice.nodes[edge.from].kind == NodeKind::Stub)
        orders[edge.from] = (4 * edge.to) - 1;
      else if (slice.nodes[edge.to].kind == NodeKind::Stub)
        orders[edge.to] = (4 * edge.from) + 1;
    std::vector<int> latest(slice.clusters.size());
    for (int node = 0; node < slice.nodes.size(); ++node) {
      Level &parentOp = level(slice.nodes[node].cluster);
      itemOfNode[node] = parentOp.nodes.size();
      parentOp.nodes.push_back(node);
      parentOp.layers.items.push_back({.width = slice.nodes[node].box.width,
                                       .height = slice.nodes[node].box.height,
                                       .order = orders[node]});
      for (int cluster = slice.nodes[node].cluster; cluster != none; cluster = parentOf(cluster))
        latest[cluster] = std::max(latest[cluster], orders[node]);
    }
    // A slice lists a frame after the one around it.
    for (int cluster = 0; cluster < slice.clusters.size(); ++cluster) {
      Level &parentOp = level(parentOf(cluster));
      level(cluster).item = parentOp.layers.items.size();
      level(cluster).depth = parentOp.depth + 1;
      parentOp.clusters.push_back(cluster);
      parentOp.layers.items.push_back({.order = latest[cluster]});
    }
  }

  /// A node, or a frame around it, as an item of some level.
  struct Place {
    int cluster, item;
  };

  /// The places of both ends, from the nodes out to the level that holds both.
  std::pair<std::vector<Place>, std::vector<Place>> placesOf(int from, int to) {
    std::vector<Place> one{{slice.nodes[from].cluster, itemOfNode[from]}},
        other{{slice.nodes[to].cluster, itemOfNode[to]}};
    while (one.back().cluster != other.back().cluster) {
      std::vector<Place> &deeper =
          level(one.back().cluster).depth >= level(other.back().cluster).depth ? one : other;
      deeper.push_back({parentOf(deeper.back().cluster), level(deeper.back().cluster).item});
    }
    return {std::move(one), std::move(other)};
  }

  /// Decides which edges are drawn upwards, and cuts each into a wire for every level that it passes through.
  void orient() {

    for (const GraphEdge &edge : slice.edges)
      if (auto [from, to] = placesOf(edge.from, edge.to); edge.from != edge.to && !leadsUpwards(slice, edge))
        level(from.back().cluster).layers.wires.push_back({.from = from.back().item, .to = to.back().item});
    sequences.reserve(levels.size());
    for (Level &each : levels) {
      sequences.push_back(each.layers.sequence());
      each.layers.wires.clear();
    }
    for (int id = 0; id < slice.edges.size(); ++id) {
      const GraphEdge &edge = slice.edges[id];
      if (edge.from == edge.to)
        continue;
      auto [from, to] = placesOf(edge.from, edge.to);
      const std::vector<int> &sequence = sequences[from.back().cluster + 1];
      ways[id].isReversed = sequence[from.back().item] > sequence[to.back().item];
      if (ways[id].isReversed)
        std::swap(from, to);
      auto add = [&](int cluster, Layers::Wire wire) {
        ways[id].wires.emplace_back(cluster, level(cluster).layers.wires.size());
        level(cluster).layers.wires.push_back(std::move(wire));
        level(cluster).edgeOfWire.push_back(id);
      };
      // An edge that only keeps an order is not drawn, so it needs no room inside other frames.
      size_t inner = edge.kind == EdgeKind::Order ? 0 : from.size() - 1;
      for (size_t i = 0; i < inner; ++i)
        add(from[i].cluster, {.from = from[i].item, .to = Layers::outside});
      add(from.back().cluster, {.from = from.back().item, .to = to.back().item});
      for (size_t i = edge.kind == EdgeKind::Order ? 0 : to.size() - 1; i-- > 0;)
        add(to[i].cluster, {.from = Layers::outside, .to = to[i].item});
    }
  }

  /// From the inside out, since a frame's size and the places where wires pass it depend on what it holds.
  void arrange(int cluster) {
    Level &here = level(cluster);
    for (int inner : here.clusters) {
      arrange(inner);
      Layers::Item &item = here.layers.items[level(inner).item];
      std::tie(item.width, item.height) = std::pair(level(inner).width, level(inner).height);
      item.core = level(inner).titleRoom / 2;
    }
    for (int index = 0; index < here.layers.wires.size(); ++index) {
      int edge = here.edgeOfWire[index];
      const auto &wires = ways[edge].wires;
      auto self = std::ranges::find(wires, std::pair(cluster, index));
      Layers::Wire &wire = here.layers.wires[index];
      auto offsetIn = [&](std::pair<int, int> other, auto end) {
        Level &inner = level(other.first);
        return (inner.layers.*end)(inner.layers.wires[other.second]) + inner.rowOrigins[0].x -
               (inner.width / 2);
      };
      // The two edges of a loop would lie on each other.
      double aside = ways[edge].isReversed ? 24 : 0;
      wire.fromOffset = wire.from == Layers::outside ? 0
                        : self == wires.begin()      ? aside
                                                     : offsetIn(self[-1], &Layers::exitOf);
      wire.toOffset = wire.to == Layers::outside ? 0
                      : self + 1 == wires.end()  ? aside
                                                 : offsetIn(self[1], &Layers::entryOf);
      wire.room = self + 1 == wires.end() && !slice.edges[edge].fault.empty() ? labelRoom : 0;
    }
    here.layers.arrange(sequences[cluster + 1]);
    measure(cluster);
  }

  /// What a frame needs on its left, so that its title fits between the wires that enter it.
  static double roomForTitle(const Layers &layers, const GraphCluster &frame, double left, double right) {
    std::vector<double> entries;
    for (const Layers::Wire &wire : layers.wires)
      if (wire.from == Layers::outside)
        entries.push_back(layers.entryOf(wire));
    if (entries.empty())
      return std::max(0.0, frame.labelWidth() - (right - left));
    std::ranges::sort(entries);
    double margin = leanAtTitle + titleClearance, widest = right - entries.back() - margin;
    for (size_t i = 1; i < entries.size(); ++i)
      widest = std::max(widest, entries[i] - entries[i - 1] - (2 * margin));
    return widest >= frame.labelWidth() ? 0
                                        : std::max(0.0, frame.labelWidth() + margin - (entries[0] - left));
  }

  void measure(int cluster) {
    Level &here = level(cluster);
    const Layers &layers = here.layers;
    const GraphCluster *frame = cluster == none ? nullptr : &slice.clusters[cluster];
    double pad = !frame ? margin : frame->isSource() ? sourcePad : framePad;
    std::vector<RowExtent> rows(layers.rows.size());
    for (int row = 0; row < rows.size(); ++row)
      for (int id : layers.rows[row]) {
        const Layers::Item &item = layers.items[id];
        rows[row].left = std::min(rows[row].left, item.x - (item.width / 2));
        rows[row].right = std::max(rows[row].right, item.x + (item.width / 2));
        rows[row].height = std::max(rows[row].height, item.height);
      }
    for (RowExtent &row : rows | std::views::drop(1))
      row.gapAbove = rowGap;
    for (const Layers::Wire &wire : layers.wires)
      if (wire.from != Layers::outside && wire.to != Layers::outside) {
        const Layers::Item &to = layers.items[wire.to];
        // A wire that goes far sideways needs height, or it would look like a line under the boxes.
        double sideways = std::abs(layers.exitOf(wire) - to.x - wire.toOffset);
        rows[to.row].gapAbove =
            std::max({rows[to.row].gapAbove, std::min(2 * rowGap, sideways / 7), rowGap + wire.room});
        for (int row = layers.items[wire.from].row + 1; row <= to.row; ++row)
          ++rows[row].wiresAbove;
      }

    std::vector<Span> columns = frame ? std::vector{Span{0, int(rows.size())}} : cutIntoColumns(rows);
    double top = pad + (frame && !frame->label.empty() ? metrics::lineHeight : 0) +
                 (columns.size() > 1 ? turnRoom : 0);

    here.width = pad;
    for (Span column : columns) {
      double left = INFINITY, right = -INFINITY, y = top;
      for (int row : column.ids())
        std::tie(left, right) = std::pair(std::min(left, rows[row].left), std::max(right, rows[row].right));
      double spare = here.titleRoom =
          frame && !frame->label.empty() ? roomForTitle(layers, *frame, left, right) : 0;
      for (int row : column.ids()) {
        y += row == column.begin ? 0 : rows[row].gapAbove;
        here.rowOrigins.push_back({here.width + spare - left, y});
        here.rowHeights.push_back(rows[row].height);
        here.columnOfRow.push_back(here.gutters.size());
        y += rows[row].height;
      }
      here.gutters.push_back(here.width += right - left + spare);
      here.width += column.end < rows.size() ? gutterWidth : pad;
      here.height = std::max(here.height, y + pad + (columns.size() > 1 ? turnRoom : 0));
    }
  }

  Point cornerOf(int cluster) const {
    return cluster == none ? Point() : Point{slice.clusters[cluster].box.x, slice.clusters[cluster].box.y};
  }

  void place(int cluster, Point corner) {
    Level &here = level(cluster);
    for (int id = 0; id < here.nodes.size() + here.clusters.size(); ++id) {
      const Layers::Item &item = here.layers.items[id];
      Point origin = here.rowOrigins[item.row];
      Box box{.x = corner.x + origin.x + item.x - (item.width / 2),
              .y = corner.y + origin.y + ((here.rowHeights[item.row] - item.height) / 2),
              .width = item.width,
              .height = item.height};
      if (id < here.nodes.size()) {
        slice.nodes[here.nodes[id]].box = box;
      } else {
        slice.clusters[here.clusters[id - here.nodes.size()]].box = box;
        place(here.clusters[id - here.nodes.size()], {box.x, box.y});
      }
    }
  }

  void draw(int id) {
    GraphEdge &edge = slice.edges[id];
    if (edge.kind == EdgeKind::Order)
      return;
    if (edge.from == edge.to)
      return drawLoop(edge, slice.nodes[edge.from].box);
    std::vector<Passage> passages;
    bool passesTitle = false;
    for (auto [cluster, index] : ways[id].wires) {
      Level &here = level(cluster);
      const Layers::Wire &wire = here.layers.wires[index];
      Point corner = cornerOf(cluster);
      passesTitle |= wire.from == Layers::outside && !slice.clusters[cluster].label.empty();
      auto pass = [&](int item, double offset, bool fromTop, bool toBottom) {
        int row = here.layers.items[item].row, column = here.columnOfRow[row];
        double top = corner.y + here.rowOrigins[row].y, bottom = top + here.rowHeights[row];
        double x = corner.x + here.rowOrigins[row].x + here.layers.items[item].x + offset;
        passages.push_back({.x = x, .top = fromTop ? top : bottom, .bottom = toBottom ? bottom : top});
        if (cluster == none)
          passages.back().gutter = here.gutters[column];
      };
      if (wire.from != Layers::outside)
        pass(wire.from, wire.fromOffset, false, true);
      for (int lane : wire.lanes)
        pass(lane, 0, true, true);
      if (wire.to != Layers::outside)
        pass(wire.to, wire.toOffset, true, false);
    }
    bool up = ways[id].isReversed;
    drawWay(edge, slice.nodes[up ? edge.to : edge.from].box, std::move(passages),
            slice.nodes[up ? edge.from : edge.to].box, up, passesTitle);
  }

  GraphSlice &slice;
  std::vector<Level> levels;
  std::vector<std::vector<int>> sequences;
  std::vector<int> itemOfNode;
  std::vector<Way> ways;
};

} // namespace

void LayeredEngine::place(GraphSlice &slice, const std::stop_token &) const {
  if (!slice.nodes.empty())
    Layout(slice).run();
  placeTitles(slice, true);
}

} // namespace lowerscope
