#include "core/graph/Titles.h"

#include <algorithm>
#include <cmath>

namespace lowerscope {

using Stretch = std::pair<double, double>;

/// Adds where the edge is, from left to right, while it is as high as the strip.
static void addStretches(const GraphEdge &edge, const Box &strip, std::vector<Stretch> &taken) {
  constexpr int pieces = 24;
  auto reaches = [&](double top, double bottom) {
    return bottom >= strip.y && top <= strip.y + strip.height;
  };
  for (size_t i = 0; i + 3 < edge.spline.size(); i += 3) {
    const Point *p = &edge.spline[i];
    if (auto [top, bottom] = std::minmax({p[0].y, p[1].y, p[2].y, p[3].y}); !reaches(top, bottom))
      continue;
    Point last = p[0];
    for (int piece = 1; piece <= pieces; ++piece) {
      double t = double(piece) / pieces, s = 1 - t;
      auto along = [&](double Point::*axis) {
        return (s * s * s * p[0].*axis) + (3 * s * t * ((s * p[1].*axis) + (t * p[2].*axis))) +
               (t * t * t * p[3].*axis);
      };
      Point next{along(&Point::x), along(&Point::y)};
      if (reaches(std::min(last.y, next.y), std::max(last.y, next.y)))
        taken.emplace_back(std::min(last.x, next.x) - titleClearance,
                           std::max(last.x, next.x) + titleClearance);
      last = next;
    }
  }
}

/// How far the frame could reach to either side.
static Stretch roomAround(const GraphSlice &slice, const GraphCluster &frame) {
  constexpr double gap = 6;
  const Box &own = frame.box;
  Box around = frame.parent == none ? Box{.width = INFINITY} : slice.clusters[frame.parent].box;
  Stretch room{std::min(own.x, around.x + gap), std::max(own.x + own.width, around.x + around.width - gap)};
  auto avoid = [&](const Box &other) {
    if (other.y >= own.y + own.height || own.y >= other.y + other.height)
      return;
    if (other.x + other.width <= own.x)
      room.first = std::max(room.first, std::min(own.x, other.x + other.width + gap));
    else if (other.x >= own.x + own.width)
      room.second = std::min(room.second, std::max(own.x + own.width, other.x - gap));
  };
  for (const GraphNode &node : slice.nodes)
    avoid(node.box);
  for (const GraphCluster &other : slice.clusters)
    avoid(other.box);
  return room;
}

void placeTitles(GraphSlice &slice, bool tookCare) {
  constexpr double inset = 6;
  std::vector<std::vector<const GraphEdge *>> near(slice.clusters.size());
  for (const GraphEdge &edge : slice.edges)
    if (!tookCare)
      for (std::vector<const GraphEdge *> &edges : near)
        edges.push_back(&edge);
    else
      for (int end : {edge.from, edge.to})
        for (int frame = slice.nodes[end].cluster; frame != none; frame = slice.clusters[frame].parent)
          near[frame].push_back(&edge);

  for (size_t i = 0; i < slice.clusters.size(); ++i) {
    GraphCluster &frame = slice.clusters[i];
    if (frame.label.empty())
      continue;
    Box &box = frame.box, &title = frame.title;
    title = {.x = box.x + inset, .y = box.y + 3, .width = 0, .height = metrics::lineHeight - 1};
    auto [start, end] = tookCare ? Stretch(box.x, box.x + box.width) : roomAround(slice, frame);
    start += inset;
    end -= inset;
    std::vector<Stretch> taken{{end, end}};
    for (const GraphEdge *edge : near[i])
      addStretches(*edge, title, taken);
    std::ranges::sort(taken);
    // The most of the label, and then the least growth.
    auto worth = [&](double x, double width) {
      return std::pair(width, -std::max({0.0, box.x + inset - x, x + width + inset - box.x - box.width}));
    };
    for (auto [left, right] : taken) {
      double stop = std::min(left, end), width = std::min(stop - start, frame.labelWidth());
      if (double x = std::max(start, std::min(box.x + inset, stop - width));
          worth(x, width) > worth(title.x, title.width))
        std::tie(title.x, title.width) = std::pair(x, width);
      start = std::max(start, right);
    }
    double rightSide = std::max(box.x + box.width, title.x + title.width + inset);
    box.x = std::min(box.x, title.x - inset);
    box.width = rightSide - box.x;
    slice.width = std::max(slice.width, rightSide + inset);
  }
}

} // namespace lowerscope
