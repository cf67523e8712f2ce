#include "test/x11/Desktop.h"
#include "test/gui/WindowTest.h"
#include "test/support/Program.h"

#include <sys/stat.h>

namespace lowerscope {
namespace {

class OnDesktop : public Window {
protected:
  void openRun() {
    open({.sources = {fileWith(
              "func.func @f(%a: i32) -> i32 {\n  %0 = arith.addi %a, %a : i32\n  %1 = arith.addi %a, %a : "
              "i32\n  %2 = arith.muli %0, %1 : i32\n  return %2 : i32\n}\n")},
          .pipeline = "canonicalize,cse"});
    settle();
  }
  static void keys(const Words &names) { Desktop::current().press(names); }
  template <typename Widget> static Widget &focused(const QString &name) {
    waitFor(
        [&] { return QApplication::focusWidget() && QApplication::focusWidget()->accessibleName() == name; });
    return *qobject_cast<Widget *>(QApplication::focusWidget());
  }
  void waitForText(const QString &page, std::string_view part) {
    waitFor([&] { return contains(pageText(page), part); });
  }
};

TEST_F(OnDesktop, ArrowKeysMoveThroughTheCommands) {
  openRun();
  keys({"Control_L", "k"});
  auto *list = focused<QLineEdit>("Command").window()->findChild<QTreeWidget *>();
  for (const char *key : {"Down", "Down", "Down", "Up"})
    keys({key});
  keys({"End"});
  waitFor([&] { return list->currentIndex().row() == 2; });
  keys({"Next"});
  waitFor([&] { return list->currentIndex().row() > 5; });
  EXPECT_EQ(QApplication::focusWidget()->accessibleName(), "Command");
}

TEST_F(OnDesktop, ArrowKeysMoveThroughTheFilteredPasses) {
  openRun();
  keys({"F4"});
  auto &filter = named<QLineEdit>("Filter passes");
  waitFor([&] { return filter.isVisible(); });
  settle();
  // The window manager may still be placing the window.
  waitFor([&] {
    QPoint middle = filter.mapToGlobal(filter.rect().center());
    Desktop::current().movePointer(middle.x(), middle.y());
    for (bool isDown : {true, false})
      Desktop::current().setButton(1, isDown);
    QTest::qWait(50);
    return filter.hasFocus();
  });
  for (const char *key : {"l", "o", "o", "p"})
    keys({key});
  waitFor([&] { return filter.text() == "loop"; });
  auto &list = named<QTreeView>("Passes of the tool");
  QModelIndex first = list.currentIndex();
  keys({"Down"});
  waitFor([&] { return list.currentIndex() != first; });
  EXPECT_THAT(list.currentIndex().data().toString().toStdString(), Not(IsEmpty()));
}

TEST_F(OnDesktop, TheKeySheetIsOpenedOnce) {
  openRun();
  for (int round = 0; round < 2; ++round) {
    window->activateWindow();
    waitFor([&] { return QApplication::activeWindow() == window.get(); });
    keys({"F1"});
    waitFor([] {
      return Desktop::current().focusHasTitle("Keys") &&
             qobject_cast<QDialog *>(QApplication::activeWindow());
    });
  }
  EXPECT_EQ(window->findChildren<QDialog *>().size(), 1);
}

TEST_F(OnDesktop, RunsThatAgreeAreComparedAtEveryStep) {
  openRun();
  keys({"F5"});
  waitFor([&] { return session().rerun() != nullptr; });
  keys({"Shift_L", "F7"});
  waitFor([&] { return session().run.trace()->isComparison; });
  waitForText("Findings", "agree");
  for (const Step &step : session().run.trace()->steps) {
    session().navigation.goToStep(step.number);
    settle();
    if (step.pass.starts_with("B: "))
      EXPECT_THAT(session().navigation.shown()->diff->changes, IsEmpty()) << step.pass;
  }
}

TEST_F(OnDesktop, QuittingEndsTheProcessThoughAJobCannotBeStopped) {
  TempFolder folder, temporary;
  std::string pipe = folder.path() / "never-written";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  Process process({.program = findProgram("lowerscope"),
                   .arguments = {pipe},
                   .folder = "",
                   .environment = {"TMPDIR=" + temporary.path().string()}},
                  "/dev/null", "/dev/null");
  waitFor([&] {
    return Desktop::current().focusHasTitle("Lowerscope") && !std::filesystem::is_empty(temporary.path());
  });
  waitFor([&] {
    keys({"Control_L", "q"});
    return process.wait(std::chrono::milliseconds(200));
  });
  EXPECT_EQ(process.status().text(), "exit status 0");
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
}

} // namespace
} // namespace lowerscope
