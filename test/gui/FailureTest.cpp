#include "test/gui/WindowTest.h"

#include <QApplication>
#include <QClipboard>
#include <QMessageBox>
#include <QMimeData>

namespace lowerscope {
namespace {

TEST_F(Window, OpensOnTheFailureWithTheOpMarkedEverywhere) {
  openCase("select-scalar-indexing-map");
  EXPECT_EQ(session().run.trace()->steps[session().navigation.step()].pass, "tosa-to-linalg");

  int node = nodeTitled("linalg.generic", 1);
  ASSERT_NE(node, none);
  EXPECT_TRUE(canvas().slice()->nodes[node].isFailing);
  EXPECT_EQ(canvas().highlights().selectedNode, node);
  EXPECT_TRUE(QRectF(canvas().rect()).contains(canvas().nodeRect(node)));
  auto edge = std::ranges::find(canvas().slice()->edges, "operand 2", &GraphEdge::fault);
  ASSERT_NE(edge, canvas().slice()->edges.end());
  EXPECT_EQ(std::pair(edge->from, edge->to), std::pair(nodeTitled("%arg2"), node));

  auto &text = named<CodeView>("Text");
  EXPECT_EQ(text.selectedLines().at(0).first, 12);
  EXPECT_TRUE(text.viewport()->rect().contains(text.lineRect(CodeView::Right, 16)));
  EXPECT_THAT(pageText("Findings"), testing::AllOf(HasSubstr("+ affine_map<(d0, d1, d2, d3) -> ()>"),
                                                   HasSubstr("from tosa.select, input.mlir:3")));
  EXPECT_THAT(pageText("Inspector"), HasSubstr("tosa.select"));
  EXPECT_EQ(window->size(), QSize(1280, 720));
}

TEST_F(Window, GoesToTheOriginAndBackToTheFindingByKey) {
  openCase("select-scalar-indexing-map");
  press(Qt::Key_O);
  EXPECT_EQ(session().navigation.step(), 0);
  EXPECT_EQ(selectedName(), "tosa.select");
  EXPECT_EQ(named<CodeView>("Source").selectedLines().at(0).first, 3);
  press(Qt::Key_E);
  EXPECT_EQ(session().navigation.step(), 3);
  EXPECT_EQ(selectedName(), "linalg.generic");
}

TEST_F(Window, ExportsAVerifiedReproducerAndCopiesTheCommand) {
  openCase("select-scalar-indexing-map");
  clickButton("Copy command");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
              testing::EndsWith("input.mlir --pass-pipeline='func.func(cse,canonicalize,tosa-to-linalg)'"));
  TempFolder folder;
  clickButton("Export…");
  EXPECT_THAT(named<QPlainTextEdit>("Preview").toPlainText().toStdString(), HasSubstr("tosa.select"));
  answerFileDialog(folder.path() / "bug.mlir");
  clickButton("&Save");
  EXPECT_THAT(readFile(folder.path() / "bug.mlir"),
              HasSubstr("mlir-opt-15 bug.mlir --pass-pipeline='func.func(tosa-to-linalg)'"));
  EXPECT_THAT(named<QLabel>("Verdict").text().toStdString(), HasSubstr("bug.mlir. Verified"));
}

TEST_F(Window, ExportsTheGraphByKey) {
  openCase("select-scalar-indexing-map");
  TempFolder folder;
  answerFileDialog(folder.path() / "graph.svg");
  press(Qt::Key_G, Qt::ControlModifier);
  EXPECT_THAT(readFile(folder.path() / "graph.svg"), HasSubstr("operand 2"));
}

TEST_F(Window, StaysUsableAfterAnUnknownPass) {
  openCase("select-scalar-indexing-map");
  press(Qt::Key_L, Qt::ControlModifier);
  type("<b>cze</b>");
  press(Qt::Key_Return);
  EXPECT_THAT(problem(), HasSubstr("pipeline is not valid"));
  press(Qt::Key_L, Qt::ControlModifier);
  type("cze");
  press(Qt::Key_Return);
  EXPECT_EQ(problem(), "mlir-opt-15 has no pass 'cze'. Did you mean 'cse'?");
  press(Qt::Key_L, Qt::ControlModifier);
  type("cse");
  press(Qt::Key_F5);
  EXPECT_EQ(problem(), "");
  EXPECT_THAT(passNames(*session().run.trace()), ElementsAre("cse"));
}

TEST_F(Window, MarksTheLineOfASyntaxErrorAndKeepsMarkupAsText) {
  open({.sources = {fileWith("func.func @f() {\n  call @\"<img src=x>\"() : () -> ()\n  return\n}\n")},
        .pipeline = "cse"});
  settle();
  EXPECT_THAT(pageText("Findings"), HasSubstr("<img src=x>"));
  EXPECT_EQ(named<CodeView>("Text").selectedLines().at(0).first, 2);
}

TEST_F(Window, NamesAMissingFileOrTool) {
  open({.sources = {"absent.mlir"}});
  settle();
  EXPECT_THAT(problem(), HasSubstr("Cannot read 'absent.mlir'"));
  open({.tool = "absent-opt", .example = "blur"});
  settle();
  EXPECT_THAT(problem(), HasSubstr("'absent-opt' is not on PATH"));
}

TEST_F(Window, ShowsStepsDuringAHangUntilStopIsClicked) {
  Recipe hang = loadCase("int-range-nested-while").recipe();
  std::string input = fileWith(readFile(hang.input));
  open({.sources = {input}, .pipeline = hang.stages[0].pipeline});
  waitFor([&] { return session().run.runningPass() == "int-range-optimizations"; });
  EXPECT_THAT(passNames(*session().run.trace()), ElementsAre("cse"));
  clickButton("Stop");
  EXPECT_THAT(named<QLabel>("Status").text().toStdString(), StartsWith("Stopped in step 2 of 3"));
  EXPECT_FALSE(isRunning(input));
}

TEST_F(Window, ADroppedFileSuggestsItsToolAndNeedsOnlyRun) {
  open({});
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(QString::fromStdString(loadCase("slice-ok").input))});
  QDragEnterEvent enter({200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop({200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &enter);
  QApplication::sendEvent(window.get(), &drop);
  settle();
  EXPECT_EQ(named<QComboBox>("Tool").currentText(), "torch-mlir-opt");
  EXPECT_THAT(passNames(*session().run.trace()), IsEmpty());
  clickButton("Run");
  EXPECT_THAT(pageText("Findings"), HasSubstr("ran without an error"));

  open({});
  clickButton("input.mlir"); // The empty window now offers it as a recent file.
  EXPECT_EQ(session().run.recipe().input, loadCase("slice-ok").input);
}

TEST_F(Window, OffersTheExamplesWhenEmpty) {
  open({});
  clickButton("A matmul whose sizes disagree");
  EXPECT_THAT(pageText("Findings"), HasSubstr("Loop d2 has size 16 in operand 0, but size 10 in operand 1."));
}

} // namespace
} // namespace lowerscope
