#include "test/support/Compilers.h"
#include "views/session/FindingsModel.h"

#include <QSignalSpy>

namespace lowerscope {
namespace {

Recipe matmulRecipe() {
  return {.input = tosaMatmul(), .stages = {{.pipeline = "func.func(tosa-to-linalg-named),cse"}}};
}

template <typename Condition> void await(Condition condition) {
  ASSERT_TRUE(QTest::qWaitFor(condition, 60'000));
}

TEST(RunModel, OpensWithoutRunningThenRecordsAndGoesBack) {
  RunModel run;
  QSignalSpy completed(&run, &RunModel::traceCompleted), problems(&run, &RunModel::problem);
  run.open({.input = tosaMatmul()});
  await([&] { return run.trace() && !run.isRunning(); });
  EXPECT_EQ(run.trace()->steps.size(), 1);
  EXPECT_FALSE(run.recipeWasRun());
  RunModel::Kept opened = run.keep();

  completed.clear();
  run.record(matmulRecipe());
  EXPECT_TRUE(run.isRunning());
  await([&] { return !run.isRunning(); });
  EXPECT_EQ(completed.size(), 1);
  EXPECT_THAT(passNames(*run.trace()), ElementsAre("tosa-to-linalg-named", "cse"));
  EXPECT_TRUE(run.recipeWasRun());

  run.open({.input = "no-such-file.mlir"});
  await([&] { return !run.isRunning(); });
  EXPECT_THAT(problems.back()[0].toString().toStdString(), HasSubstr("no-such-file.mlir"));
  EXPECT_EQ(run.trace()->steps.size(), 3);
  run.restore(opened);
  EXPECT_EQ(run.trace()->steps.size(), 1);
}

TEST(NavigationModel, KeepsTheSelectionOnWhatAnOpBecomesAndForgetsItWithTheTrace) {
  RunModel run;
  NavigationModel navigation(run);
  run.restore({recordRecipe(matmulRecipe())});
  auto show = [&](int step) {
    navigation.goToStep(step);
    await([&] { return navigation.shown() && navigation.shown()->diff->to == step; });
  };
  auto selectedName = [&] {
    return navigation.shown()->snapshotOf(navigation.selection()).ops[navigation.selection().op].name;
  };
  show(0);
  navigation.select({0, opNamed(*navigation.shown()->diff->after, "tosa.matmul")});
  show(2);
  EXPECT_EQ(selectedName(), "linalg.batch_matmul");
  show(0);
  EXPECT_EQ(selectedName(), "tosa.matmul");

  run.restore({recordRecipe(matmulRecipe())});
  EXPECT_EQ(navigation.selection(), OpRef());
}

TEST(FindingsModel, ExaminesAFinishedRunAndGoesToItsFailure) {
  RunModel run;
  NavigationModel navigation(run);
  FindingsModel findings(run, navigation);
  run.record(loadCase("select-scalar-indexing-map").recipe());
  await([&] { return findings.finding() && navigation.shown() && navigation.selection() != OpRef(); });
  EXPECT_EQ(findings.finding()->explanation.kind, FindingKind::IndexingMap);
  EXPECT_EQ(navigation.step(), findings.finding()->step);

  run.record(matmulRecipe());
  await([&] { return !run.isRunning() && findings.report(); });
  EXPECT_THAT(findings.report()->findings, IsEmpty());
  EXPECT_EQ(findings.finding(), nullptr);
}

} // namespace
} // namespace lowerscope
