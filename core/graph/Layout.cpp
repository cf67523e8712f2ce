#include "core/graph/Layout.h"

#include "core/support/Error.h"
#include "core/support/Text.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

namespace lowerscope {
namespace {

constexpr double margin = 16;

/// DOT takes sizes in inches. Written by hand, because `to_string` follows the locale.
std::string inches(double points) {
  int thousandths = int(points * 1000 / 72) + 1;
  return concat(thousandths / 1000, '.', concat(1000 + thousandths % 1000).substr(1));
}

/// An empty label that takes the room of `text`.
std::string roomFor(std::string_view text) {
  return concat(R"(<<table border="0" fixedsize="true" height="14" width=")",
                int(displayWidth(text) * metrics::charWidth) + 8, R"("><tr><td></td></tr></table>>)");
}

void writeCluster(std::string &dot, const GraphSlice &slice, int cluster) {
  for (int inner = 0; inner < slice.clusters.size(); ++inner) {
    if (slice.clusters[inner].parent != cluster)
      continue;
    const std::string &label = slice.clusters[inner].label;
    dot += concat("subgraph cluster", inner,
                  " {\nmargin=9; labeljust=l; label=", label.empty() ? "\"\"" : roomFor(label), ";\n");
    writeCluster(dot, slice, inner);
    dot += "}\n";
  }
  for (int id = 0; id < slice.nodes.size(); ++id)
    if (const GraphNode &node = slice.nodes[id]; node.cluster == cluster)
      dot +=
          concat('n', id, " [width=", inches(node.box.width), ", height=", inches(node.box.height), "];\n");
}

/// Every number in text such as `e,27,36.1 27,71.7`.
std::vector<double> numbersIn(const nlohmann::json &value) {
  const auto &text = value.get_ref<const std::string &>();
  std::vector<double> numbers;
  for (const char *at = text.data(), *end = at + text.size(); at < end;) {
    double number = 0;
    auto [next, error] = std::from_chars(at, end, number);
    if (error == std::errc())
      numbers.push_back(number);
    at = error == std::errc() ? next : at + 1;
  }
  return numbers;
}

void readGeometry(GraphSlice &slice, const nlohmann::json &graph) {
  std::vector<double> bounds = numbersIn(graph.at("bb"));
  slice.width = bounds.at(2) + 2 * margin;
  slice.height = bounds.at(3) + 2 * margin;
  auto point = [&](const std::vector<double> &numbers, size_t at) {
    return Point{numbers.at(at) + margin, bounds[3] - numbers.at(at + 1) + margin};
  };
  for (const nlohmann::json &object : graph.at("objects")) {
    std::string_view name = object.at("name").get_ref<const std::string &>();
    if (consume(name, "cluster")) {
      std::vector<double> corners = numbersIn(object.at("bb"));
      Point low = point(corners, 0), high = point(corners, 2);
      slice.clusters.at(parseInteger(name).value_or(none)).box = {low.x, high.y, high.x - low.x,
                                                                  low.y - high.y};
    } else if (consume(name, "n")) {
      Box &box = slice.nodes.at(parseInteger(name).value_or(none)).box;
      Point centre = point(numbersIn(object.at("pos")), 0);
      box.x = centre.x - box.width / 2;
      box.y = centre.y - box.height / 2;
    }
  }
  for (const nlohmann::json &object : graph.value("edges", nlohmann::json::array())) {
    GraphEdge &edge = slice.edges.at(parseInteger(object.at("id").get<std::string>()).value_or(none));
    std::vector<double> numbers = numbersIn(object.at("pos"));
    edge.tip = point(numbers, 0);
    for (size_t at = 2; at + 1 < numbers.size(); at += 2)
      edge.spline.push_back(point(numbers, at));
    if (object.contains("lp"))
      edge.labelCentre = point(numbersIn(object.at("lp")), 0);
  }
}

/// Each node one row below the lowest of its inputs, with curves that avoid nothing.
void layOutInRows(GraphSlice &slice) {
  constexpr double gapX = 24, gapY = 36;
  std::vector<int> row(slice.nodes.size());
  auto isStub = [&](int node) { return slice.nodes[node].kind == NodeKind::Stub; };
  std::ranges::stable_sort(slice.edges, {}, &GraphEdge::to);
  for (const GraphEdge &edge : slice.edges)
    if (edge.from < edge.to || isStub(edge.from))
      row[edge.to] = std::max(row[edge.to], row[edge.from] + 1);
  for (const GraphEdge &edge : slice.edges)
    if (isStub(edge.from))
      row[edge.from] = row[edge.to] - 1;
  slice.width = 0;
  slice.height = margin;
  for (int current = 0, last = *std::ranges::max_element(row); current <= last; ++current) {
    double x = margin, tallest = 0;
    for (int id = 0; id < slice.nodes.size(); ++id) {
      if (row[id] != current)
        continue;
      Box &box = slice.nodes[id].box;
      box.x = x;
      box.y = slice.height;
      x += box.width + gapX;
      tallest = std::max(tallest, box.height);
      slice.nodes[id].cluster = none;
    }
    slice.width = std::max(slice.width, x);
    slice.height += tallest + gapY;
  }
  slice.clusters.clear();
  for (GraphEdge &edge : slice.edges) {
    const Box &from = slice.nodes[edge.from].box, &to = slice.nodes[edge.to].box;
    Point start{from.x + from.width / 2, from.y + from.height};
    edge.tip = {to.x + to.width / 2, to.y};
    edge.spline = {
        start, {start.x, start.y + gapY / 2}, {edge.tip.x, to.y - gapY / 2}, {edge.tip.x, to.y - 7}};
    edge.labelCentre = {(start.x + edge.tip.x) / 2, (start.y + to.y) / 2};
  }
}

} // namespace

std::string toDot(const GraphSlice &slice) {
  bool hasLabels =
      std::ranges::any_of(slice.edges, [](const GraphEdge &edge) { return !edge.fault.empty(); });
  std::string dot =
      concat("digraph {\nnodesep=0.3; ranksep=", hasLabels ? "0.3" : "0.36", "; newrank=true;\n",
             "node [shape=box, fixedsize=true, label=\"\"];\nedge [arrowsize=0.7];\n");
  writeCluster(dot, slice, none);
  for (int id = 0; id < slice.edges.size(); ++id) {
    const GraphEdge &edge = slice.edges[id];
    dot += concat('n', edge.from, " -> n", edge.to, " [id=", id,
                  edge.fault.empty() ? "" : ", label=" + roomFor(edge.fault), "];\n");
  }
  return dot + "}\n";
}

void layOut(GraphSlice &slice, const RunDot &runDot) {
  if (slice.nodes.empty())
    return;
  try {
    return readGeometry(slice, nlohmann::json::parse(runDot(toDot(slice))));
  } catch (const UserError &error) {
    slice.notice = error.what();
  } catch (const nlohmann::json::exception &) {
    slice.notice = "Graphviz could not lay this graph out.";
  } catch (const std::out_of_range &) {
    slice.notice = "Graphviz could not lay this graph out.";
  }
  slice.notice += " The graph is drawn in plain rows.";
  layOutInRows(slice);
}

} // namespace lowerscope
