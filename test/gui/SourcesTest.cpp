#include "core/source/CommandLine.h"
#include "test/gui/WindowTest.h"

#include <QApplication>
#include <QClipboard>
#include <QListView>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QTimer>

namespace lowerscope {
namespace {

TEST_F(Window, ComparesTwoFilesWithNoTool) {
  std::string text = "func @f(%a: f32) -> f32 {\n  %r = old.neg %a : f32\n  return %r : f32\n}\n";
  open({.sources = {fileWith(text)}});
  settle();
  answerFileDialog(fileWith(replaceAll(text, "  return", "  old.print %r : f32\n  return"), "other.mlir"));
  press(Qt::Key_D, Qt::ControlModifier);
  EXPECT_EQ(problem(), "");
  EXPECT_THAT(describeChanges(*session().navigation.shown()->diff), ElementsAre(HasSubstr("old.print")));
  EXPECT_THAT(pageText("Findings"), HasSubstr("second file"));
}

TEST_F(Window, RunsAPastedCommandOfTwoStages) {
  open({});
  QApplication::clipboard()->setText(
      qstr(replaceAll(spellCommand(loadCase("cumsum-leaves-tm-tensor").recipe()), " | ", " \\\n  | ")));
  press(Qt::Key_L, Qt::ControlModifier);
  press(Qt::Key_V, Qt::ControlModifier);
  press(Qt::Key_Return);
  EXPECT_EQ(problem(), "");
  EXPECT_EQ(selectedName(), "tm_tensor.scan");
  QAbstractItemModel &steps = *named<QListView>("Steps").model();
  EXPECT_EQ(steps.match(steps.index(0, 0), Qt::DisplayRole, "| mlir-opt-22").size(), 1);
}

TEST_F(Window, OffersTheRunLinesAndChunksOfALitTestAndRunsNothingByItself) {
  open({.sources = {fileWith("// RUN: mlir-opt-22 %s -split-input-file -canonicalize | FileCheck "
                             "%s\nfunc.func private @fine()\n// -----\n" +
                             readFile(loadCase("transpose-fold-return-type").input))}});
  settle();
  EXPECT_THAT(session().run.trace()->toolVersions, IsEmpty());
  for (QPushButton *button : window->findChildren<QPushButton *>())
    if (button->isVisible() && button->text().startsWith("RUN lines"))
      button->menu()->actions().at(0)->trigger();
  press(Qt::Key_F5);
  EXPECT_THAT(passNames(*session().run.trace()), ElementsAre("canonicalize"));
  EXPECT_EQ(session().run.trace()->ending, Ending::Finished);
  auto &chunks = named<QComboBox>("Chunk");
  EXPECT_EQ(chunks.itemText(1), "Chunk 2 @to_row_major");
  chunks.setFocus();
  press(Qt::Key_Down);
  EXPECT_EQ(selectedName(), "func.return");
}

TEST_F(Window, ShowsALogWithItsInputMissingAndPicksAFunction) {
  std::string log = runToEnd({.program = findProgram("mlir-opt-22"),
                              .arguments = {testFile("inputs/three-functions.mlir"), "--cse",
                                            "--canonicalize", "--mlir-print-ir-after-all"}},
                             {})
                        .errors;
  open({.sources = {fileWith(log, "ci.log")}});
  settle();
  EXPECT_THAT(passNames(*session().run.trace()), ElementsAre("cse", "canonicalize"));
  EXPECT_EQ(nodeTitled("arith.addi"), none);
  named<QComboBox>("Function").setFocus();
  press(Qt::Key_End);
  EXPECT_NE(nodeTitled("arith.addi"), none);
  session().navigation.goToStep(0);
  settle();
  EXPECT_EQ(canvas().slice(), nullptr);
}

TEST_F(Window, SavesATraceAndAsksBeforeRunningItsCommand) {
  openCase("select-scalar-indexing-map");
  TempFolder folder;
  answerFileDialog(folder.path() / "run.lscope");
  press(Qt::Key_S, Qt::ControlModifier);
  open({.sources = {folder.path() / "run.lscope"}});
  settle();
  EXPECT_THAT(pageText("Findings"), HasSubstr("from tosa.select, input.mlir:3"));

  for (bool allows : {false, true}) {
    std::string question;
    QTimer::singleShot(0, [&] {
      auto *box = qobject_cast<QMessageBox *>(QApplication::activeModalWidget());
      question = box->text().toStdString();
      for (QAbstractButton *button : box->buttons())
        if ((button->text() == "Run it") == allows)
          QTest::mouseClick(button, Qt::LeftButton);
    });
    clickButton("Run");
    EXPECT_THAT(question, HasSubstr("mlir-opt-15 "));
    EXPECT_EQ(session().run.trace()->provenance, allows ? Provenance::Live : Provenance::Saved);
  }
}

} // namespace
} // namespace lowerscope
