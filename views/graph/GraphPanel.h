#pragma once

#include "views/common/FindBar.h"
#include "views/common/Panel.h"
#include "views/graph/GraphCanvas.h"
#include "views/session/Session.h"

#include <QButtonGroup>
#include <QComboBox>

namespace lowerscope {

/// The graph of the shown step: which function, mode and part, and what is selected in it.
class GraphPanel : public Panel {
  Q_OBJECT
public:
  explicit GraphPanel(Session &session);

  void setMode(GraphMode mode);
  void turnPart(int direction);
  void toggleSelectedFold();
  /// Selects the node before or after the selected one.
  void moveSelection(int direction);

  GraphCanvas &canvas() const { return *view; }
  FindBar &findBar() const { return *finder; }
  /// What is shown, for an export of the same.
  const GraphOptions &options() const { return chosen; }
  int part() const { return picture ? picture->part : 0; }
  int partCount() const { return picture ? picture->parts.size() : 0; }

private:
  struct Picture {
    std::shared_ptr<const ShownStep> step;
    std::shared_ptr<const Graph> graph;
    std::vector<Span> parts;
    int part = 0;
    int focus = none; ///< The node to bring into view, in the whole graph.
    std::shared_ptr<const GraphSlice> slice;
  };
  /// What to bring into view once the layout is there.
  struct Target {
    OpRef op;
    int node = none; ///< In the graph that is shown now; it outweighs `op`.
    std::optional<QPointF> keptAt;
  };

  void buildHeader();
  void showStep();
  void rebuild(Target target);
  void request(std::shared_ptr<const Graph> graph, Target target);
  void present(Picture fresh, const Target &target);
  void followSelection();
  void highlight();
  void goToNode(int id);
  void toggleFold(int node);
  std::optional<QPointF> placeOfSelection() const;
  FindBar::Result search(const QString &text, int direction);

  Session &session;
  JobLane *lane;
  GraphCanvas *view;
  FindBar *finder;
  QComboBox *functions;
  QLabel *steps, *partLabel, *notice;
  QWidget *pager;
  QButtonGroup *modes;
  GraphOptions chosen;
  std::unique_ptr<Picture> picture;
  int pickedNode = none; ///< Tells apart the nodes that share an op, such as a function's arguments.
  QString searchText;
  QString pinnedFunction; ///< The one that the user chose. Without it the graph follows the changes.
};

} // namespace lowerscope
