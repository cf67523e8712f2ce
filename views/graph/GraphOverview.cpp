#include "views/graph/GraphOverview.h"

#include <QPainter>

namespace lowerscope {
namespace {

QColor faded(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

void ring(QPainter &painter, const QRectF &box, const QColor &colour, double scale) {
  QPen pen(colour, 2);
  pen.setCosmetic(true);
  painter.setPen(pen);
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(box.adjusted(-3 / scale, -3 / scale, 3 / scale, 3 / scale));
}

} // namespace

void paintOverview(QPainter &painter, const GraphSlice &slice, const QRectF &visible, const Theme &colours,
                   const GraphHighlights &highlights) {
  double scale = painter.transform().m11();
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setPen(QPen(colours.border, 0));
  for (const GraphCluster &cluster : slice.clusters)
    if ((cluster.isSource() || cluster.label.empty()) && visible.intersects(toRect(cluster.box))) {
      painter.setBrush(faded(cluster.dialect.empty() ? colours.muted : colours.dialect(cluster.dialect), 22));
      painter.drawRect(toRect(cluster.box));
    }

  QList<QLineF> lines;
  for (const GraphEdge &edge : slice.edges)
    if (visible.intersects(toRect(edge.bounds)))
      for (size_t i = 0; i + 3 < edge.spline.size(); i += 3)
        lines.emplace_back(edge.spline[i].x, edge.spline[i].y, edge.spline[i + 3].x, edge.spline[i + 3].y);
  painter.setPen(QPen(scale < 0.08 ? colours.border.darker(colours.isDark ? 80 : 110) : colours.faint, 0));
  painter.drawLines(lines);

  // What the pass changed is at full strength, and all else pale.
  bool anyChanged =
      std::ranges::any_of(slice.nodes, [](const GraphNode &node) { return node.mark != NodeMark::Same; });
  std::map<std::string_view, QColor> inks;
  std::vector<int> ringed;
  for (int i = 0; i < slice.nodes.size(); ++i) {
    const GraphNode &node = slice.nodes[i];
    QRectF box = toRect(node.box);
    if (!visible.intersects(box) || node.kind == NodeKind::Stub)
      continue;
    auto [ink, isNew] = inks.try_emplace(node.dialect);
    if (isNew)
      ink->second = node.dialect.empty() ? colours.muted : colours.dialect(node.dialect);
    box.setSize(box.size().expandedTo(QSizeF(1, 1) / scale));
    painter.fillRect(box, faded(node.mark == NodeMark::Removed ? colours.removed.ink : ink->second,
                                !anyChanged                   ? 200
                                : node.mark == NodeMark::Same ? 90
                                                              : 255));
    if (node.isFailing || i == highlights.selectedNode || isFound(node, highlights))
      ringed.push_back(i);
  }
  for (int i : ringed)
    ring(painter, toRect(slice.nodes[i].box),
         slice.nodes[i].isFailing       ? colours.removed.ink
         : i == highlights.selectedNode ? colours.accent.ink
                                        : colours.changed.ink,
         scale);
}

std::vector<PartName> placePartNames(const GraphSlice &slice, const QTransform &toScreen,
                                     const QRectF &screen, QFont font) {
  font.setPixelSize(11);
  std::vector<PartName> names;
  // A frame comes after the one around it, so outer names get their place first.
  for (const GraphCluster &cluster : slice.clusters) {
    QRectF box = toScreen.mapRect(toRect(cluster.box)) & screen;
    if (!cluster.isSource() || box.height() < 9)
      continue;
    bool isOuter = cluster.parent == none;
    font.setBold(isOuter);
    QFontMetricsF measure(font);
    QString name = measure.elidedText(qstr(cluster.name), Qt::ElideRight, std::max(box.width(), 52.0));
    QRectF label(0, 0, measure.horizontalAdvance(name) + 6, 14);
    label.moveCenter(
        {box.center().x(), isOuter ? std::max(box.top() - 3, screen.top() + 7) : box.center().y()});
    if (std::ranges::none_of(names, [&](const PartName &other) { return other.box.intersects(label); }))
      names.push_back(
          {.cluster = int(&cluster - slice.clusters.data()), .box = label, .text = name, .font = font});
  }
  return names;
}

void paintPartNames(QPainter &painter, const GraphSlice &slice, const QRectF &visible, const Theme &colours) {
  QTransform toScreen = painter.transform();
  painter.save();
  painter.resetTransform();
  painter.setPen(colours.text);
  for (const PartName &name : placePartNames(slice, toScreen, toScreen.mapRect(visible), painter.font())) {
    painter.fillRect(name.box, faded(colours.panel, 215));
    painter.setFont(name.font);
    painter.drawText(name.box, Qt::AlignCenter, name.text);
  }
  painter.restore();
}

} // namespace lowerscope
