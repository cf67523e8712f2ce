#include "core/support/Files.h"
#include "passes/config/Resources.h"
#include "passes/driver/Programs.h"
#include "test/gui/WindowTest.h"
#include "views/common/Theme.h"
#include "views/editor/CodeEditor.h"

#include <QSignalSpy>
#include <QStatusBar>

namespace lowerscope {
namespace {

namespace fs = std::filesystem;

constexpr const char *twoOps = "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {\n"
                               "  %e = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>\n"
                               "  %a = tosa.abs %e : (tensor<4xf32>) -> tensor<4xf32>\n"
                               "  return %a : tensor<4xf32>\n"
                               "}\n";

class Editing : public Window {
protected:
  void runOn(const std::string &content, const std::string &tool = "") {
    input = fileWith(content, "größe & co.mlir");
    open({.sources = {input},
          .tool = tool,
          .pipeline = "func.func(tosa-to-linalg,cse,linalg-fuse-elementwise-ops)"});
    settle();
  }

  CodeEditor &editor() { return named<CodeEditor>("Editor"); }

  void replace(const QString &old, const QString &fresh) {
    editor().moveCursor(QTextCursor::Start);
    ASSERT_TRUE(editor().find(old));
    type(fresh);
  }

  std::string lastIr() { return session().run.trace()->steps.back().ir->text; }
  std::string sinceLastRun() { return labelText("Since the last run"); }

  void afterNextRun(const std::function<void()> &change) {
    QSignalSpy replaced(&session().run, &RunModel::traceReplaced);
    change();
    waitFor([&] { return !replaced.empty(); });
    settle();
  }

