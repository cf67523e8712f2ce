#include "app/window/Settings.h"
#include "test/gui/WindowTest.h"
#include "views/text/CodeView.h"

namespace lowerscope {
namespace {

TEST_F(Window, JumpsBetweenTheStepsThatTouchAnOpAndComparesAnyTwo) {
  open({.example = "attention"});
  settle();
  session().navigation.goToOp({0, opNamed(*session().run.analysis()->plainSnapshot(0), "tosa.matmul")});
  settle();
  EXPECT_THAT(pageText("Inspector"), HasSubstr("memref 1×8×8 f32"));
  press(Qt::Key_B);
  press(Qt::Key_T);
  EXPECT_EQ(session().run.trace()->steps[session().navigation.step()].pass, "tosa-to-linalg-named");
  EXPECT_EQ(selectedName(), "linalg.batch_matmul");
  press(Qt::Key_T);
  EXPECT_EQ(session().navigation.shown()->diff->from, 0);
  EXPECT_THAT(named<QLabel>("Status").text().toStdString(), HasSubstr("compared with step 0"));
  press(Qt::Key_B);
  EXPECT_EQ(session().navigation.shown()->diff->from, session().navigation.step() - 1);
  press(Qt::Key_T, Qt::ShiftModifier);
  EXPECT_EQ(session().run.trace()->steps[session().navigation.step()].pass, "tosa-to-linalg-named");
}

TEST_F(Window, ShowsTheChainOfASelectedCast) {
  openCase("slice-as-insert");
  session().navigation.goToOp({0, opNamed(*session().run.analysis()->plainSnapshot(0), "tensor.cast")});
  settle();
  EXPECT_THAT(pageText("Inspector"), HasSubstr("5x3x? -> 5x3x4 -> ?x3x4 -> ?x?x?"));
  EXPECT_THAT(pageText("Inspector"), HasSubstr("assumes that dimension 2 is 4"));
}

TEST_F(Window, GoesToTheModelsLineAndFromAnotherLineToItsOps) {
  open({.sources = {locatedInput()}, .pipeline = "func.func(tosa-to-linalg)"});
  settle();
  session().navigation.select({1, opNamed(*session().navigation.shown()->diff->after, "linalg.generic", 2)});
  settle();
  clickLink("Inspector", "net.py:9");
  auto &code = named<CodeView>("Model");
  ASSERT_TRUE(code.isVisible());
  EXPECT_EQ(code.selectedLines().at(0).first, 9);
  click(*code.viewport(), code.lineRect(CodeView::Right, 8).center());
  EXPECT_THAT(pageText("Ops of the line"), HasSubstr("2 ops of the input"));
  clickLink("Ops of the line", "tosa.exp");
  EXPECT_EQ(session().navigation.selection(),
            (OpRef{1, opNamed(*session().navigation.shown()->diff->after, "linalg.generic", 1)}));
}

TEST_F(Window, OpensOnTheBreakingRewriteAndItsDefinitionInTheEditor) {
  TempFolder root;
  root.add("a b;c.cpp", "\nstruct InsertSliceOpConstantArgumentFolder : RewritePattern {};\n");
  settings::setEditor(QString::fromStdString(concat("cp {file} ", root.path().string(), "/line{line}")));
  Recipe recipe = loadCase("insert-slice-bad-cast").recipe();
  open({.sources = {recipe.input}, .pipeline = recipe.stages[0].pipeline, .sourceRoots = {root.path()}});
  settle();
  press(Qt::Key_7, Qt::ControlModifier);
  EXPECT_EQ(named<QTreeWidget>("Rewrites").currentItem()->text(1), "InsertSliceOpConstantArgumentFolder");
  EXPECT_THAT(pageText("Rewrite"), HasSubstr("no longer verifies"));
  clickLink("Rewrite", "a b;c.cpp:2");
  waitFor([&] { return std::filesystem::exists(root.path() / "line2"); });
  press(Qt::Key_7, Qt::ControlModifier);
  press(Qt::Key_End);
  EXPECT_THAT(pageText("Rewrite"), Not(HasSubstr("no longer verifies")));
  EXPECT_EQ(selectedName(), "linalg.generic");
}

} // namespace
} // namespace lowerscope
