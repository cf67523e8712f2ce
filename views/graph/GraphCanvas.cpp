#include "views/graph/GraphCanvas.h"

#include <QApplication>
#include <QMouseEvent>
#include <QScopedValueRollback>
#include <QToolTip>

#include "views/common/Panel.h"
#include "views/graph/GraphOverview.h"

namespace lowerscope {

constexpr double smallestScale = 0.001, largestScale = 3;
/// Text is 12 pixels at scale 1.
constexpr double readableScale = 0.72, browsingScale = 0.86;

GraphCanvas::GraphCanvas() {
  setAccessibleName("Graph");
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setMinimumSize(200, 100);
  setAttribute(Qt::WA_OpaquePaintEvent);
  gliding.setDuration(180);
  gliding.setStartValue(1.0);
  gliding.setEndValue(0.0);
  gliding.setEasingCurve(QEasingCurve::OutCubic);
  connect(&gliding, &QVariantAnimation::valueChanged, this, [this](const QVariant &left) {
    marks.glide = left.toDouble();
    update();
  });
}

void GraphCanvas::setSlice(std::shared_ptr<const GraphSlice> fresh, const QString &message) {
  shown = std::move(fresh);
  emptyMessage = message;
  gliding.stop();
  marks = {.search = marks.search};
  minimap = {};
  framedNode.reset();
  update();
}

void GraphCanvas::setHighlights(GraphHighlights fresh) {
  gliding.stop();
  marks = std::move(fresh);
  update();
}

void GraphCanvas::glideFrom(const std::map<int, QPointF> &centres) {
  bool moves = false;
  for (auto [node, centre] : centres)
    if (QRectF now = nodeRect(node); now.intersects(rect())) {
      marks.formerPlaces[node] = (centre - now.center()) / scale;
      moves |= (centre - now.center()).manhattanLength() > 3;
    }
  if (moves && scale >= overviewScale) {
    marks.glide = 1;
    gliding.start();
  }
}

bool GraphCanvas::event(QEvent *event) {
  if (event->type() != QEvent::ToolTip || !shown)
    return QWidget::event(event);
  auto *help = static_cast<QHelpEvent *>(event);
  emit nodeHovered(nodeAt(help->pos()), help->globalPos());
  // A title gives way to the edges beside it, and may be cut short.
  for (const GraphCluster &frame : shown->clusters)
    if (!frame.label.empty() && toRect(frame.title).contains(toScene(help->pos())))
      QToolTip::showText(help->globalPos(), plainTip(qstr(frame.label)), this);
  return true;
}

void GraphCanvas::changeEvent(QEvent *event) {
  minimap = {};
  QWidget::changeEvent(event);
}

QRectF GraphCanvas::nodeRect(int node) const {
  QRectF box = toRect(shown->nodes[node].box);
  return {origin + box.topLeft() * scale, box.size() * scale};
}

double GraphCanvas::fittingScale() const {
  return std::clamp(std::min(width() / shown->width, height() / shown->height), smallestScale, 1.0);
}

void GraphCanvas::moveTo(QPointF newOrigin) {
  // Some of the graph always stays in sight.
  constexpr double kept = 60;
  origin = {std::clamp(newOrigin.x(), std::min(0.0, kept - shown->width * scale), width() - kept),
            std::clamp(newOrigin.y(), std::min(0.0, kept - shown->height * scale), height() - kept)};
  framedNode.reset();
  isUsersView = true;
  update();
}

void GraphCanvas::fit() {
  if (!shown)
    return;
  scale = fittingScale();
  moveTo(QPointF(width() - shown->width * scale, height() - shown->height * scale) / 2);
}

void GraphCanvas::frame(int node) {
  if (!shown)
    return;
  if (fittingScale() >= readableScale) {
    fit();
  } else {
    scale = browsingScale;
    QPointF wanted = besideMinimap().center() - toRect(shown->nodes[std::max(node, 0)].box).center() * scale;
    // Centred on the node, as far as that leaves no side of the view empty.
    auto settle = [](double at, double content, double view) {
      return content <= view ? (view - content) / 2 : std::clamp(at, view - content, 0.0);
    };
    moveTo({settle(wanted.x(), shown->width * scale, besideMinimap().width()),
            settle(wanted.y(), shown->height * scale, height())});
  }
  framedNode = node;
  isUsersView = false;
}

void GraphCanvas::pin(int node, QPointF point, bool isAutomatic) {
  moveTo(origin + point - nodeRect(node).center());
  isUsersView = !isAutomatic;
}

void GraphCanvas::reveal(int node) {
  if (!sight().contains(nodeRect(node)))
    pin(node, besideMinimap().center());
}

void GraphCanvas::zoomAround(QPointF point, double factor) {
  if (!shown)
    return;
  QPointF fixed = toScene(point);
  scale = std::clamp(scale * factor, std::min(0.2, fittingScale() * 0.8), largestScale);
  moveTo(point - fixed * scale);
  auto isInSight = [&](int node) { return sight().contains(nodeRect(node).center()); };
  if (factor > 1 && std::ranges::none_of(std::views::iota(0, int(shown->nodes.size())), isInSight))
    pin(nodeNearest(point), point);
}

void GraphCanvas::zoomBy(double factor) {
  bool onNode = marks.selectedNode != none && QRectF(rect()).contains(nodeRect(marks.selectedNode).center());
  zoomAround(onNode ? nodeRect(marks.selectedNode).center() : QRectF(rect()).center(), factor);
}

QRectF GraphCanvas::besideMinimap() const {
  return QRectF(rect()).adjusted(0, 0, -std::clamp(width() / 10, 56, 130), 0);
}

QRectF GraphCanvas::sight() const {
  bool showsAll = !shown || QRectF(rect())
                                .adjusted(-20, -20, 20, 20)
                                .contains(QRectF(origin, QSizeF(shown->width, shown->height) * scale));
  return showsAll ? QRectF(rect()) : besideMinimap();
}

QRectF GraphCanvas::minimapRect() const {
  QRectF strip = QRectF(QPointF(sight().right(), 0), QPointF(width(), height())).adjusted(6, 8, -6, -8);
  if (!strip.isValid())
    return {};
  QSizeF size =
      QSizeF(shown->width, shown->height).scaled(strip.size(), Qt::KeepAspectRatio).expandedTo({36, 36});
  return {QPointF(strip.center().x() - (size.width() / 2), strip.top()), size};
}

void GraphCanvas::paintMinimap(QPainter &painter) const {
  QRectF map = minimapRect();
  if (map.isEmpty())
    return;
  const Theme &colours = theme();
  painter.fillRect(QRectF(sight().topRight(), QSizeF(size())), colours.sunken);
  painter.fillRect(QRectF(sight().topRight(), QSizeF(1, height())), colours.border);
  QTransform shrink = QTransform::fromTranslate(map.x(), map.y())
                          .scale(map.width() / shown->width, map.height() / shown->height);
  auto dot = [&](const GraphNode &node) {
    QRectF box = shrink.mapRect(toRect(node.box));
    return QRectF(box.topLeft(), box.size().expandedTo({2, 1.2}));
  };
  if (QSize size = (map.size() * devicePixelRatio()).toSize(); minimap.size() != size) {
    minimap = QPixmap(size);
    minimap.setDevicePixelRatio(devicePixelRatio());
    minimap.fill(colours.sunken);
    QPainter dots(&minimap);
    dots.translate(-map.topLeft());
    // What changed is drawn last, or in a large graph it would be covered.
    for (bool changed : {false, true})
      for (const GraphNode &node : shown->nodes)
        if ((node.mark != NodeMark::Same || node.isFailing) == changed)
          dots.fillRect(dot(node), toneOf(node, colours).ink);
  }
  painter.drawPixmap(map.topLeft(), minimap);
  if (marks.selectedNode != none)
    painter.fillRect(dot(shown->nodes[marks.selectedNode]).adjusted(-1, -1, 1, 1), colours.accent.ink);
  painter.setPen(QPen(colours.accent.ink, 1.2));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(shrink.mapRect(QRectF(toScene({0, 0}), sight().size() / scale)).adjusted(-1, -1, 1, 1) &
                   map);
}

void GraphCanvas::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().panel);
  if (!shown) {
    painter.setPen(theme().muted);
    painter.drawText(rect().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap, emptyMessage);
    return;
  }
  painter.translate(origin);
  painter.scale(scale, scale);
  paintSlice(painter, *shown, QRectF(toScene({0, 0}), sight().size() / scale), theme(), marks);
  painter.resetTransform();
  paintMinimap(painter);
}

