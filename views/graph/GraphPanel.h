// Keeps the graph in step with the session. Graphs are built and laid out off the GUI thread.
#pragma once

#include "passes/graph/LayOut.h"
#include "views/common/FindBar.h"
#include "views/common/Panel.h"
#include "views/graph/Drawings.h"
#include "views/graph/GraphCanvas.h"
#include "views/session/Session.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QToolButton>

namespace lowerscope {

/// The graph of the shown step: which function, mode and focus, and what is selected in it.
class GraphPanel : public Panel {
  Q_OBJECT
public:
  explicit GraphPanel(Session &session);

  void setMode(GraphMode mode);
  /// On the selected op, here and in the steps to come. Asking for its surroundings again widens them.
  void setFocusKind(FocusKind kind);
  QMenu *focusMenu() const { return focusButton->menu(); }
  /// Shows the next or previous part of the model, or else of the text.
  void turnPart(int direction);
  void toggleSelectedFold();
  /// The innermost part of the model that has the selected op.
  void toggleSelectedPart();
  void setFolding(ModelFolding folding);
  void setLayoutChoice(LayoutChoice choice);
  LayoutChoice layoutChoice() const { return engine; }
  /// Selects the node before or after the selected one.
  void moveSelection(int direction);

  /// The step whose graph is on the canvas, or none.
  int shownStep() const { return picture ? picture->step->diff->to : none; }
  GraphCanvas &canvas() const { return *view; }
  FindBar &findBar() const { return *finder; }
  /// What is shown, for an export of the same.
  const GraphOptions &options() const { return chosen; }

private:
  struct Picture {
    std::shared_ptr<const ShownStep> step;
    std::shared_ptr<const Graph> graph;
    GraphFocus narrowing;
    int focus = none; ///< The node to bring into view, in the whole graph.
    std::shared_ptr<const GraphSlice> slice;
    std::string notice; ///< Why dot did not lay it out.
  };
  /// What to bring into view once the layout is there.
  struct Target {
    OpRef op;
    std::optional<QPointF> keptAt;
    bool followsView = false; ///< Without a selection, the ops in sight stay in sight.
  };

  void buildHeader();
  void showStep();
  void rebuild(Target target);
  void present(Picture fresh, const Target &target);
  /// By node of `fresh`: where in the widget the node is now that it was, or became. Only those in sight.
  std::map<int, QPointF> placesInSight(const Picture &fresh) const;
  bool wouldMissChange(int node, QPointF point) const;
  void followSelection();
  void highlight();
  void goToNode(int id);
  void toggleFold(int node);
  void togglePart(const std::string &key, OpRef op);

  std::optional<QPointF> placeOfSelection() const;
  FindBar::Result search(const QString &text, int direction);

  Session &session;
  JobLane *lane, *preparing = new JobLane(this);
  GraphCanvas *view;
  FindBar *finder;
  QComboBox *functions;
  QLabel *steps, *sentence, *notice;
  QToolButton *focusButton;
  QButtonGroup *modes;
  GraphOptions chosen{.folding = ModelFolding::Copies};
  LayoutChoice engine = LayoutChoice::Auto;
  std::shared_ptr<Drawings> drawings;
  std::unique_ptr<Picture> picture;
  FocusKind focusKind = FocusKind::None;
  int hops = 0;
  int pickedNode = none; ///< Tells apart the nodes that share an op, such as a function's arguments.
  QString searchText;
  QString pinnedFunction; ///< The one that the user chose. Without it the graph follows the changes.
};

} // namespace lowerscope
