#include "test/gui/WindowTest.h"

#include <QLabel>
#include <QTreeWidget>

namespace lowerscope {
namespace {

TEST_F(Window, ShowsSymptomAndCauseAndGoesToEither) {
  openCase("scaled-mm-blames-constant");
  EXPECT_EQ(selectedName(), "torch.constant.int");
  clickLink("Findings", "step 5, convert-torch-to-linalg");
  EXPECT_EQ(session().navigation.step(), 5);
  EXPECT_EQ(selectedName(), "torch.aten._scaled_mm");
  press(Qt::Key_E);
  EXPECT_EQ(session().navigation.step(), 17);
  press(Qt::Key_C);
  EXPECT_EQ(session().navigation.step(), 5);
}

TEST_F(Window, OpensOnASilentFault) {
  openCase("view-merges-batch");
  EXPECT_EQ(selectedName(), "tensor.cast");
  EXPECT_THAT(pageText("Findings"), HasSubstr("assumes that dimension 1 is 1"));
}

TEST_F(Window, AppliesARepairThatItHasRun) {
  openCase("matmul-needs-named-pass");
  clickButton("Find a repair");
  EXPECT_THAT(named<QLabel>("Repair").text().toStdString(), StartsWith("Insert tosa-to-linalg-named"));
  EXPECT_EQ(session().findings.report()->outcome, Outcome::Legalize);
  clickButton("Apply and run");
  EXPECT_EQ(session().findings.report()->outcome, Outcome::Ok);
  EXPECT_THAT(passNames(*session().run.trace()), Contains("tosa-to-linalg-named"));
}

TEST_F(Window, ListsUnsupportedOpsAndSelectsThem) {
  openCase("quant-not-bufferized");
  press(Qt::Key_U, Qt::ControlModifier);
  auto &list = named<QTreeWidget>("Unsupported ops");
  ASSERT_EQ(list.topLevelItemCount(), 3);
  click(*list.viewport(), list.visualItemRect(list.topLevelItem(2)).center());
  EXPECT_EQ(selectedName(), "arith.fptosi");
  EXPECT_THAT(pageText("Unsupported op"), HasSubstr("input.mlir:2"));
}

} // namespace

} // namespace lowerscope
