#include "views/graph/GraphPainter.h"

#include "core/support/Text.h"
#include "views/graph/GraphOverview.h"

#include <QPainterPath>

namespace lowerscope {
namespace {

constexpr double baseline = 12.6;

void paintCluster(QPainter &painter, const GraphCluster &cluster, bool selected, const Theme &colours) {
  QRectF box = toRect(cluster.box);
  if (cluster.isSource()) {
    painter.setPen(QPen(colours.border.darker(colours.isDark ? 80 : 112), 1.6));
    painter.setBrush(Qt::NoBrush);
  } else if (cluster.label.empty()) {
    QColor wash = colours.muted;
    wash.setAlpha(14);
    painter.setPen(QPen(colours.border, 1.2));
    painter.setBrush(wash);
  } else {
    painter.setPen(selected ? QPen(colours.accent.ink, 2.2, Qt::DashLine)
                            : QPen(colours.rewrite, 1, Qt::DashLine));
    painter.setBrush(Qt::NoBrush);
  }
  painter.drawRoundedRect(box, 8, 8);
  if (cluster.label.empty())
    return;
  painter.setFont(graphFont());
  painter.setPen(cluster.copies > 1 || selected ? colours.accent.ink
                 : cluster.isSource()           ? colours.text
                                                : colours.rewrite);
  int columns = int((cluster.title.width - 3) / metrics::charWidth);
  std::string_view title = cluster.label;
  // An op's name says more without its dialect than with a part of it.
  if (!cluster.isSource() && displayWidth(title) > columns)
    title.remove_prefix(title.find('.') + 1);
  QString label = qstr(title);
  painter.drawText(QPointF(cluster.title.x + 2, cluster.title.y + baseline - 1),
                   displayWidth(title) <= columns ? label
                   : cluster.isSource()           ? label.left(std::max(columns - 1, 0)) + "…"
                                                  : "…" + label.right(std::max(columns - 1, 0)));
}

void paintEdge(QPainter &painter, const GraphEdge &edge, bool selected, const QRectF &visible,
               const Theme &colours) {
  if (edge.spline.empty() || edge.kind == EdgeKind::Order)
    return;
  auto at = [&](size_t i) { return QPointF(edge.spline[i].x, edge.spline[i].y); };
  QPainterPath path(at(0));
  for (size_t i = 1; i + 2 < edge.spline.size(); i += 3)
    // Stroking a long curve costs as much out of sight as in it.
    if (!visible.intersects(
            QPolygonF({at(i - 1), at(i), at(i + 1), at(i + 2)}).boundingRect().adjusted(-2, -2, 2, 2)))
      path.moveTo(at(i + 2));
    else if (double x = at(i - 1).x(); at(i).x() == x && at(i + 1).x() == x && at(i + 2).x() == x)
      path.lineTo(at(i + 2));
    else
      path.cubicTo(at(i), at(i + 1), at(i + 2));
  bool faulty = !edge.fault.empty();
  QColor colour = faulty || edge.kind == EdgeKind::Former ? colours.removed.ink
                  : selected                              ? colours.accent.ink
                                                          : colours.faint;
  Qt::PenStyle style = edge.kind == EdgeKind::Former   ? Qt::DotLine
                       : edge.kind == EdgeKind::Buffer ? Qt::DashLine
                                                       : Qt::SolidLine;
  painter.setPen(QPen(colour,
                      faulty                           ? 2.4
                      : edge.kind == EdgeKind::Control ? 2
                      : selected                       ? 1.7
                                                       : 1.2,
                      style));
  painter.setBrush(Qt::NoBrush);
  painter.drawPath(path);

  QLineF shaft(QPointF(edge.tip.x, edge.tip.y), path.currentPosition());
  shaft.setLength(8);
  QPointF side = QPointF(-shaft.dy(), shaft.dx()) * 0.45;
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawPolygon(QPolygonF({shaft.p1(), shaft.p2() + side, shaft.p2() - side}));
  if (faulty) {
    painter.setFont(graphFont());
    painter.setPen(colour);
    double width = displayWidth(edge.fault) * metrics::charWidth;
    QRectF label(edge.labelCentre.x - (width / 2) - 4, edge.labelCentre.y - 9, width + 8, 16);
    painter.setBrush(colours.panel);
    painter.drawRoundedRect(label, 4, 4);
    painter.drawText(label, Qt::AlignCenter, qstr(edge.fault));
  }
}

void paintNode(QPainter &painter, const GraphNode &node, bool selected, bool found, const Theme &colours) {
  QRectF box = toRect(node.box);
  Theme::Tone tone = toneOf(node, colours);
  bool isPill = node.kind == NodeKind::Argument || node.kind == NodeKind::Stub;
  double radius = isPill ? 13 : 6;
  if (selected || found) {
    painter.setPen(QPen(selected ? colours.accent.ink : colours.changed.ink, 2.2,
                        selected ? Qt::SolidLine : Qt::DotLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(box.adjusted(-3.5, -3.5, 3.5, 3.5), radius + 3, radius + 3);
  }

  painter.setPen(QPen(tone.ink, node.isFailing ? 1.8 : 1.1, isDashed(node) ? Qt::DashLine : Qt::SolidLine));
  painter.setBrush(tone.fill);
  painter.drawRoundedRect(box, radius, radius);
  if (!isPill && !node.dialect.empty()) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours.dialect(node.dialect));
    painter.drawRoundedRect(QRectF(box.left() + 3, box.top() + 6, 4, box.height() - 12), 2, 2);
  }

  QPointF place(box.left() + metrics::padX, box.top() + metrics::padY);
  for (const LabelLine &line : node.lines) {
    paintLabelLine(painter, place, line, colours);
    place.ry() += metrics::lineHeight;
  }
  QFont font = graphFont();
  font.setBold(true);
  painter.setFont(font);
  painter.setPen(tone.ink);
  if (QString sign = signOf(node); !sign.isEmpty())
    painter.drawText(QPointF(box.right() - 18, box.top() + metrics::padY + baseline), sign);
}

} // namespace

QString signOf(const GraphNode &node) {
  static const std::array<QString, 5> signs{"", "+", "−", "~", "↕"};
  return node.isFailing ? "✕" : signs[size_t(node.mark)];
}

bool isDashed(const GraphNode &node) {
  return node.kind == NodeKind::Stub || (node.mark == NodeMark::Removed && !node.isFailing);
}

Theme::Tone toneOf(const GraphNode &node, const Theme &colours) {
  if (node.isFailing)
    return colours.removed;
  switch (node.mark) {
  case NodeMark::Added:
    return colours.added;
  case NodeMark::Removed:
    return colours.removed;
  case NodeMark::Changed:
    return colours.changed;
  case NodeMark::Moved:
    return colours.moved;
  case NodeMark::Same:
    break;
  }
  return {colours.faint, node.kind == NodeKind::Argument ? colours.sunken : colours.panel};
}

void paintLabelLine(QPainter &painter, QPointF topLeft, const LabelLine &line, const Theme &colours) {
  QFont font = graphFont();
  for (const LabelPiece &piece : line) {
    double width = piece.columns() * metrics::charWidth;
    bool changed = piece.role == TextRole::ChangedType;
    if (changed) {
      painter.setPen(QPen(colours.changed.ink, 1));
      painter.setBrush(colours.changed.fill);
      painter.drawRoundedRect(QRectF(topLeft.x() + 1, topLeft.y() + 1, width - 2, metrics::lineHeight - 2), 3,
                              3);
    }
    font.setBold(changed || piece.role == TextRole::Title);
    painter.setFont(font);
    painter.setPen(changed                          ? colours.changed.ink
                   : piece.role == TextRole::Detail ? colours.muted
                   : piece.role == TextRole::Type   ? colours.type
                                                    : colours.text);
    painter.drawText(QPointF(topLeft.x() + (changed ? metrics::charWidth / 2 : 0), topLeft.y() + baseline),
                     qstr(piece.text));
    topLeft.rx() += width;
  }
}

bool isFound(const GraphNode &node, const GraphHighlights &highlights) {
  return !highlights.search.isEmpty() && node.kind != NodeKind::Stub &&
         qstr(node.text()).contains(highlights.search, Qt::CaseInsensitive);
}

void paintSlice(QPainter &painter, const GraphSlice &slice, const QRectF &visible, const Theme &colours,
                const GraphHighlights &highlights) {
  double scale = painter.transform().m11();
  if (scale < overviewScale) {
    paintOverview(painter, slice, visible, colours, highlights);
    return paintPartNames(painter, slice, visible, colours);
  }
  painter.setRenderHint(QPainter::Antialiasing);
  // While nodes glide to their new places, what connects them is still on its way too.
  painter.setOpacity(1 - highlights.glide);
  for (const GraphEdge &edge : slice.edges)
    if (visible.intersects(toRect(edge.bounds)))
      paintEdge(painter, edge, edge.from == highlights.selectedNode || edge.to == highlights.selectedNode,
                visible, colours);
  for (int i = 0; i < slice.clusters.size(); ++i)
    if (visible.intersects(toRect(slice.clusters[i].box)))
      paintCluster(painter, slice.clusters[i], i == highlights.selectedCluster, colours);
  for (int i = 0; i < slice.nodes.size(); ++i) {
    const GraphNode &node = slice.nodes[i];
    if (!visible.intersects(toRect(node.box).adjusted(-6, -6, 6, 6)))
      continue;
    auto former = highlights.formerPlaces.find(i);
    QPointF shift = former == highlights.formerPlaces.end() ? QPointF() : former->second * highlights.glide;
    painter.setOpacity(former == highlights.formerPlaces.end() ? 1 - highlights.glide : 1);
    painter.translate(shift);
    paintNode(painter, node, i == highlights.selectedNode, isFound(node, highlights), colours);
    painter.translate(-shift);
  }

  painter.setOpacity(1);
}

} // namespace lowerscope
