#include "test/gui/WindowTest.h"
#include "test/support/Pictures.h"
#include "views/overview/ChartView.h"

namespace lowerscope {
namespace {

std::map<std::string, int> partsOf(const GraphSlice &slice) {
  std::map<std::string, int> parts;
  for (const GraphCluster &cluster : slice.clusters)
    ++parts[cluster.name];
  return parts;
}

/// Whether each block comes below, or in a later column than, every outermost part before it.
bool readsInOrder(const GraphSlice &slice) {
  std::vector<Box> earlier;
  for (const GraphCluster &part : slice.clusters) {
    if (part.name.starts_with("block") && std::ranges::any_of(earlier, [&](const Box &box) {
          return box.y + box.height > part.box.y && box.x + box.width > part.box.x;
        }))
      return false;
    if (part.isSource() && part.parent == none)
      earlier.push_back(part.box);
  }
  return true;
}

TEST_F(Window, Gpt2ReadsAsItsBlocksAtEveryStep) {
  open({.sources = {testFile("workloads/gpt2.mlir")}, .preset = "auto"});
  settle();
  press(Qt::Key_X, Qt::ShiftModifier);
  for (const Step &step : std::vector<Step>(session().run.trace()->steps)) {
    session().navigation.goToStep(step.number);
    settle();
    ASSERT_NE(canvas().slice(), nullptr) << step.pass;
    EXPECT_GT(canvas().slice()->width, canvas().slice()->height) << step.number;
    EXPECT_TRUE(readsInOrder(*canvas().slice())) << step.number;
    std::map<std::string, int> parts = partsOf(*canvas().slice());
    EXPECT_EQ(std::tuple(parts["attention"], parts["MLP"], parts["embedding"], parts["block 12"],
                         parts["block 13"]),
              std::tuple(12, 12, 2, 1, 0))
        << step.number;
  }
  EXPECT_EQ(countOverlaps(*canvas().slice()), 0);

  // A stub leads to the far end of its edge.
  const std::vector<GraphNode> &nodes = canvas().slice()->nodes;
  auto stub = std::ranges::find(nodes, NodeKind::Stub, &GraphNode::kind);
  ASSERT_NE(stub, nodes.end());
  canvas().zoomBy(1 / canvas().zoom());
  canvas().pin(stub - nodes.begin(), {150, 100});
  click(canvas(), {150, 100});
  EXPECT_EQ(session().navigation.selection(), stub->op);
  EXPECT_TRUE(QRectF(canvas().rect()).contains(canvas().nodeRect(stub->id)));
  press(Qt::Key_BracketRight);
  EXPECT_NE(session().navigation.selection(), stub->op);
}

TEST_F(Window, AFocusNarrowsTheGraphAndFollowsTheSteps) {
  open({.example = "attention"});
  settle();
  session().navigation.goToStep(0);
  settle();
  size_t all = canvas().slice()->nodes.size();
  session().navigation.select(canvas().slice()->nodes[nodeTitled("tosa.reduce_max")].op);
  settle();
  press(Qt::Key_P);
  EXPECT_NE(nodeTitled("tosa.select"), none);
  EXPECT_EQ(nodeTitled("tosa.exp"), none);
  press(Qt::Key_I);
  session().navigation.goToStep(session().run.trace()->findStep("tosa-to-linalg"));
  settle();
  EXPECT_NE(nodeTitled("linalg.reduce"), none);
  EXPECT_EQ(nodeTitled("linalg.generic"), none);
  session().navigation.goToStep(0);
  settle();
  press(Qt::Key_A);
  EXPECT_EQ(canvas().slice()->nodes.size(), all);
}

TEST_F(Window, TheChartTimesThePassesAndLeadsToTheirSteps) {
  open({.example = "blur"});
  settle();
  press(Qt::Key_H, Qt::ControlModifier);
  auto &chart = dynamic_cast<ChartView &>(named("Chart"));
  EXPECT_EQ(chart.times().size(), session().run.trace()->steps.size() - 1);
  click(chart, chart.barOf(5).center().toPoint());
  EXPECT_EQ(session().navigation.step(), 5);
  EXPECT_EQ(window->width(), 1280);
}

TEST_F(Window, ASearchGoesToTheFirstStepWithAMatchAndOnToTheNextMatch) {
  open({.example = "attention"});
  settle();
  press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
  type("linalg.reduce");
  press(Qt::Key_Return);
  EXPECT_EQ(session().run.trace()->steps[session().navigation.step()].pass, "tosa-to-linalg");
  EXPECT_THAT(named<QLabel>("Search summary").text().toStdString(), HasSubstr("gone with step"));
  OpRef first = session().navigation.selection();
  press(Qt::Key_Return);
  EXPECT_EQ(selectedName(), "linalg.reduce");
  EXPECT_GT(session().navigation.selection().op, first.op);
}

} // namespace

} // namespace lowerscope
