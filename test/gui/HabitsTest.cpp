#include "passes/config/Resources.h"
#include "passes/tour/Tours.h"
#include "test/gui/WindowTest.h"
#include "views/common/Theme.h"
#include "views/text/CodeView.h"

namespace lowerscope {
namespace {

TEST_F(Window, GoesBackAndForwardAndToAStepByName) {
  openCase("select-scalar-indexing-map");
  press(Qt::Key_O);
  choose("canonicalize step");
  EXPECT_EQ(session().navigation.step(), 2);
  press(Qt::Key_Left, Qt::AltModifier);
  EXPECT_EQ(std::pair(session().navigation.step(), selectedName()), std::pair(0, std::string("tosa.select")));
  QTest::mouseClick(window->windowHandle(), Qt::BackButton, {}, {600, 300});
  settle();
  EXPECT_EQ(std::pair(session().navigation.step(), selectedName()),
            std::pair(3, std::string("linalg.generic")));
  press(Qt::Key_Right, Qt::AltModifier);
  EXPECT_EQ(session().navigation.step(), 0);
}

TEST_F(Window, RemembersTextSizeLayoutAndRuns) {
  openCase("select-scalar-indexing-map");
  auto rowHeight = [&] { return named<CodeView>("Source").rowPixels(); };
  auto steps = [&] { return window->findChild<QDockWidget *>("Steps"); };
  int usual = rowHeight();
  for (int i = 0; i < 3; ++i)
    press(Qt::Key_Equal, Qt::ControlModifier);
  int larger = rowHeight();
  EXPECT_GT(larger, usual);
  window->findChild<Workspace *>()->resizeDocks({steps()}, {400}, Qt::Horizontal);
  settle();
  int width = steps()->width();
  EXPECT_GT(width, 300);
  ASSERT_TRUE(window->close());

  open({});
  choose("run recent mlir-opt-15");
  EXPECT_THAT(pageText("Findings"), HasSubstr("The map for operand 2"));
  EXPECT_EQ(rowHeight(), larger);
  EXPECT_NEAR(steps()->width(), width, 10);
  choose("usual size");
  EXPECT_EQ(rowHeight(), usual);
}

TEST_F(Window, NoKeyDoesTwoThingsAndTheSheetListsEach) {
  open({});
  press(Qt::Key_F1);
  std::set<std::string> keys;
  for (const QAction *action : window->findChildren<QAction *>())
    for (const QKeySequence &key : action->shortcuts()) {
      EXPECT_TRUE(keys.insert(key.toString().toStdString()).second) << key.toString().toStdString();
      EXPECT_THAT(pageText("Keys"), HasSubstr(key.toString().toStdString()));
    }
  EXPECT_GT(keys.size(), 70);
}

TEST_F(Window, EveryControlHasANameForScreenReaders) {
  openCase("select-scalar-indexing-map");
  int checked = 0;
  for (const char *dialog : {"export the finding", "check results", "compare with another run", "keys"}) {
    choose(dialog);
    for (QWidget *widget : window->findChildren<QWidget *>()) {
      bool isPart = qobject_cast<QComboBox *>(widget->parentWidget()) ||
                    qobject_cast<QAbstractSpinBox *>(widget->parentWidget()) ||
                    widget->window()->windowType() == Qt::Popup;
      if (!(widget->focusPolicy() & Qt::TabFocus) || widget->focusProxy() || isPart)
        continue;
      ++checked;
      EXPECT_NE(QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name), "")
          << widget->metaObject()->className() << " in " << widget->parentWidget()->metaObject()->className()
          << ", " << dialog;
    }
    for (QDialog *shown : window->findChildren<QDialog *>())
      shown->close();
  }
  EXPECT_GT(checked, 200);
}

TEST_F(Window, ShowsDocsOfWhatIsSelectedOrPointedAt) {
  open({.example = "attention"});
  settle();
  auto tipAt = [](QWidget &widget, QPoint point) {
    QHelpEvent event(QEvent::ToolTip, point, widget.mapToGlobal(point));
    QApplication::sendEvent(&widget, &event);
    return QToolTip::text().toStdString();
  };
  EXPECT_THAT(pageText("Inspector"), HasSubstr("Lower TOSA to LinAlg named operations"));
  auto &steps = named<QListView>("Steps");
  EXPECT_THAT(tipAt(*steps.viewport(), steps.visualRect(steps.currentIndex()).center()),
              testing::AllOf(HasSubstr("2 tosa.matmul became"), HasSubstr("Lower TOSA to LinAlg named")));
  QPoint node = canvas().nodeRect(nodeTitled("linalg.transpose")).center().toPoint();
  EXPECT_THAT(tipAt(canvas(), node), HasSubstr("Permutes the dimensions"));
  auto &text = named<CodeView>("Text");
  EXPECT_THAT(tipAt(*text.viewport(), text.lineRect(CodeView::Left, 7).center()),
              HasSubstr("tosa.transpose"));
  click(canvas(), node);
  EXPECT_THAT(pageText("Inspector"), StartsWith("Transpose operator"));
  press(Qt::Key_D);
  EXPECT_THAT(pageText("Inspector"), testing::AllOf(HasSubstr("Operands\ninput"), HasSubstr("From MLIR 22")));
}

TEST_F(Window, DocsUnderASourceRootStayText) {
  TempFolder root;
  root.add("Ops.td", R"(include "mlir/IR/OpBase.td"
def D : Dialect { let name = "torch"; }
def R : Op<D, "aten._scaled_mm"> { let summary = "<b>scaled</b>"; let description = [{ <img src="x"> `a<b` }]; })");
  Recipe recipe = loadCase("scaled-mm-blames-constant").recipe();
  open({.sources = {recipe.input}, .sourceRoots = {root.path()}});
  settle();
  session().navigation.select(
      {0, opNamed(*session().run.analysis()->plainSnapshot(0), "torch.aten._scaled_mm")});
  clickButton("Op docs");
  EXPECT_THAT(
      pageText("Inspector"),
      testing::AllOf(HasSubstr("<b>scaled</b>"), HasSubstr("<img src=\"x\"> a<b"), HasSubstr("From Ops.td")));
}

TEST_F(Window, AFileThatTableGenRefusesIsNamedInPlaceOfTheDocs) {
  TempFolder root;
  root.add("Ops.td", R"(include "Missing.td"
def R : Op<D, "aten._scaled_mm">;)");
  open({.sources = {loadCase("scaled-mm-blames-constant").recipe().input}, .sourceRoots = {root.path()}});
  settle();
  session().navigation.select(
      {0, opNamed(*session().run.analysis()->plainSnapshot(0), "torch.aten._scaled_mm")});
  clickButton("Op docs");
  EXPECT_THAT(pageText("Inspector"), HasSubstr("Missing.td"));
}

class Touring : public Window, public testing::WithParamInterface<std::string> {};

TEST_P(Touring, EveryStopPointsAtItsOpWithNoOutsideCompiler) {
  ScopedVariable nothingInstalled("PATH", "/nonexistent");
  Tour tour = tourNamed(GetParam());
  open({});
  clickButton(qstr(tour.title));
  for (const TourStop &stop : tour.stops) {
    SCOPED_TRACE(stop.title);
    EXPECT_EQ(labelText("Tour stop"), stop.title);
    ASSERT_EQ(problem(), "");
    EXPECT_THAT(session().run.trace()->recipe.stages[0].tool, testing::AnyOf("", "lowerscope-opt"));
    if (stop.finding.empty())
      EXPECT_EQ(selectedName(), stop.op.empty() ? "nothing" : stop.op.substr(0, stop.op.find('#')));
    else
      EXPECT_EQ(kindName(session().findings.finding()->explanation.kind), stop.finding);
    int node = canvas().highlights().selectedNode;
    EXPECT_EQ(node != none && canvas().nodeRect(node).intersects(canvas().rect()),
              bool(session().navigation.selection()));
    press(Qt::Key_Return);
  }
  EXPECT_FALSE(named("Tour").isVisible());
}

std::vector<std::string> bundledTours() {
  std::vector<std::string> names;
  for (const auto &entry : std::filesystem::directory_iterator(bundledFile("tours")))
    if (entry.path().extension() == ".json")
      names.push_back(entry.path().stem());
  std::ranges::sort(names);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Bundled, Touring, testing::ValuesIn(bundledTours()), asTestName);

TEST_F(Window, TheReadmesWayToALitTestWorksByKeysAlone) {
  TempFolder folder;
  open({.sources = {bundledFile("examples/torch-failure.mlir")}});
  settle();
  press(Qt::Key_F5);
  press(Qt::Key_M, Qt::ControlModifier);
  press(Qt::Key_E, Qt::ControlModifier);
  QTest::keyClick(QApplication::focusWidget(), Qt::Key_Right);
  settle();
  answerFileDialog(folder.path() / "test.mlir");
  QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
  settle();
  EXPECT_THAT(readFile(folder.path() / "test.mlir"),
              testing::AllOf(StartsWith("// RUN: torch-mlir-opt"),
                             HasSubstr("CHECK-NOT: torch.aten._scaled_mm"),
                             Not(HasSubstr("torch.aten.abs"))));
}

} // namespace

} // namespace lowerscope
