#include "views/graph/GraphDot.h"

#include "views/graph/GraphPainter.h"

namespace lowerscope {
namespace {

/// Graphviz reads escapes and entities in a label.
std::string escaped(std::string_view text) {
  return qstr(text)
      .replace('\\', "\\\\")
      .replace('"', "\\\"")
      .replace('&', "&amp;")
      .replace('\n', "\\l")
      .toStdString();
}

std::string quoted(const QColor &colour) {
  return concat('"', colour.name().toStdString(), '"');
}

class DotWriter {
public:
  DotWriter(const GraphSlice &slice, const Theme &colours)
      : slice(slice), colours(colours), nodesIn(slice.clusters.size() + 1),
        framesIn(slice.clusters.size() + 1) {
    for (int id = 0; id < slice.nodes.size(); ++id)
      nodesIn[slice.nodes[id].cluster + 1].push_back(id);
    for (int id = 0; id < slice.clusters.size(); ++id)
      framesIn[slice.clusters[id].parent + 1].push_back(id);
  }

  std::string run(int step) {
    std::string font = concat("fontname=monospace, fontsize=10, fontcolor=", quoted(colours.text));
    out = concat("digraph \"step ", step, "\" {\n  graph [", font,
                 ", labeljust=l, newrank=true, bgcolor=", quoted(colours.panel), "];\n  node [", font,
                 ", shape=box];\n  edge [", font, ", arrowsize=0.7];\n");
    addFrame(none, "  ");
    for (const GraphEdge &edge : slice.edges)
      addEdge(edge);
    return out + "}\n";
  }

private:
  void addFrame(int frame, const std::string &indent) {
    for (int id : nodesIn[frame + 1]) {
      const GraphNode &node = slice.nodes[id];
      Theme::Tone tone = toneOf(node, colours);
      std::string sign = signOf(node).toStdString();
      out += concat(indent, 'n', id, " [label=\"", sign, sign.empty() ? "" : " ", escaped(node.text()),
                    "\", color=", quoted(tone.ink), ", fillcolor=", quoted(tone.fill),
                    ", style=\"rounded,filled", isDashed(node) ? ",dashed" : "", "\"];\n");
    }
    for (int id : framesIn[frame + 1]) {
      const GraphCluster &inner = slice.clusters[id];
      bool isRewrite = !inner.isSource() && !inner.label.empty();
      out += concat(indent, "subgraph cluster", id, " {\n", indent, "  graph [label=\"", escaped(inner.label),
                    "\", color=", quoted(isRewrite ? colours.rewrite : colours.faint), ", style=\"rounded",
                    isRewrite ? ",dashed" : "", "\"];\n");
      addFrame(id, indent + "  ");
      out += indent + "}\n";
    }
  }

  void addEdge(const GraphEdge &edge) {
    bool isRed = !edge.fault.empty() || edge.kind == EdgeKind::Former;
    out += concat("  n", edge.from, " -> n", edge.to,
                  " [color=", quoted(isRed ? colours.removed.ink : colours.faint),
                  edge.kind == EdgeKind::Order    ? ", style=invis"
                  : edge.kind == EdgeKind::Former ? ", style=dotted"
                  : edge.kind == EdgeKind::Buffer ? ", style=dashed"
                                                  : "",
                  !edge.fault.empty() || edge.kind == EdgeKind::Control ? ", penwidth=2" : "",
                  leadsUpwards(slice, edge) ? ", constraint=false" : "",
                  edge.fault.empty() ? "" : concat(", label=\"", escaped(edge.fault), '"'), "];\n");
  }

  const GraphSlice &slice;
  const Theme &colours;
  std::vector<std::vector<int>> nodesIn, framesIn; ///< By frame, from the whole picture on.
  std::string out;
};

} // namespace

std::string dotOfPicture(const GraphSlice &slice, int step, const Theme &colours) {
  return DotWriter(slice, colours).run(step);
}

} // namespace lowerscope
