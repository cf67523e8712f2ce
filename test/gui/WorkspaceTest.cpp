#include "test/gui/WindowTest.h"

#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QListView>
#include <QMenu>
#include <QSettings>
#include <QTreeWidget>

namespace lowerscope {
namespace {

class Views : public Window {
protected:
  void SetUp() override {
    for (const char *group : {"layout", "text", "graphLayout"})
      QSettings().remove(group);
  }
  void TearDown() override { SetUp(); }

  Workspace &workspace() { return *window->findChild<Workspace *>(); }
  CodeView &text() { return named<CodeView>("Text"); }
  std::string inSight() { return text().textInSight().toStdString(); }
  void openExample(const char *name) {
    open({.example = name});
    settle();
  }
  std::vector<std::string> tabsWithText() {
    std::vector<std::string> names;
    for (const QDockWidget *dock : workspace().tabifiedDockWidgets(&workspace().dockOf(View::Text)))
      if (!dock->isHidden())
        names.push_back(dock->objectName().toStdString());
    return names;
  }
  void rightClickAndChoose(QWidget &widget, QPoint point, const QString &entry) {
    QTest::mouseClick(window->windowHandle(), Qt::RightButton, {}, widget.mapTo(window.get(), point));
    settle();
    auto *menu = qobject_cast<QMenu *>(QApplication::activePopupWidget());
    ASSERT_NE(menu, nullptr);
    QList<QAction *> all = menu->actions();
    auto found =
        std::ranges::find_if(all, [&](const QAction *action) { return action->text().remove('&') == entry; });
    ASSERT_NE(found, all.end()) << entry.toStdString();
    click(*menu, menu->actionGeometry(*found).center());
  }