void GraphCanvas::resizeEvent(QResizeEvent *event) {
  if (framedNode)
    frame(*framedNode);
  else if (QScopedValueRollback keep(isUsersView); shown && event->oldSize().isValid())
    moveTo(origin + QPointF(width() - event->oldSize().width(), 0) / 2);
}

int GraphCanvas::nodeAt(QPointF point) const {
  for (int i = 0; shown && i < shown->nodes.size(); ++i)
    if (nodeRect(i).contains(point) && sight().contains(point))
      return i;
  return none;
}

int GraphCanvas::nodeNearest(QPointF point) const {
  return std::ranges::min(std::views::iota(0, int(shown->nodes.size())), {}, [&](int node) {
    return std::pair(shown->nodes[node].kind == NodeKind::Stub,
                     QLineF(nodeRect(node).center(), point).length());
  });
}

int GraphCanvas::titleAt(QPointF point) const {
  for (const PartName &name :
       scale < overviewScale
           ? placePartNames(*shown, QTransform(scale, 0, 0, scale, origin.x(), origin.y()), sight(), font())
           : std::vector<PartName>())
    if (name.box.contains(point))
      return name.cluster;
  for (int i = 0; scale >= overviewScale && i < shown->clusters.size(); ++i)
    if (shown->clusters[i].isSource() && toRect(shown->clusters[i].title).contains(toScene(point)))
      return i;
  return none;
}

