#include "core/graph/Routing.h"

#include <cmath>

namespace lowerscope {
namespace {

constexpr double arrowLength = 7;

class Pen {
public:
  explicit Pen(Point start) : points{start} {}

  void curveTo(Point first, Point second, Point end) { points.insert(points.end(), {first, second, end}); }

  /// Leaves and arrives upright.
  void sweepTo(Point end) {
    Point start = points.back();
    double middle = (start.y + end.y) / 2;
    if (start.x != end.x || start.y != end.y)
      curveTo({start.x, middle}, {end.x, middle}, end);
  }

  /// Turns about, through a bend of this depth.
  void turnTo(Point end, double depth) {
    Point start = points.back();
    curveTo({start.x, start.y + depth}, {end.x, end.y + depth}, end);
  }

  std::vector<Point> points;
};

/// Edges that meet one box do so at points of their own, each on the side that it comes from. `way` starts at
/// the box. The frames around the box are passed in the same place.
void leanTowardsTheRest(auto &&way, const Box &box, double most) {
  double was = way.front().x, reach = std::max(0.0, (box.width / 2) - 14), centre = box.x + (box.width / 2);
  auto rest = std::ranges::find_if(way, [&](const Passage &passage) {
    return std::abs(passage.x - was) > 0.01 || passage.top != passage.bottom;
  });
  if (rest == way.end())
    return;
  double pull = std::clamp(rest->x - was, -2 * reach, 2 * reach);
  for (Passage &passage : std::ranges::subrange(way.begin(), rest))
    passage.x = std::clamp(was + std::clamp(pull * (std::abs(pull) < 12 ? 1 : 0.35), -most, most),
                           centre - reach, centre + reach);
}

/// `tops` has each row's distance from the first, and then the whole height.
std::vector<Span> columnsOfHeight(const std::vector<RowExtent> &rows, const std::vector<double> &tops,
                                  double height) {
  constexpr double leeway = 0.25, beyondAnyWires = 1000;
  std::vector<Span> columns;
  for (int begin = 0, count = rows.size(); begin < count; begin = columns.back().end) {
    auto cost = [&](int row) {
      double miss = std::abs(((tops[row] - tops[begin]) / height) - 1);
      return miss + (miss > leeway ? beyondAnyWires : rows[row].wiresAbove);
    };
    int end = tops.back() - tops[begin] > (1 + leeway) * height ? begin + 1 : count;
    for (int row = end + 1; row < count && tops[row - 1] - tops[begin] < (1 + leeway) * height; ++row)
      end = cost(row) < cost(end) ? row : end;
    columns.push_back({begin, end});
  }
  return columns;
}

} // namespace

std::vector<Span> cutIntoColumns(const std::vector<RowExtent> &rows) {
  constexpr double tallestSingle = 4500, screenShape = 1.9;
  std::vector<double> tops{0};
  double area = 0;
  for (const RowExtent &row : rows) {
    tops.push_back(tops.back() + row.gapAbove + row.height);
    area += (row.gapAbove + row.height) * (row.right - row.left + gutterWidth);
  }
  if (tops.back() <= tallestSingle)
    return {{0, int(rows.size())}};
  auto screenHeightFor = [&](const std::vector<Span> &columns) {
    double tallest = 0, width = 0;
    for (Span column : columns) {
      auto within = std::span(rows).subspan(column.begin, column.size());
      tallest = std::max(tallest, tops[column.end] - tops[column.begin]);
      width += std::ranges::max(within, {}, &RowExtent::right).right -
               std::ranges::min(within, {}, &RowExtent::left).left + gutterWidth;
    }
    return std::max(tallest, width / screenShape);
  };
  // Rows may be as tall as a layer of a model, and then a slightly other height divides them far more evenly.
  double ideal = std::max(tallestSingle / 2, std::sqrt(area / screenShape));
  std::vector<Span> best = columnsOfHeight(rows, tops, ideal);
  for (double factor : {0.8, 1.25, 1.6, 2.0})
    if (std::vector<Span> other = columnsOfHeight(rows, tops, factor * ideal);
        screenHeightFor(other) < screenHeightFor(best))
      best = std::move(other);
  return best;
}

void drawWay(GraphEdge &edge, const Box &upper, std::vector<Passage> passages, const Box &lower,
             bool isReversed, bool passesTitle) {
  auto crosses = [&](size_t i) {
    return passages[i].gutter > passages[i - 1].gutter && passages[i - 1].gutter > 0;
  };
  size_t last = passages.size() - 1;
  leanTowardsTheRest(passages, upper, INFINITY);
  leanTowardsTheRest(passages | std::views::reverse, lower, passesTitle ? leanAtTitle : INFINITY);
  passages[0].top = upper.y + upper.height + (isReversed ? arrowLength : 0);
  passages[0].bottom = std::max(passages[0].bottom, passages[0].top);
  passages[last].bottom = lower.y - (isReversed ? 0 : arrowLength);
  passages[last].top = std::min(passages[last].top, passages[last].bottom);

  Pen pen({passages[0].x, passages[0].top});
  for (size_t i = 0; i <= last; ++i) {
    const Passage &next = passages[i];
    if (i > 0 && crosses(i)) {
      // Edges that leave a column at different places keep apart in the gutter.
      double lane = passages[i - 1].gutter +
                    (gutterWidth * (0.3 + (0.4 * std::fmod(std::abs(passages[i - 1].x) / 97, 1))));
      pen.turnTo({lane, pen.points.back().y}, turnRoom * 1.2);
      pen.sweepTo({lane, next.top});
      pen.turnTo({next.x, next.top}, -turnRoom * 1.2);
    }
    pen.sweepTo({next.x, std::max(next.top, pen.points.back().y)});
    pen.sweepTo({next.x, std::max(next.bottom, pen.points.back().y)});
  }
  edge.spline = std::move(pen.points);
  edge.labelCentre = {(passages[last - 1].x + passages[last].x) / 2,
                      (passages[last - 1].bottom + passages[last].top) / 2};
  if (isReversed)
    std::ranges::reverse(edge.spline);
  edge.tip = {edge.spline.back().x, edge.spline.back().y + (isReversed ? -arrowLength : arrowLength)};
  edge.measure();
}

void drawLoop(GraphEdge &edge, const Box &node) {
  double right = node.x + node.width, middle = node.y + (node.height / 2);
  edge.spline = {{right, middle + 9},
                 {right + 22, middle + 16},
                 {right + 24, middle - 12},
                 {right + arrowLength, middle - 9}};
  edge.tip = {right, middle - 8};
  edge.measure();
}

} // namespace lowerscope