  /// Forty negations with a long type, and an `arith.addf` twice in their midst.
  void runCseOnALongFunction() {
    std::string type = "tensor<1x2x3x4x5x6x7x8x9x10x11x12xf32>",
                ir = concat("func.func @f(%v0: ", type, ") -> ", type, " {\n");
    for (int i = 1; i <= 40; ++i)
      ir += i == 20 ? concat("  %a = arith.addf %v19, %v0 : ", type, "\n  %b = arith.addf %v19, %v0 : ", type,
                             "\n  %v20 = arith.mulf %a, %b : ", type, '\n')
                    : concat("  %v", i, " = arith.negf %v", i - 1, " : ", type, '\n');
    open(
        {.sources = {fileWith(concat(ir, "  return %v40 : ", type, "\n}\n"))}, .pipeline = "cse,symbol-dce"});
    settle();
    press(Qt::Key_3, Qt::AltModifier);
  }
};

TEST_F(Views, OfOneJobShareTheStripAndOnlyTheFrontOneIsVisible) {
  openExample("attention");
  EXPECT_THAT(tabsWithText(), ElementsAre("Types", "Rewrites", "Why"));
  EXPECT_FALSE(named("Types").isVisible());
  clickButton("The Input");
  EXPECT_THAT(tabsWithText(), ElementsAre("Source", "Model", "Edit"));
  EXPECT_TRUE(named("Source").isVisible());
  EXPECT_FALSE(text().isVisible());
}

TEST_F(Views, AreMaximizedClosedFloatedAndReset) {
  openExample("attention");
  int width = canvas().width();
  press(Qt::Key_2, Qt::ControlModifier);
  press(Qt::Key_M);
  EXPECT_GT(canvas().width(), 1200);
  press(Qt::Key_M);
  EXPECT_NEAR(canvas().width(), width, 4);
  press(Qt::Key_W, Qt::ControlModifier);
  EXPECT_FALSE(canvas().isVisible());
  press(Qt::Key_3, Qt::ControlModifier);
  press(Qt::Key_M, Qt::ShiftModifier);
  EXPECT_NE(text().window(), window.get());
  workspace().arrange(Arrangement::Failure);
  settle();
  EXPECT_EQ(text().window(), window.get());
  EXPECT_NEAR(canvas().width(), width, 4);
  EXPECT_EQ(window->size(), QSize(1280, 720));
}

TEST_F(Views, OneThatFloatsIsPaintedAfterARestart) {
  openExample("attention");
  workspace().toggleFloating(View::Text);
  settle();
  ASSERT_TRUE(window->close());
  openExample("attention");
  EXPECT_TRUE(workspace().dockOf(View::Text).isFloating());
  EXPECT_TRUE(text().isVisible() && text().updatesEnabled());
}

TEST_F(Views, TakeTheSharesThatTheFirstReleaseSaved) {
  QSettings().setValue(
      "layout/columns",
      QByteArray::fromHex("000000ff00000001000000030000019000000226000001400000000005010000000100"));
  QSettings().setValue("layout/graphAndText",
                       QByteArray::fromHex("000000ff0000000100000002000000c8000001900000000005010000000200"));
  openExample("attention");
  EXPECT_NEAR(workspace().dockOf(View::Steps).width(), 400, 25);
  EXPECT_LT(workspace().shareOf(View::Graph, View::Text).value_or(1), 0.45);
}

TEST_F(Views, TheToursIndexingMapsNeedNoScrolling) {
  open({}, {.tour = "attention"});
  settle();
  press(Qt::Key_F9);
  press(Qt::Key_F9);
  const Snapshot &snapshot = *session().navigation.shown()->diff->after;
  std::string_view op = snapshot.text(snapshot.ops[session().navigation.selection().op].span);
  ASSERT_THAT(std::string(op), HasSubstr("indexing_maps"));
  op = op.substr(op.find("indexing_maps"));
  EXPECT_THAT(inSight(), HasSubstr(op.substr(0, op.find("iterator_types"))));
}

TEST_F(Views, TheTextFoldsWhatStayedAndShowsAnUnchangedStepOnce) {
  runCseOnALongFunction();
  EXPECT_EQ(QString::fromStdString(inSight()).count("arith.addf"), 2 + text().isSideBySide());
  EXPECT_TRUE(text().lineRect(CodeView::Right, 5).isEmpty());
  click(*text().viewport(), {200, 5});
  EXPECT_FALSE(text().lineRect(CodeView::Right, 5).isEmpty());

  text().setCodeStyle({.arrangement = CodeView::Style::SideBySide});
  EXPECT_TRUE(text().isSideBySide());
  session().navigation.goToStep(2);
  settle();
  EXPECT_FALSE(text().isSideBySide());
}

TEST_F(Views, AClickedValueLeadsToItsDefinitionAndUses) {
  runCseOnALongFunction();
  click(*text().viewport(),
        text().pointOf(CodeView::Right, 22, int(std::string_view("    %19 = arith.addf %18, %a").size())));
  EXPECT_EQ(labelText("Value"), "%arg0: line 2, 2 uses");
  press(Qt::Key_V);
  EXPECT_EQ(selectedName(), "func.func");
  press(Qt::Key_V);
  EXPECT_EQ(selectedName(), "arith.negf");
  EXPECT_FALSE(text().lineRect(CodeView::Right, 3).isEmpty());
}

TEST_F(Views, LongTypesAreShortenedUntilTheirOpIsSelected) {
  runCseOnALongFunction();
  press(Qt::Key_S, Qt::ShiftModifier);
  EXPECT_THAT(inSight(), testing::AllOf(HasSubstr("tensor<…>"), Not(HasSubstr("x12xf32"))));
  click(*text().viewport(), text().lineRect(CodeView::Right, 22).center());
  EXPECT_THAT(inSight(), HasSubstr("x12xf32"));
}

TEST_F(Views, WithoutWrappingTheTextScrollsToTheChangedWord) {
  open({.sources = {fileWith(
            concat("t.f @f() {\n  t.op {note = \"", std::string(200, 'a'), "\", size = 111}\n}\n"))}});
  settle();
  text().setCodeStyle({});
  session().compareWith(fileWith(
      concat("t.f @f() {\n  t.op {note = \"", std::string(200, 'a'), "\", size = 222}\n}\n"), "b.mlir"));
  settle();
  EXPECT_THAT(inSight(), testing::AllOf(HasSubstr("111"), HasSubstr("222")));
}

TEST_F(Views, ARightClickActsOnWhatIsUnderIt) {
  openExample("mismatched-matmul");
  rightClickAndChoose(canvas(), canvas().nodeRect(nodeTitled("func.return")).center().toPoint(),
                      "Copy the Op");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("return"));
  rightClickAndChoose(named("Findings"), {40, 20}, "Copy");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("Loop d2"));
  rightClickAndChoose(named("Steps"), {60, 10}, "Compare Other Steps with This One");
  EXPECT_EQ(session().navigation.base(), 0);
  rightClickAndChoose(text(), {200, 5}, "Reduce the Finding");
  EXPECT_THAT(session().run.recipe().input, StartsWith("reduced-"));
}

