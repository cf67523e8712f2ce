#include "core/graph/DotLayout.h"

#include "core/graph/Titles.h"
#include "core/support/Error.h"

#include <nlohmann/json.hpp>

#include <charconv>
#include <cmath>

namespace lowerscope {
namespace {

constexpr double pointsPerInch = 72, margin = 10, nodeGap = 14;

/// A label that only takes room.
std::string blank(double width, double height) {
  return concat(R"(<<table border="0" fixedsize="true" width=")", int(std::ceil(width)), R"(" height=")",
                int(height), R"("><tr><td></td></tr></table>>)");
}

/// Whole thousandths, since a decimal point depends on the locale.
std::string inches(double points) {
  return concat('"', std::lround(1000 * points / pointsPerInch), "e-3\"");
}

/// Dot takes no care of titles. An unseen node beside the first that an edge enters makes room for one.
std::string spacerFor(const GraphSlice &slice, int frame) {
  auto isInside = [&](int node) {
    int around = slice.nodes[node].cluster;
    while (around != none && around != frame)
      around = slice.clusters[around].parent;
    return around == frame;
  };
  int first = none;
  for (const GraphEdge &edge : slice.edges)
    if (edge.kind != EdgeKind::Order && isInside(edge.to) && !isInside(edge.from) &&
        (first == none || edge.to < first))
      first = edge.to;
  double width = first == none ? 0 : slice.clusters[frame].labelWidth() - (slice.nodes[first].box.width / 2);
  return width <= 0 ? "" : concat('s', frame, "[width=", inches(width), ",height=0.1];");
}

void addFrame(std::string &out, const GraphSlice &slice, int frame) {
  if (frame != none && !slice.clusters[frame].label.empty())
    out += spacerFor(slice, frame);
  for (size_t id = 0; id < slice.nodes.size(); ++id)
    if (const GraphNode &node = slice.nodes[id]; node.cluster == frame)
      out += concat('n', id, "[width=", inches(node.box.width), ",height=", inches(node.box.height), "];");
  for (int id = 0; id < slice.clusters.size(); ++id)
    if (const GraphCluster &inner = slice.clusters[id]; inner.parent == frame) {
      out += concat("subgraph cluster", id, "{margin=8;label=",
                    inner.label.empty() ? "\"\"" : blank(inner.labelWidth(), metrics::lineHeight - 7), ';');
      addFrame(out, slice, id);
      out += '}';
    }
}

std::vector<double> numbersIn(std::string_view text) {
  std::vector<double> numbers;
  for (std::string_view word : splitAtAny(text, ", ;"))
    if (double number = 0; std::from_chars(word.data(), word.data() + word.size(), number).ec == std::errc())
      numbers.push_back(number);
  return numbers;
}

void takePlaces(const nlohmann::json &graph, GraphSlice &slice) {
  auto numbers = [](const nlohmann::json &object, const char *key) {
    return numbersIn(object.at(key).get<std::string>());
  };
  std::vector<double> whole = numbers(graph, "bb");
  auto pointAt = [&](const std::vector<double> &all, size_t i) {
    return Point{all.at(i) - whole.at(0) + margin, whole.at(3) - all.at(i + 1) + margin};
  };
  slice.width = whole.at(2) - whole.at(0) + (2 * margin);
  slice.height = whole.at(3) - whole.at(1) + (2 * margin);
  for (const nlohmann::json &object : graph.at("objects")) {
    std::string name = object.at("name");
    if (name.starts_with("cluster")) {
      Point low = pointAt(numbers(object, "bb"), 0), high = pointAt(numbers(object, "bb"), 2);
      slice.clusters.at(std::stoi(name.substr(7))).box = {
          .x = low.x, .y = high.y, .width = high.x - low.x, .height = low.y - high.y};
    } else if (name.starts_with('n')) {
      Box &box = slice.nodes.at(std::stoi(name.substr(1))).box;
      Point centre = pointAt(numbers(object, "pos"), 0);
      std::tie(box.x, box.y) = std::pair(centre.x - (box.width / 2), centre.y - (box.height / 2));
    }
  }
  for (const nlohmann::json &object : graph.value("edges", nlohmann::json::array())) {
    GraphEdge &edge = slice.edges.at(std::stoi(object.at("id").get<std::string>()));
    if (edge.kind == EdgeKind::Order)
      continue;
    // The arrow's tip comes first.
    std::vector<double> points = numbers(object, "pos");
    edge.tip = pointAt(points, 0);
    edge.spline = {pointAt(points, 2)};
    for (size_t i = 4; i < points.size(); i += 2)
      edge.spline.push_back(pointAt(points, i));
    if (leadsUpwards(slice, edge))
      std::ranges::reverse(edge.spline);
    if (!edge.fault.empty())
      edge.labelCentre = pointAt(numbers(object, "lp"), 0);
    edge.measure();
  }
}

/// To dot a picture is as good as its mirror image, and a small change can turn one into the other. So the
/// one is taken in which the text runs more from left to right.
void faceLikeTheText(GraphSlice &slice) {
  int balance = 0;
  for (size_t later = 0; later < slice.nodes.size(); ++later)
    for (size_t earlier = 0; earlier < later && slice.nodes[later].kind != NodeKind::Stub; ++earlier)
      if (const Box &a = slice.nodes[earlier].box, &b = slice.nodes[later].box;
          a.y < b.y + b.height && b.y < a.y + a.height)
        balance += a.x < b.x ? 1 : -1;
  if (balance >= 0)
    return;
  auto mirror = [&](double &x, double width = 0) { x = slice.width - x - width; };
  for (GraphNode &node : slice.nodes)
    mirror(node.box.x, node.box.width);
  for (GraphCluster &frame : slice.clusters)
    mirror(frame.box.x, frame.box.width);
  for (GraphEdge &edge : slice.edges) {
    for (Point &point : edge.spline)
      mirror(point.x);
    mirror(edge.tip.x);
    mirror(edge.labelCentre.x);
    mirror(edge.bounds.x, edge.bounds.width);
  }
}

} // namespace

std::string dotOfGeometry(const GraphSlice &slice) {
  std::string out = concat("digraph{nodesep=", inches(nodeGap), ";ranksep=0.3;",
                           R"(node[shape=box,fixedsize=true,label=""];edge[arrowsize=0.7];)");
  addFrame(out, slice, none);
  for (size_t id = 0; id < slice.edges.size(); ++id) {
    const GraphEdge &edge = slice.edges[id];
    bool isUp = leadsUpwards(slice, edge);
    out += concat(
        'n', isUp ? edge.to : edge.from, "->n", isUp ? edge.from : edge.to, "[id=", id,
        isUp ? ",dir=back" : "", edge.kind == EdgeKind::Order ? ",style=invis" : "",
        edge.fault.empty() ? "" : ",label=" + blank((displayWidth(edge.fault) * metrics::charWidth) + 12, 16),
        "];");
  }
  return out + '}';
}

void readDotPlaces(std::string_view json, GraphSlice &slice) {
  GraphSlice placed = slice;
  try {
    takePlaces(nlohmann::json::parse(json), placed);
  } catch (const std::exception &) {
    throw UserError("Graphviz's dot left part of this graph without a place.");
  }
  faceLikeTheText(placed);
  placeTitles(placed, false);
  slice = std::move(placed);
}

} // namespace lowerscope
