#include "test/gui/WindowTest.h"
#include "test/support/Program.h"

namespace lowerscope {
namespace {

TEST_F(Window, AsksBeforeAFilesPipelineWritesAnything) {
  TempFolder folder;
  std::string victim = folder.add("victim.txt", "precious");
  open({.sources = {
            fileWith(replaceAll(readFile(testFile("faults/files/repro.mlir")), "victim.txt", victim))}});
  settle();
  answerQuestion(QMessageBox::Cancel);
  press(Qt::Key_F5);
  EXPECT_FALSE(session().run.recipeWasRun());
  EXPECT_EQ(readFile(victim), "precious");

  answerDialog<QMessageBox>([](QMessageBox &box) {
    EXPECT_THAT(box.text().toStdString(), HasSubstr("victim.txt"));
    for (QAbstractButton *button : box.buttons())
      if (button->text() == "Run it")
        QTest::mouseClick(button, Qt::LeftButton);
  });
  clickButton("Run");
  EXPECT_THAT(readFile(victim), HasSubstr("func.func"));
}

TEST_F(Window, ReplaysALogOnceItsToolIsNamed) {
  std::string input = testFile("faults/commands/a.mlir");
  open({.sources = {
            fileWith(runToEnd({.program = findProgram("mlir-opt-22"),
                               .arguments = {input, "--convert-arith-to-llvm", "--mlir-print-ir-before-all",
                                             "--mlir-print-ir-after-all"}},
                              {})
                         .errors,
                     "run.log")}});
  settle();
  EXPECT_EQ(session().navigation.shown()->diff->changes.at(0).evidence, Evidence::Inferred);
  press(Qt::Key_T, Qt::ControlModifier);
  type("mlir-opt-22");
  press(Qt::Key_Return);
  EXPECT_EQ(problem(), "");
  EXPECT_EQ(session().navigation.step(), 1);
  EXPECT_EQ(session().navigation.shown()->diff->changes.at(0).evidence, Evidence::Exact);
  EXPECT_THAT(session().run.trace()->toolVersions[0], HasSubstr("22."));
}

TEST_F(Window, MarksAGuessedType) {
  open({.sources = {
            fileWith(replaceAll(readFile(testFile("faults/advice/load.log")), "arith.addi", "fir.combine"),
                     "run.log")}});
  settle();
  session().navigation.select({1, opNamed(*session().navigation.shown()->diff->after, "fir.load")});
  settle();
  EXPECT_THAT(pageText("Inspector"), HasSubstr("(guessed)"));
  EXPECT_THAT(canvas().slice()->nodes.at(nodeTitled("fir.load")).text(), HasSubstr("(guessed)"));
}

TEST_F(Window, ShowsNoLocationsInTheNodesOfAFileThatHasNotRun) {
  open({.sources = {fileWith(
            "func.func @f(%a: !torch.vtensor<[13],f32>) -> !torch.vtensor {\n  %n = torch.constant.int 13 "
            "loc(#loc4)\n  %0 = torch.prim.ListConstruct %n : (!torch.int) -> !torch.list<int> loc(#loc4)\n  "
            "%1 = torch.aten.view %a, %0 : !torch.vtensor<[13],f32>, !torch.list<int> -> !torch.vtensor "
            "loc(#loc4)\n  return %1 : !torch.vtensor\n}\n#loc4 = loc(\"m.py\":1:1)\n")}});
  settle();
  EXPECT_THAT(canvas().slice()->nodes.at(nodeTitled("torch.aten.view")).text(), HasSubstr("\n[13]\n"));
}

} // namespace
} // namespace lowerscope
