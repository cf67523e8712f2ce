#include "test/support/Programs.h"
#include "test/gui/WindowTest.h"

#include <QComboBox>
#include <QLineEdit>

namespace lowerscope {
namespace {

class Programs : public Window {
protected:
  TempFolder folder;
  std::string script = folder.add("lower_torch.py", readFile(testFile("programs/lower_torch.py")));
  ScopedVariable path{"PATH", concat(environmentFolder("bindings"), ':', std::getenv("PATH"))};
};

TEST_F(Programs, TheFailingCompilationOpensAndThePickerHasTheOthers) {
  open({.commandWords = Words{"pytest", script}});
  settle();
  EXPECT_EQ(selectedName(), "torch.aten.silu");
  auto &runs = named<QComboBox>("Compilation");
  EXPECT_THAT(runs.currentText().toStdString(), HasSubstr("Run 2 of 2: @second"));
  std::filesystem::remove(script); // Choosing does not run the program again.
  runs.setFocus();
  press(Qt::Key_Up);
  EXPECT_EQ(problem(), "");
  EXPECT_EQ(session().run.trace()->ending, Ending::Finished);
  EXPECT_THAT(session().run.trace()->steps[0].ir->text, HasSubstr("torch.aten.relu"));
}

TEST_F(Programs, ADroppedScriptIsOfferedAndRunsOnlyOnEnter) {
  open({});
  QMimeData dropped;
  dropped.setUrls({QUrl::fromLocalFile(qstr(script))});
  QDragEnterEvent enter({50, 50}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
  QDropEvent drop(QPointF(50, 50), Qt::CopyAction, &dropped, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &enter);
  QApplication::sendEvent(window.get(), &drop);
  settle();
  EXPECT_EQ(named<QLineEdit>("Pipeline").text().toStdString(), "python3 " + script);
  EXPECT_EQ(session().run.trace(), nullptr);
  type(" bad");
  press(Qt::Key_Return);
  EXPECT_EQ(selectedName(), "torch.aten.silu");
  clickButton("Reduce");
  EXPECT_EQ(session().run.recipe().input, "reduced-lower_torch.mlir");
}

TEST_F(Programs, WatchFollowsTheModulesThatTheScriptImports) {
  folder.add("choice.py", "op = 'silu'\n");
  open({.commandWords =
            Words{"python",
                  folder.add("main.py", "import choice, lower_torch\nlower_torch.lower(choice.op)\n")}},
       {.watch = true});
  settle();
  EXPECT_EQ(session().run.trace()->ending, Ending::Failed);
  folder.add("choice.py", "op = 'relu'  # This one has a lowering.\n");
  waitFor([&] { return session().run.trace() && session().run.trace()->ending == Ending::Finished; });
}

TEST_F(Programs, AnAliasIsShownByItsNameWithItsDefinitionBeside) {
  open({.sources = {
            fileWith("#wide = #ttg.blocked<{sizePerThread = [4], order = [0]}>\ntt.func @f() {\n"
                     "  %0 = tt.make_range {end = 8 : i32, start = 0 : i32} : tensor<8xi32, #wide>\n"
                     "  tt.print \"\" {hex = false, isSigned = array<i32: 0>} : %0 : tensor<8xi32, #wide>\n"
                     "  tt.return\n}\n")}});
  settle();
  EXPECT_THAT(problem(), HasSubstr("needs triton-opt"));
  session().navigation.goToOp({0, opNamed(*session().run.analysis()->plainSnapshot(0), "tt.make_range")});
  settle();
  EXPECT_THAT(pageText("Inspector"), HasSubstr("#wide = #ttg.blocked<{sizePerThread = [4]"));
}

} // namespace
} // namespace lowerscope