TEST_F(Views, ARightClickOnARowOfAnotherStepIsAboutThatRowsOp) {
  openCase("quant-not-bufferized");
  press(Qt::Key_U, Qt::ControlModifier);
  session().navigation.goToOp({0, opNamed(*session().run.analysis()->plainSnapshot(0), "func.return")});
  settle();
  auto &list = named<QTreeWidget>("Unsupported ops");
  rightClickAndChoose(*list.viewport(), list.visualItemRect(list.topLevelItem(2)).center(), "Copy the Op");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("arith.fptosi"));
}

TEST_F(Views, TheStepsCanBeLaidOutWhileTheirTraceIsReplaced) {
  openExample("attention");
  auto heights = [&list = named<QListView>("Steps")] {
    std::vector<int> all(list.model()->rowCount());
    for (int row = 0; row < all.size(); ++row)
      all[row] = list.sizeHintForRow(row);
    return all;
  };
  std::vector<int> before = heights(), between;
  QObject receiver;
  QObject::connect(&session().run, &RunModel::traceReplaced, &receiver, [&] { between = heights(); });
  Trace idle = *session().run.trace();
  for (Step &step : idle.steps)
    step.changed = false;
  session().run.replaceTrace(session().run.analysis()->withTrace(std::make_shared<const Trace>(idle)));
  settle();
  EXPECT_EQ(between, before);
  EXPECT_NE(heights(), before);
}

TEST_F(Views, ARightClickOnAFindingIsAboutItsOp) {
  openExample("mismatched-matmul");
  session().navigation.goToOp({0, opNamed(*session().run.analysis()->plainSnapshot(0), "func.return")});
  settle();
  rightClickAndChoose(named("Findings"), {40, 20}, "Copy the Op");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("linalg.generic"));
}

TEST_F(Views, ASmallGraphIsLaidOutByDotUnlessThatIsMissingOrNotWanted) {
  openExample("attention");
  EXPECT_EQ(canvas().slice()->engine, "dot");
  choose("lay out in layers");
  EXPECT_EQ(canvas().slice()->engine, "layered");
  ScopedVariable path("PATH", "/nowhere");
  choose("lay out by graphviz");
  EXPECT_EQ(canvas().slice()->engine, "layered");
  EXPECT_THAT(graph().findChild<QLabel *>("notice")->text().toStdString(), HasSubstr("dot is not on PATH"));
}

TEST_F(Views, AModelsLayersAreDrawnOnceAndAZoomLandsOnOps) {
  open({.sources = {testFile("workloads/gpt2.mlir")}, .tool = "torch-mlir-opt", .pipeline = "symbol-dce"});
  settle();
  session().navigation.goToStep(0);
  settle();
  auto layers = [&] {
    std::vector<std::string> labels;
    for (const GraphCluster &frame : canvas().slice()->clusters)
      if (frame.round > 0)
        labels.push_back(frame.label);
    return labels;
  };
  EXPECT_THAT(layers(), ElementsAre(HasSubstr("×12")));
  OpRef late{0, opNamed(*session().run.analysis()->plainSnapshot(0), "torch.aten.tanh", 6)};
  session().navigation.select(late);
  settle();
  EXPECT_THAT(layers(), ElementsAre(HasSubstr("shown by block 7")));
  EXPECT_EQ(canvas().slice()->nodes[canvas().highlights().selectedNode].op, late);
  press(Qt::Key_Z);
  EXPECT_EQ(canvas().slice()->nodes[canvas().highlights().selectedNode].kind, NodeKind::Part);
  press(Qt::Key_R);
  EXPECT_NE(nodeTitled("torch.aten.tanh"), none);

  press(Qt::Key_X, Qt::ShiftModifier);
  EXPECT_EQ(layers().size(), 12);
  press(Qt::Key_F);
  QTest::mouseDClick(&canvas(), Qt::LeftButton, {}, {canvas().width() - 3, canvas().height() - 3});
  EXPECT_TRUE(std::ranges::any_of(std::views::iota(0, int(canvas().slice()->nodes.size())), [&](int node) {
    return canvas().sight().contains(canvas().nodeRect(node));
  }));
  EXPECT_FALSE(canvas().minimapRect().isEmpty());
  EXPECT_FALSE(canvas().minimapRect().intersects(canvas().sight()));
}

} // namespace
} // namespace lowerscope
