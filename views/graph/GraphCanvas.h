// Shows a graph that is laid out, and takes the mouse and the keys for it. It knows nothing of the session.
#pragma once

#include "views/graph/GraphPainter.h"

#include <QPixmap>
#include <QVariantAnimation>
#include <QWidget>

namespace lowerscope {

/// Shows a laid-out graph, with pan, zoom and a minimap. Nodes are named by their place in the slice.
class GraphCanvas : public QWidget {
  Q_OBJECT
public:
  GraphCanvas();

  /// Null shows `message` in its place. The view does not move.
  void setSlice(std::shared_ptr<const GraphSlice> fresh, const QString &message = {});
  const GraphSlice *slice() const { return shown.get(); }

  void setHighlights(GraphHighlights fresh);
  const GraphHighlights &highlights() const { return marks; }

  /// The whole slice if it can then still be read; otherwise the surroundings of `node`.
  void frame(int node);
  /// Scrolls as little as is needed.
  void reveal(int node);
  /// Scrolls so that the node's centre is at this point of the widget.
  void pin(int node, QPointF point, bool isAutomatic = false);
  /// Lets these nodes glide to their places, from these points of the widget.
  void glideFrom(const std::map<int, QPointF> &centres);
  void fit();
  void zoomBy(double factor);

  /// Whether the user has panned or zoomed since `frame`, or since an automatic `pin`.
  bool wasMovedByUser() const { return isUsersView; }
  double zoom() const { return scale; }
  /// In the widget's coordinates.
  QRectF nodeRect(int node) const;
  /// Empty while all of the graph is in sight. It has a strip of its own, beside `sight`.
  QRectF minimapRect() const;
  /// The part of the widget that shows the graph.
  QRectF sight() const;

signals:
  /// `node` is none for the background.
  void nodeClicked(int node);
  void clusterClicked(int cluster);
  void foldRequested(int node);
  /// That of a part of the model.
  void titleClicked(int cluster);
  void nodeHovered(int node, QPoint globalPoint);

protected:
  bool event(QEvent *event) override;
  void paintEvent(QPaintEvent *) override;
  void changeEvent(QEvent *event) override;
  void resizeEvent(QResizeEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;
  void wheelEvent(QWheelEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  QPointF toScene(QPointF point) const { return (point - origin) / scale; }
  int nodeAt(QPointF point) const;
  bool isOnFoldMark(int node, QPointF point) const;
  int titleAt(QPointF point) const;
  int nodeNearest(QPointF point) const;
  QRectF besideMinimap() const;
  void click(QPointF point);
  double fittingScale() const;
  void zoomAround(QPointF point, double factor);
  void moveTo(QPointF newOrigin);
  void followMinimap(QPointF point);
  void paintMinimap(QPainter &painter) const;

  std::shared_ptr<const GraphSlice> shown;
  QString emptyMessage;
  GraphHighlights marks;
  QVariantAnimation gliding;
  mutable QPixmap minimap; ///< Its nodes, which change far less often than the view.
  double scale = 1;
  QPointF origin;                ///< Where the slice's top left corner is in the widget.
  std::optional<int> framedNode; ///< The one that the view was framed for, until the user pans or zooms.
  bool isUsersView = false;
  enum class Drag { None, Pending, Panning, Minimap } drag = Drag::None;
  QPointF lastMouse;
};

} // namespace lowerscope