  std::string input;
};

TEST_F(Editing, RunsWithoutSavingAndSavesTheFileAsItWas) {
  std::string bytes = concat(byteOrderMark, "// größe\xC2\xA0\r\n", replaceAll(twoOps, "\n", "\r\n"));
  runOn(bytes);
  fs::permissions(input, fs::perms::owner_all);
  press(Qt::Key_F2);
  replace("tosa.exp", "tosa.log");
  press(Qt::Key_F5);
  EXPECT_THAT(lastIr(), HasSubstr("math.log"));
  EXPECT_THAT(sinceLastRun(), HasSubstr("In the input: 1 tosa.exp became tosa.log."));
  choose("copy command");
  EXPECT_THAT(window->statusBar()->currentMessage().toStdString(), HasSubstr("save your edits first"));
  editor().setFocus();
  EXPECT_EQ(readFile(input), bytes);
  EXPECT_TRUE(window->isWindowModified());

  press(Qt::Key_S, Qt::ControlModifier);
  EXPECT_EQ(readFile(input), replaceAll(bytes, "exp", "log"));
  EXPECT_EQ(fs::status(input).permissions(), fs::perms::owner_all);
  EXPECT_FALSE(window->isWindowModified());

  while (editor().document()->isUndoAvailable())
    press(Qt::Key_Z, Qt::ControlModifier);
  press(Qt::Key_F5);
  EXPECT_THAT(lastIr(), HasSubstr("math.exp"));
}

TEST_F(Editing, MarksAnErrorOnItsLineWhileTyping) {
  runOn(twoOps);
  press(Qt::Key_F2);
  replace("abs %e", "abs %nope");
  waitFor([&] { return contains(labelText("Errors"), "undeclared SSA value"); });
  editor().moveCursor(QTextCursor::Start);
  press(Qt::Key_F8);
  EXPECT_EQ(editor().textCursor().blockNumber(), 2);
  EXPECT_EQ(editor().extraSelections().at(1).cursor.selectedText(), "%nope");
  replace("%nope", "%e");
  waitFor([&] { return editor().extraSelections().empty(); });
}

TEST_F(Editing, MarksTheOpThatTheRunFailedOn) {
  openCase("select-scalar-indexing-map");
  press(Qt::Key_F2);
  EXPECT_EQ(editor().textCursor().blockNumber(), 2);
  waitFor([&] { return contains(labelText("Errors"), "tosa-to-linalg: The map for operand 2"); });
}

TEST_F(Editing, AsksBeforeChangesAreLost) {
  runOn(twoOps);
  press(Qt::Key_F2);
  replace("tosa.exp", "tosa.log");
  answerQuestion(QMessageBox::Cancel);
  EXPECT_FALSE(window->close());
  answerQuestion(QMessageBox::Cancel);
  choose("example loop nest");
  EXPECT_EQ(session().run.recipe().input, input);
  EXPECT_THAT(editor().text(), HasSubstr("tosa.log"));

  writeFile(input, "// theirs\n");
  answerQuestion(QMessageBox::Cancel);
  clickButton("Save");
  EXPECT_EQ(readFile(input), "// theirs\n");

  answerQuestion(QMessageBox::Discard);
  choose("example loop nest");
  EXPECT_THAT(editor().text(), HasSubstr("affine.for"));
  EXPECT_EQ(readFile(input), "// theirs\n");
}

TEST_F(Editing, RefusesAFileThatItWouldDamage) {
  runOn(concat("// gr\xF6\xDF\n", twoOps));
  press(Qt::Key_F2);
  EXPECT_TRUE(editor().isReadOnly());
  EXPECT_THAT(editor().placeholderText().toStdString(), HasSubstr("not UTF-8"));
}

TEST_F(Editing, ContinuesFromAnEditedStepAndGoesBack) {
  runOn(twoOps);
  press(Qt::Key_F2, Qt::ShiftModifier);
  replace("math.exp", "math.sin");
  clickButton("Continue from here");
  EXPECT_THAT(passNames(*session().run.trace()), ElementsAre("cse", "linalg-fuse-elementwise-ops"));
  EXPECT_THAT(lastIr(), HasSubstr("math.sin"));
  editor().setFocus();
  replace("math.sin", "math.cos");
  press(Qt::Key_F5);
  EXPECT_THAT(lastIr(), HasSubstr("math.cos"));
  clickButton("Back to the whole run");
  EXPECT_THAT(lastIr(), HasSubstr("math.exp"));
  EXPECT_THAT(editor().text(), HasSubstr("math.cos"));
  EXPECT_EQ(readFile(input), twoOps);
}

TEST_F(Editing, AFailedStepCanBeMendedByHand) {
  Recipe recipe = loadCase("select-scalar-indexing-map").recipe();
  open({.sources = {recipe.input},
        .tool = "mlir-opt-15",
        .pipeline = "func.func(tosa-to-linalg,linalg-fuse-elementwise-ops)"});
  settle();
  press(Qt::Key_F2, Qt::ShiftModifier);
  replace("affine_map<() -> ()>", "affine_map<(a, b, c, d) -> ()>");
  press(Qt::Key_F5);
  EXPECT_THAT(passNames(*session().run.trace()), ElementsAre("linalg-fuse-elementwise-ops"));
  EXPECT_EQ(session().findings.report()->outcome, Outcome::Ok);
}

TEST_F(Editing, WatchKeepsTheStepAndTheOpEvenThroughATypingMistake) {
  runOn(twoOps);
  session().navigation.goToOp({2, opNamed(*session().run.analysis()->plainSnapshot(2), "math.absf")});
  clickButton("Watch");
  std::string longer =
      replaceAll(twoOps, "  %e = tosa.exp %x",
                 "  %n = tosa.floor %x : (tensor<4xf32>) -> tensor<4xf32>\n  %e = tosa.exp %n");
  afterNextRun([&] { writeFile(input, longer); });
  EXPECT_EQ(session().navigation.step(), 2);
  EXPECT_EQ(selectedName(), "math.absf");
  EXPECT_THAT(sinceLastRun(), HasSubstr("1 tosa.floor was added"));

  afterNextRun([&] { writeFile(input, replaceAll(longer, "%n = ", "%m = ")); });
  EXPECT_THAT(sinceLastRun(), HasSubstr("It now fails on the input."));
  EXPECT_EQ(session().navigation.step(), 0);

  afterNextRun([&] { writeFile(input, twoOps); });
  EXPECT_THAT(sinceLastRun(), HasSubstr("It no longer fails."));
  EXPECT_EQ(session().navigation.step(), 2);
  EXPECT_EQ(selectedName(), "math.absf");
  clickButton("Show the difference");
  EXPECT_TRUE(session().run.trace()->isComparison);
}

TEST_F(Editing, WatchNoticesAChangeThatWasMadeWhileTheReductionWasOpen) {
  std::string faulty = readFile(bundledFile("examples/mismatched-matmul.mlir"));
  input = fileWith(faulty);
  open({.sources = {input}, .pipeline = "canonicalize"}, {.watch = true});
  settle();
  clickButton("Reduce");
  writeFile(input, twoOps);
  press(Qt::Key_B, Qt::ControlModifier);
  waitFor([&] { return contains(sinceLastRun(), "It no longer fails."); });
}

TEST_F(Editing, ADeletedFileStaysInTheEditorAndIsWatchedForItsReturn) {
  runOn(twoOps);
  clickButton("Watch");
  press(Qt::Key_F2);
  fs::remove(input);
  press(Qt::Key_F5);
  EXPECT_THAT(problem(), HasSubstr("Cannot read"));
  EXPECT_EQ(editor().text(), twoOps);
  afterNextRun([&] { writeFile(input, replaceAll(twoOps, "exp", "log")); });
  EXPECT_THAT(editor().text(), HasSubstr("tosa.log"));
}

TEST_F(Editing, WatchSaysWhatItLeftOutAndLeavesAnOpenStepAlone) {
  runOn(twoOps);
  clickButton("Watch");
  press(Qt::Key_F2, Qt::ShiftModifier);
  named<QLineEdit>("Pipeline").setText("cse");
  afterNextRun([&] { writeFile(input, concat(twoOps, "// one\n")); });
  EXPECT_THAT(problem(), HasSubstr("Press F5 to run the one above"));
  EXPECT_EQ(named<QLineEdit>("Pipeline").text(), "cse");
  EXPECT_THAT(editor().text(), HasSubstr("linalg.generic"));

  press(Qt::Key_F2);
  replace("tosa.exp", "tosa.log");
  afterNextRun([&] { writeFile(input, concat(twoOps, "// two\n")); });
  EXPECT_THAT(problem(), HasSubstr("Watch ran the unsaved text"));
}

TEST_F(Editing, AFileThatIsSavedUnderANewNameBecomesTheInput) {
  open({.example = "blur"});
  settle();
  press(Qt::Key_F2);
  TempFolder folder;
  answerFileDialog(folder.path() / "mine.mlir");
  clickButton("Save as");
  EXPECT_EQ(session().run.recipe().input, folder.path() / "mine.mlir");
  EXPECT_EQ(readFile(folder.path() / "mine.mlir"), readFile(bundledFile("examples/blur.mlir")));
}

TEST_F(Editing, AStepOfALogIsContinuedWithTheChosenToolFromAnyView) {
  open({.sources = {bundledFile("tours/indexing-map/mask.log")}});
  settle();
  named<QComboBox>("Tool").setCurrentText("mlir-opt-16");
  session().navigation.goTo({1});
  settle();
  press(Qt::Key_F2, Qt::ShiftModifier);
  replace("tosa.exp", "tosa.log");
  press(Qt::Key_3, Qt::ControlModifier);
  press(Qt::Key_F5);
  EXPECT_THAT(lastIr(), HasSubstr("math.log"));
}

TEST_F(Editing, CheckedResultsAreCheckedAgainEvenAfterATypingMistake) {
  std::string faulty = readFile(bundledFile("tours/negative-index/pick.mlir"));
  runOn(faulty);
  session().findings.checkResults({.inputs = {"1x4x1xf32=1,2,3,4", "1x2xi32=0,-1"}});
  settle();
  clickButton("Watch");
  afterNextRun([&] { writeFile(input, replaceAll(faulty, "%cells =", "%cell =")); });
  afterNextRun([&] { writeFile(input, faulty); });
  EXPECT_EQ(session().findings.report()->outcome, Outcome::RuntimeError);
  afterNextRun([&] { writeFile(input, readFile(bundledFile("tours/negative-index/pick-wrapped.mlir"))); });
  EXPECT_THAT(sinceLastRun(), HasSubstr("It no longer fails."));
  EXPECT_NE(session().findings.report()->execution, nullptr);
}

TEST_F(Editing, ColoursWhatIsInSightWithoutChangingIt) {
  runOn(twoOps);
  press(Qt::Key_F2);
  editor().grab();
  QTextBlock line = editor().document()->findBlockByNumber(1);
  EXPECT_TRUE(std::ranges::any_of(line.layout()->formats(), [&](const QTextLayout::FormatRange &range) {
    return range.start == line.text().indexOf("tosa.exp") && range.format.foreground() == theme().keyword;
  }));
  EXPECT_FALSE(window->isWindowModified());
  EXPECT_FALSE(editor().document()->isUndoAvailable());
}

TEST_F(Editing, WatchRunsARebuiltTool) {
  TempFolder build;
  auto install = [&](const char *tool) {
    writeFile(build.path() / "my-opt", concat("#!/bin/sh\nexec ", findProgram(tool), " \"$@\"\n"));
    fs::permissions(build.path() / "my-opt", fs::perms::owner_all);
  };
  install("mlir-opt-15");
  open({.sources = {loadCase("select-scalar-indexing-map").input},
        .tool = build.path() / "my-opt",
        .pipeline = "func.func(cse,tosa-to-linalg)"},
       {.watch = true});
  settle();
  afterNextRun([&] { install("mlir-opt-16"); });
  EXPECT_THAT(sinceLastRun(), HasSubstr("It no longer fails."));
  EXPECT_EQ(session().navigation.step(), 2);
  EXPECT_EQ(selectedName(), "linalg.generic");
}

} // namespace

} // namespace lowerscope
