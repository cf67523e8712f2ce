#include "passes/config/UserConfig.h"
#include "passes/driver/Programs.h"
#include "test/gui/WindowTest.h"

namespace lowerscope {
namespace {

class PipelineEditor : public Window {
protected:
  void openOn(const std::string &pipeline) {
    open({.sources = {tosaMatmul()}, .pipeline = pipeline});
    settle();
    press(Qt::Key_F4);
  }

  QLineEdit &field() { return named<QLineEdit>("Pipeline"); }
  std::string text() { return field().text().toStdString(); }

  static std::vector<std::string> rowsOf(QAbstractItemView &list, int column = 0) {
    std::vector<std::string> rows;
    rows.reserve(list.model()->rowCount());
    for (int row = 0; row < list.model()->rowCount(); ++row)
      rows.push_back(list.model()->index(row, column).data().toString().toStdString());
    return rows;
  }

  std::vector<std::string> passes() { return rowsOf(named<QTreeWidget>("Passes in the pipeline")); }
};

TEST_F(PipelineEditor, TheTextAndTheListFollowEachOther) {
  openOn("cse,func.func(canonicalize),symbol-dce");
  press(Qt::Key_Down, Qt::ControlModifier);
  EXPECT_EQ(text(), "func.func(canonicalize),cse,symbol-dce");
  press(Qt::Key_Space);
  EXPECT_EQ(text(), "func.func(canonicalize),symbol-dce");
  field().setText("sccp," + field().text());
  settle();
  EXPECT_THAT(passes(), ElementsAre("sccp", "canonicalize", "cse", "symbol-dce"));
  EXPECT_THAT(pageText("Docs of the pass"), HasSubstr("Canonicalize operations"));
  press(Qt::Key_Delete);
  press(Qt::Key_Space);
  clickButton("Copy");
  EXPECT_EQ(QApplication::clipboard()->text(), "builtin.module(sccp,cse,symbol-dce)");

  field().setText("sccp,func.func(");
  settle();
  EXPECT_THAT(problem(), HasSubstr("never closed"));
  EXPECT_FALSE(named("Passes in the pipeline").isEnabled());
}

TEST_F(PipelineEditor, AddsAPassWithItsNestingAndRuns) {
  openOn("cse");
  named("Filter passes").setFocus();
  type("tosa named");
  press(Qt::Key_Return);
  EXPECT_EQ(text(), "cse,func.func(tosa-to-linalg-named)");
  press(Qt::Key_F5);
  EXPECT_THAT(labelText("What the step did"), StartsWith("1 tosa.matmul became linalg.batch_matmul"));
}

TEST_F(PipelineEditor, CompletesPassesOptionsAndValues) {
  openOn("cse");
  field().setFocus();
  auto complete = [&](const QString &typed) -> std::string {
    // The offscreen platform makes a popup the active window, and leaves it so when it closes.
    QApplication::setActiveWindow(field().window());
    QTest::keyClicks(&field(), typed);
    settle();
    auto *popup = qobject_cast<QAbstractItemView *>(QApplication::activePopupWidget());
    if (!popup)
      return "Nothing is offered.";
    std::string description = rowsOf(*popup, 1).at(0);
    QTest::keyClick(popup, Qt::Key_Tab);
    settle();
    return description;
  };
  field().end(false);
  EXPECT_EQ(complete(",canon"), "Canonicalize operations");
  complete("{regi");
  EXPECT_THAT(complete("ag"), HasSubstr("block merging"));
  EXPECT_EQ(text(), "cse,canonicalize{region-simplify=aggressive");
}

TEST_F(PipelineEditor, ExpandsANamedPipelineOfACommand) {
  open({.commandLine = concat("torch-mlir-opt ", loadCase("slice-ok").input,
                              " --torch-decompose-complex-ops "
                              "--torch-backend-to-linalg-on-tensors-backend-pipeline | mlir-opt-22 --cse")});
  settle();
  std::string result = session().run.trace()->steps.back().ir->text;
  press(Qt::Key_F4);
  press(Qt::Key_Down);
  clickButton("Expand");
  EXPECT_THAT(passes(), Contains("convert-torch-to-linalg"));
  EXPECT_THAT(text(), testing::AllOf(HasSubstr("func.func(torch-decompose-complex-ops,"),
                                     HasSubstr("| mlir-opt-22 --cse"), Not(HasSubstr("backend-pipeline"))));
  press(Qt::Key_F5);
  EXPECT_EQ(session().run.trace()->steps.back().ir->text, result);
}

TEST_F(PipelineEditor, ListsThePassesThatWouldChangeTheShownStep) {
  openOn("func.func(tosa-to-linalg-named)");
  clickButton("Which passes");
  EXPECT_THAT(rowsOf(named<QTreeWidget>("Passes of the tool")),
              testing::AllOf(Contains("linalg-generalize-named-ops"), Not(Contains("tosa-to-linalg-named"))));
  EXPECT_THAT(labelText("Passes tried"), HasSubstr("would change the IR after step 1"));
}

TEST_F(PipelineEditor, DoesNotAskAToolThatOnlyAFileHasNamed) {
  TempFolder folder;
  std::string tool = folder.add("their-opt", concat("#!/bin/sh\ntouch ", folder.path().string(), "/ran\n"));
  std::filesystem::permissions(tool, std::filesystem::perms::owner_all);
  open({.sources = {fileWith(concat("// RUN: ", tool, " %s --cse\n", readFile(tosaMatmul())))}});
  settle();
  field().setText(QString::fromStdString(session().run.hints().runLines.at(0).command));
  answerQuestion(QMessageBox::Cancel);
  press(Qt::Key_F4);
  press(Qt::Key_F2);
  QTest::qWait(600);
  settle();
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "ran"));
}

TEST_F(PipelineEditor, SavedPresetsAndToolsAreThereNextTime) {
  std::string tool = findProgram("mlir-opt-22");
  open({.sources = {tosaMatmul()}, .tool = tool, .pipeline = "cse,sccp"});
  settle();
  choose("save this tool");
  answerDialog<QInputDialog>([](QInputDialog &dialog) {
    dialog.setTextValue("mine & <b>");
    dialog.accept();
  });
  choose("save as a preset");

  open({});
  EXPECT_GE(named<QComboBox>("Tool").findText(QString::fromStdString(tool)), 0);
  choose("presets: mine & <b>");
  EXPECT_EQ(text(), "cse,sccp");
  EXPECT_EQ(named<QComboBox>("Tool").currentText().toStdString(), tool);
  choose("forget mine");
  EXPECT_THAT(userConfig().presets, IsEmpty());
}

} // namespace

} // namespace lowerscope
