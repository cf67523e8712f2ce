#include "test/support/Readability.h"

#include <cmath>

namespace lowerscope {
namespace {

std::vector<Point> flatten(const GraphEdge &edge) {
  constexpr int pieces = 16;
  std::vector<Point> line;
  for (size_t i = 0; i + 3 < edge.spline.size(); i += 3)
    for (int piece = i == 0 ? 0 : 1; piece <= pieces; ++piece) {
      double t = double(piece) / pieces, s = 1 - t;
      auto along = [&](double Point::*axis) {
        const Point *p = &edge.spline[i];
        return (s * s * s * p[0].*axis) + (3 * s * t * ((s * p[1].*axis) + (t * p[2].*axis))) +
               (t * t * t * p[3].*axis);
      };
      line.push_back({along(&Point::x), along(&Point::y)});
    }
  return line;
}

bool cross(Point a, Point b, Point c, Point d) {
  auto isLeft = [](Point from, Point to, Point point) {
    return (to.x - from.x) * (point.y - from.y) > (to.y - from.y) * (point.x - from.x);
  };
  return std::max(a.y, b.y) >= std::min(c.y, d.y) && std::max(c.y, d.y) >= std::min(a.y, b.y) &&
         isLeft(a, b, c) != isLeft(a, b, d) && isLeft(c, d, a) != isLeft(c, d, b);
}

bool cross(const std::vector<Point> &one, const std::vector<Point> &other) {
  for (size_t i = 1; i < one.size(); ++i)
    for (size_t j = 1; j < other.size(); ++j)
      if (cross(one[i - 1], one[i], other[j - 1], other[j]))
        return true;
  return false;
}

bool overlap(const Box &a, const Box &b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

} // namespace

void Readability::add(const GraphSlice &slice) {
  ++pictures;
  for (const GraphNode &node : slice.nodes)
    filledShares += node.box.width * node.box.height / slice.width / slice.height;
  std::vector<std::vector<Point>> lines;
  for (const GraphEdge &edge : slice.edges) {
    const std::vector<Point> &line = lines.emplace_back(flatten(edge));
    edges += !line.empty();
    for (size_t i = 1; i < line.size(); ++i)
      edgeLength += std::hypot(line[i].x - line[i - 1].x, line[i].y - line[i - 1].y);
    // Edges from one node may run together, which is no crossing.
    for (size_t i = 0; i + 1 < lines.size(); ++i)
      crossings += slice.edges[i].from != edge.from && overlap(slice.edges[i].bounds, edge.bounds) &&
                   cross(lines[i], line);
  }
  for (const GraphCluster &frame : slice.clusters) {
    if (frame.label.empty())
      continue;
    const Box &title = frame.title;
    auto [x, y, width, height] = title;
    std::vector<Point> outline{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}, {x, y}};
    bool isCrossed = false;
    for (size_t i = 0; i < lines.size(); ++i)
      isCrossed |= overlap(slice.edges[i].bounds, title) && cross(lines[i], outline);
    ++titles;
    titlesCrossed += isCrossed;
    titlesCut += width < frame.labelWidth() - 1;
  }
}

void Readability::addStep(const GraphSlice &before, const GraphSlice &after,
                          const std::vector<std::pair<int, int>> &same) {
  for (auto [oneBefore, oneAfter] : same)
    for (auto [otherBefore, otherAfter] : same) {
      auto isLeftOf = [](const GraphSlice &slice, int left, int right) {
        const Box &one = slice.nodes[left].box, &other = slice.nodes[right].box;
        return one.x < other.x && one.y < other.y + other.height && other.y < one.y + one.height;
      };
      pairsBeside += isLeftOf(before, oneBefore, otherBefore);
      pairsSwapped += isLeftOf(before, oneBefore, otherBefore) && isLeftOf(after, otherAfter, oneAfter);
    }
}

} // namespace lowerscope