bool GraphCanvas::isOnFoldMark(int node, QPointF point) const {
  const Box &box = shown->nodes[node].box;
  QRectF mark(box.x, box.y + metrics::padY + metrics::lineHeight, metrics::padX + 2 * metrics::charWidth,
              metrics::lineHeight);
  return shown->nodes[node].folding != Folding::None && mark.contains(toScene(point));
}

void GraphCanvas::followMinimap(QPointF point) {
  QRectF map = minimapRect();
  if (map.isEmpty())
    return;
  QPointF target((point.x() - map.x()) / map.width() * shown->width,
                 (point.y() - map.y()) / map.height() * shown->height);
  moveTo(sight().center() - target * scale);
}

void GraphCanvas::mousePressEvent(QMouseEvent *event) {
  lastMouse = event->position();
  drag = !shown || event->button() == Qt::RightButton ? Drag::None
         : sight().contains(lastMouse)                ? Drag::Pending
                                                      : Drag::Minimap;
  // The menu that follows is for what was clicked.
  if (shown && event->button() == Qt::RightButton && sight().contains(lastMouse))
    click(lastMouse);
  if (drag == Drag::Minimap)
    followMinimap(lastMouse);
}

void GraphCanvas::mouseMoveEvent(QMouseEvent *event) {
  QPointF point = event->position();
  if (!shown)
    return;
  if (drag == Drag::Pending &&
      (point - lastMouse).manhattanLength() >= QApplication::startDragDistance() / 2.0)
    drag = Drag::Panning;
  if (drag == Drag::Minimap)
    followMinimap(point);
  if (drag == Drag::Panning)
    moveTo(origin + point - std::exchange(lastMouse, point));
  int node = nodeAt(point);
  bool isLink = node == none ? titleAt(point) != none
                             : shown->nodes[node].kind == NodeKind::Stub || isOnFoldMark(node, point);
  setCursor(drag == Drag::Panning ? Qt::ClosedHandCursor : isLink ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void GraphCanvas::mouseReleaseEvent(QMouseEvent *event) {
  unsetCursor();
  if (std::exchange(drag, Drag::None) != Drag::Pending || event->button() != Qt::LeftButton || !shown)
    return;
  int node = nodeAt(event->position());
  if (node != none && isOnFoldMark(node, event->position()))
    emit foldRequested(node);
  else if (int part = titleAt(event->position()); part != none)
    emit titleClicked(part);
  else
    click(event->position());
}

void GraphCanvas::click(QPointF point) {
  int node = nodeAt(point);
  for (int i = int(shown->clusters.size()) - 1; node == none && i >= 0; --i)
    if (!shown->clusters[i].isSource() && toRect(shown->clusters[i].box).contains(toScene(point)))
      return emit clusterClicked(i);
  emit nodeClicked(node);
}

void GraphCanvas::mouseDoubleClickEvent(QMouseEvent *event) {
  if (shown && scale < overviewScale) {
    int nearest = nodeNearest(event->position());
    scale = browsingScale;
    pin(nearest, besideMinimap().center());
  } else if (int node = nodeAt(event->position()); node != none && !isOnFoldMark(node, event->position())) {
    emit foldRequested(node);
  }
}

void GraphCanvas::wheelEvent(QWheelEvent *event) {
  QPointF delta =
      event->pixelDelta().isNull() ? QPointF(event->angleDelta()) * 0.7 : QPointF(event->pixelDelta());
  if (event->modifiers() & Qt::ControlModifier)
    zoomAround(event->position(), std::pow(1.0015, event->angleDelta().y()));
  else if (shown)
    moveTo(origin + (event->modifiers() & Qt::ShiftModifier ? delta.transposed() : delta));
}

void GraphCanvas::keyPressEvent(QKeyEvent *event) {
  constexpr double stride = 80;
  int key = event->key();
  QPointF pan((key == Qt::Key_Left) - (key == Qt::Key_Right), (key == Qt::Key_Up) - (key == Qt::Key_Down));
  if (shown && !pan.isNull() && event->modifiers() & Qt::ShiftModifier)
    moveTo(origin + pan * stride);
  else
    QWidget::keyPressEvent(event);
}

} // namespace lowerscope
