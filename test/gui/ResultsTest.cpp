#include "test/gui/WindowTest.h"

#include "views/findings/ErrorChart.h"

namespace lowerscope {
namespace {

TEST_F(Window, CheckingResultsMarksTheStepsAndOpensOnTheWrongOp) {
  openCase("while-duplicate-forward");
  press(Qt::Key_F6);
  clickButton("Check");
  EXPECT_EQ(session().navigation.step(), 2);
  EXPECT_EQ(session().findings.report()->execution->steps[1].verdict, Verdict::Agrees);
  EXPECT_EQ(session().findings.report()->execution->steps[2].verdict, Verdict::Differs);
  for (const char *part :
       {"canonicalize changes what", "expected", "first", "worst", "error", "The error over 4"})
    EXPECT_THAT(pageText("Findings"), HasSubstr(part));
  clickButton("Reduce");
  EXPECT_THAT(named<QLabel>("Reduction").text().toStdString(), HasSubstr("1 pass"));
  EXPECT_THAT(pageText("Findings"), HasSubstr("canonicalize changes what"));
}

TEST_F(Window, NothingIsGreenWhileResultsAreChecked) {
  open({.example = "blur"});
  settle();
  std::vector<size_t> verdicts;
  QObject::connect(&session().run, &RunModel::runStateChanged, window.get(), [&] {
    if (!session().findings.checkProgress())
      return;
    verdicts.push_back(session().findings.resultsSoFar().size());
    EXPECT_THAT(pageText("Findings"), testing::AllOf(HasSubstr("Checking results"), Not(HasSubstr("✓"))));
  });
  press(Qt::Key_F6);
  named<QLineEdit>("Trials").setText("12");
  named<QLineEdit>("Seed").setText("7");
  clickButton("Check");
  QObject::disconnect(&session().run, &RunModel::runStateChanged, window.get(), nullptr);
  EXPECT_THAT(verdicts, testing::IsSupersetOf({0, 1, 2, 3}));
  EXPECT_THAT(pageText("Findings"), testing::AllOf(HasSubstr("✓"), HasSubstr("on 12 inputs")));
  EXPECT_EQ(session().findings.report()->execution->spec.seed, 7);
}

TEST_F(Window, ChartsTheErrorByStepAndByOpAndSavesIt) {
  openCase("fusion-overwrites-pivot");
  auto &chart = named<ErrorChart>("Error chart");
  EXPECT_FALSE(chart.isVisible());
  press(Qt::Key_F6);
  clickButton("Check");
  ASSERT_EQ(chart.rows().size(), 2);
  EXPECT_EQ(chart.rows()[0][1].error, 0);
  EXPECT_GT(chart.rows()[0][2].error, 0.1);
  EXPECT_THAT(named<QTextBrowser>("Findings").toHtml().toStdString(), HasSubstr("data:image/png"));
  click(chart, chart.areaOf(1, 0).center().toPoint());
  EXPECT_EQ(selectedName(), "affine.load");
  press(Qt::Key_Up);
  press(Qt::Key_Right);
  EXPECT_EQ(session().navigation.step(), 1);

  window->activateWindow();
  waitFor([&] { return window->isActiveWindow(); });
  TempFolder folder;
  std::string saved = folder.path() / "results.lscope";
  answerFileDialog(saved);
  press(Qt::Key_S, Qt::ControlModifier);
  open({.sources = {saved}});
  settle();
  EXPECT_EQ(problem(), "");
  EXPECT_THAT(pageText("Findings"), HasSubstr("affine-loop-fusion changes what the affine.store"));
  EXPECT_EQ(named<ErrorChart>("Error chart").rows().size(), 2);
}

TEST_F(Window, CheckingResultsTakesShapesAndSaysWhatIsWrongWithThem) {
  openCase("view-dynamic-to-static");
  press(Qt::Key_F6);
  named<QLineEdit>("Shapes").setText("60");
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
  EXPECT_EQ(session().run.trace()->steps[session().navigation.step()].pass, "B: tosa-to-linalg");
  EXPECT_EQ(session().run.trace()->steps[session().navigation.shown()->diff->from].pass, "A: tosa-to-linalg");
  EXPECT_THAT(pageText("Findings"), HasSubstr("tosa-to-linalg fails in A, and ends well in B."));
  clickButton("Back to the run");
  EXPECT_EQ(selectedName(), "linalg.generic");
}

} // namespace

} // namespace lowerscope
