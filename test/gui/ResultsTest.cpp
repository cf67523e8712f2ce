#include "test/gui/WindowTest.h"

namespace lowerscope {
namespace {

TEST_F(Window, CheckingResultsMarksTheStepsAndOpensOnTheWrongOp) {
  openCase("while-duplicate-forward");
  press(Qt::Key_F6);
  clickButton("Check");
  EXPECT_EQ(session().step(), 2);
  EXPECT_EQ(session().report()->execution->steps[1].verdict, Verdict::Agrees);
  EXPECT_EQ(session().report()->execution->steps[2].verdict, Verdict::Differs);
  for (const char *part : {"canonicalize changes what", "expected", "first", "worst", "█"})
    EXPECT_THAT(pageText("Findings"), HasSubstr(part));
  clickButton("Reduce");
  EXPECT_THAT(named<QLabel>("Reduction").text().toStdString(), HasSubstr("1 pass"));
  EXPECT_THAT(pageText("Findings"), HasSubstr("canonicalize changes what"));
}

TEST_F(Window, CheckingResultsTakesShapesAndSaysWhatIsMissing) {
  openCase("view-dynamic-to-static");
  press(Qt::Key_F6);
  clickButton("Check");
  EXPECT_THAT(problem(), HasSubstr("Argument 0 of @regroup"));
  window->activateWindow();
  waitFor([&] { return window->isActiveWindow(); });
  press(Qt::Key_F6);
  named<QLineEdit>("Shapes").setText("1x1x60");
  clickButton("Check");
  EXPECT_THAT(pageText("Findings"), HasSubstr("The 1x1x60 input fails an assertion"));
  EXPECT_EQ(selectedName(), "cf.assert");
}

TEST_F(Window, ComparingTwoVersionsOpensWhereTheyPart) {
  openCase("select-scalar-indexing-map");
  press(Qt::Key_F7);
  named<QComboBox>("Tool of B").setCurrentText("mlir-opt-16");
  clickButton("Compare");
  EXPECT_EQ(session().trace()->steps[session().step()].pass, "B: tosa-to-linalg");
  EXPECT_EQ(session().trace()->steps[session().shown()->diff->from].pass, "A: tosa-to-linalg");
  EXPECT_THAT(pageText("Findings"), HasSubstr("tosa-to-linalg fails in A, and ends well in B."));
  clickButton("Back to the run");
  EXPECT_EQ(selectedName(), "linalg.generic");
}

} // namespace

} // namespace lowerscope
