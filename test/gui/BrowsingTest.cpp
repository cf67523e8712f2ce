#include "test/gui/WindowTest.h"
#include "views/text/CodeText.h"

#include <QApplication>
#include <QClipboard>
#include <QListView>
#include <QTableView>

namespace lowerscope {
namespace {

class Browsing : public Window {
protected:
  void SetUp() override {
    open({.example = "attention"});
    settle();
  }

  QListView &list() { return named<QListView>("Steps"); }

  void clickRow(const QString &text) {
    QModelIndexList found =
        list().model()->match(list().model()->index(0, 0), Qt::DisplayRole, text, 1, Qt::MatchExactly);
    ASSERT_EQ(found.size(), 1) << text.toStdString();
    list().scrollTo(found[0]);
    click(*list().viewport(), list().visualRect(found[0]).center());
  }

  void clickNode(std::string_view title) {
    int node = nodeTitled(title);
    ASSERT_NE(node, none) << title;
    canvas().pin(node, {150, 100});
    click(canvas(), canvas().nodeRect(node).center().toPoint());
  }

  std::string pass() { return session().run.trace()->steps[session().navigation.step()].pass; }
};

TEST_F(Browsing, ArrowKeysStepAndFoldedPassesOpenOnAClick) {
  EXPECT_EQ(pass(), "tosa-to-linalg-named");
  press(Qt::Key_Down);
  EXPECT_EQ(pass(), "canonicalize");
  int rows = list().model()->rowCount();
  clickRow("2 passes changed nothing");
  EXPECT_EQ(list().model()->rowCount(), rows + 2);
  clickRow("tosa-to-scf");
  EXPECT_EQ(session().navigation.step(), 2);
}

TEST_F(Browsing, TheFilterFindsAPass) {
  press(Qt::Key_P, Qt::ControlModifier);
  type("one-shot");
  EXPECT_EQ(list().model()->rowCount(), 1);
  press(Qt::Key_Return);
  EXPECT_EQ(pass(), "one-shot-bufferize");
}

TEST_F(Browsing, OneSelectionJoinsTheViewsAndFollowsTheOpInPlace) {
  clickRow("canonicalize");
  clickNode("tosa.reduce_max");
  EXPECT_THAT(named<CodeView>("Text").selectedText().toStdString(), HasSubstr("tosa.reduce_max"));
  QPointF place = canvas().nodeRect(canvas().highlights().selectedNode).center();
  press(Qt::Key_Down);
  EXPECT_EQ(pass(), "tosa-to-linalg");
  EXPECT_EQ(selectedName(), "linalg.reduce");
  EXPECT_LT(QLineF(canvas().nodeRect(canvas().highlights().selectedNode).center(), place).length(), 1);
  press(Qt::Key_Up);
  EXPECT_EQ(selectedName(), "tosa.reduce_max");
}

TEST_F(Browsing, AClickInTheTextSelectsInTheGraph) {
  auto &text = named<CodeView>("Text");
  const Snapshot &after = *session().navigation.shown()->diff->after;
  int line = after.ops[opNamed(after, "tosa.exp")].line;
  text.reveal({CodeView::Right, line, line});
  click(*text.viewport(), text.lineRect(CodeView::Right, line).center());
  EXPECT_EQ(canvas().highlights().selectedNode, nodeTitled("tosa.exp"));
  EXPECT_TRUE(QRectF(canvas().rect()).contains(canvas().nodeRect(nodeTitled("tosa.exp"))));
  press(Qt::Key_C, Qt::ControlModifier);
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("= tosa.exp %"));
}

TEST_F(Browsing, AClickInTheTypesTableSelectsItsOp) {
  clickRow("one-shot-bufferize");
  press(Qt::Key_4, Qt::ControlModifier);
  auto &table = named<QTableView>("Types");
  QModelIndex first = table.model()->index(0, 0);
  EXPECT_EQ(first.data().toString(), "converted");
  click(*table.viewport(), table.visualRect(first).center());
  EXPECT_EQ(selectedName(), "func.func");
}

TEST_F(Browsing, ModesSwitchByKeyAndButton) {
  EXPECT_EQ(nodeTitled("tosa.matmul"), none);
  press(Qt::Key_1);
  EXPECT_NE(nodeTitled("tosa.matmul"), none);
  clickButton("Changes");
  EXPECT_NE(nodeTitled("linalg.batch_matmul"), none);
  EXPECT_EQ(nodeTitled("tosa.exp"), none);
}

TEST_F(Browsing, ARegionOpensAndFolds) {
  clickRow("tosa-to-linalg");
  clickNode("linalg.generic");
  EXPECT_EQ(nodeTitled("linalg.yield"), none);
  press(Qt::Key_Space);
  EXPECT_NE(nodeTitled("linalg.yield"), none);
  press(Qt::Key_R);
  EXPECT_EQ(nodeTitled("linalg.yield"), none);
}

TEST_F(Browsing, TheGraphPansZoomsAndFollowsTheMinimap) {
  QRectF start = canvas().nodeRect(0);
  QTest::mousePress(&canvas(), Qt::LeftButton, {}, {20, 200});
  QTest::mouseMove(&canvas(), {50, 160});
  QTest::mouseRelease(&canvas(), Qt::LeftButton, {}, {50, 160});
  EXPECT_EQ(canvas().nodeRect(0), start.translated(30, -40));
  press(Qt::Key_Plus);
  EXPECT_DOUBLE_EQ(canvas().nodeRect(0).width(), start.width() * 1.25);
  click(canvas(),
        (canvas().minimapRect().bottomLeft() + QPointF(canvas().minimapRect().width() / 2, -3)).toPoint());
  EXPECT_TRUE(canvas().rect().contains(canvas().nodeRect(nodeTitled("func.return")).center().toPoint()));
  press(Qt::Key_F);
  for (int node = 0; node < canvas().slice()->nodes.size(); ++node)
    EXPECT_TRUE(QRectF(canvas().rect()).contains(canvas().nodeRect(node)));
}

TEST_F(Browsing, FindsInTextAndGraph) {
  press(Qt::Key_F, Qt::ControlModifier);
  type("tosa.reduce_");
  EXPECT_EQ(selectedName(), "tosa.reduce_max");
  press(Qt::Key_Return);
  EXPECT_EQ(selectedName(), "tosa.reduce_sum");
  press(Qt::Key_Escape);
  press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
  type("recipro");
  EXPECT_EQ(selectedName(), "tosa.reciprocal");
}

TEST_F(Browsing, NextChangeWalksThroughAStepAndOnToTheNext) {
  std::vector<std::string> visited;
  for (int i = 0; i < 4; ++i) {
    press(Qt::Key_N);
    visited.push_back(pass() + " " + selectedName());
  }
  EXPECT_THAT(visited,
              ElementsAre("tosa-to-linalg-named linalg.transpose", "tosa-to-linalg-named linalg.batch_matmul",
                          "tosa-to-linalg-named linalg.batch_matmul", StartsWith("canonicalize ")));
}

TEST_F(Browsing, SwitchesToDarkAndBack) {
  auto lightness = [&] { return canvas().grab().toImage().pixelColor(1, 1).lightness(); };
  press(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_LT(lightness(), 60);
  press(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_GT(lightness(), 240);
}

TEST(CodeText, HidesLocationsAndShortensHugeConstants) {
  EXPECT_EQ(displayText("\t%0 = a.b loc(#loc3)"), "    %0 = a.b");
  EXPECT_EQ(displayText("c dense<\"0x" + std::string(2 << 20, 'A') + "\"> : t").toStdString(),
            "c dense<\"0x" + std::string(28, 'A') + "… 2.0 MiB> : t");
}

} // namespace
} // namespace lowerscope
