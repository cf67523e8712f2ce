#include "test/gui/WindowTest.h"
#include "views/steps/StepRows.h"
#include "views/steps/StepsPanel.h"

namespace lowerscope {
namespace {

TEST_F(Window, ADispatchIsReadInTheTableAndThenShownAloneWhileStepping) {
  open({.sources = {testFile("inputs/iree/mlp.mlir")}, .preset = "iree-cpu"});
  settle();
  const auto &rows = static_cast<StepListModel *>(named<QListView>("Steps").model())->rows();
  EXPECT_EQ(std::ranges::count(rows, StepRow::PhaseFold, &StepRow::kind), 12);
  EXPECT_EQ(std::ranges::count(rows, "iree-op-pipeline-adaptor", &StepRow::text), 0);

  press(Qt::Key_I, Qt::ControlModifier);
  settle();
  press(Qt::Key_Down);
  EXPECT_THAT(pageText("Dispatch"),
              testing::AllOf(HasSubstr("stablehlo.dot_general mlp.py:13"), HasSubstr("stablehlo.add"),
                             HasSubstr("vector_reduction [0, 0, 4]")));
  press(Qt::Key_Return);
  settle();
  const Dispatch *chosen = session().navigation.dispatch();
  ASSERT_NE(chosen, nullptr);
  for (int turn = 0; turn < 6; ++turn) {
    EXPECT_THAT(chosen->steps, Contains(session().navigation.step()));
    EXPECT_EQ(named<QComboBox>("Function").currentText(), "@main_dispatch_1_matmul_4x10x32_f32");
    EXPECT_EQ(named<QComboBox>("Function").count(), 4);
    EXPECT_LT(session().navigation.shown()->rows.size(), 120);
    static_cast<StepsPanel *>(named("Steps").parentWidget())->move(1);
    settle();
  }
  click(named("Chosen dispatch"));
  settle();
  EXPECT_EQ(session().navigation.dispatch(), nullptr);
  EXPECT_GT(session().navigation.shown()->rows.size(), 200);

  named<QLineEdit>("Filter steps").setText("generic-vector");
  std::vector<std::string> listed;
  std::ranges::transform(rows, std::back_inserter(listed), &StepRow::text);
  EXPECT_THAT(listed, testing::IsSupersetOf({"executable-targets", "iree-hal-translate-all-executables",
                                             "iree-codegen-generic-vectorization"}));
}

} // namespace
} // namespace lowerscope
