#include "app/window/Exporter.h"
#include "app/window/KeySheet.h"
#include "app/window/MainWindow.h"
#include "app/window/MenuCommand.h"
#include "app/window/Settings.h"
#include "app/window/SourceLinks.h"
#include "core/source/CommandLine.h"
#include "core/support/Text.h"
#include "passes/config/Resources.h"
#include "passes/tour/Tours.h"
#include "views/common/Banner.h"
#include "views/editor/EditorView.h"
#include "views/findings/FindingsPanel.h"
#include "views/inspector/InspectorPanel.h"
#include "views/pipeline/PipelinePage.h"
#include "views/recipe/RecipeBar.h"
#include "views/session/Trail.h"
#include "views/steps/StepsPanel.h"
#include "views/tour/TourBar.h"

#include <QApplication>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenuBar>
#include <QShortcut>

namespace lowerscope {

void MainWindow::fillOpenMenu(QMenu *menu) {
  QMenu *recent = menu->addMenu("Open &Recent");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString &path : settings::recentFiles())
      recent->addAction(menuText(path), this, [this, path] { openPath(path); });
    if (recent->isEmpty())
      recent->addAction("No recent files")->setEnabled(false);
  });
  QMenu *runs = menu->addMenu("R&un Recent");
  connect(runs, &QMenu::aboutToShow, this, [this, runs] {
    runs->clear();
    for (const Recipe &recipe : settings::recentRecipes())
      runs->addAction(menuText(QFileInfo(qstr(recipe.input)).fileName() + " — " +
                               qstr(shorten(spellCommand({.stages = recipe.stages}), 120))),
                      this, [this, recipe] { runRecent(recipe); });
    if (runs->isEmpty())
      runs->addAction("No recent runs")->setEnabled(false);
  });
  QMenu *examples = menu->addMenu("Open E&xample");
  for (const Example &example : bundledExamples())
    examples->addAction(qstr(example.title), this, [this, &example] { openExample(qstr(example.name)); });
}

void MainWindow::buildExportMenu() {
  addCommand(exportMenu, "The &Finding…", "Ctrl+E", [this] { exportReproducer(false); });
  addCommand(exportMenu, "&This Step…", "Ctrl+Shift+E", [this] { exportReproducer(true); });
  addCommand(exportMenu, "Graph as &SVG…", "Ctrl+G", [this] { exporter->exportGraph(PictureFormat::Svg); });
  addCommand(exportMenu, "Graph as &PNG…", "Ctrl+Shift+G",
             [this] { exporter->exportGraph(PictureFormat::Png); });
  addCommand(exportMenu, "Graph as &DOT…", "", [this] { exporter->exportGraph(PictureFormat::Dot); });
  addCommand(exportMenu, "&Copy Command", "Ctrl+Shift+C", [this] { exporter->copyCommand(); });
}

void MainWindow::buildGoMenu(QMenu *menu) {
  addCommand(menu, "&Back", "Alt+Left", [this] { trail->go(-1); });
  addCommand(menu, "For&ward", "Alt+Right", [this] { trail->go(1); });
  menu->addSeparator();
  addCommand(menu, "&Next Step", "Alt+Down; J", [this] { steps->move(1); });
  addCommand(menu, "&Previous Step", "Alt+Up; K", [this] { steps->move(-1); });
  addCommand(menu, "&First Step", "Alt+Home", [this] { current->navigation.goToStep(0); });
  addCommand(menu, "&Last Step", "Alt+End", [this] {
    current->navigation.goToStep(current->run.trace() ? int(current->run.trace()->steps.size()) - 1 : 0);
  });
  addCommand(menu, "Fil&ter Steps", "Ctrl+P", [this] { steps->focusFilter(); });
  new QShortcut(Qt::Key_Down, &graph->canvas(), [this] { steps->move(1); }, Qt::WidgetShortcut);
  new QShortcut(Qt::Key_Up, &graph->canvas(), [this] { steps->move(-1); }, Qt::WidgetShortcut);
  menu->addSeparator();
  addCommand(menu, "Next &Change", "N", [this] { current->navigation.goToChange(1); });
  addCommand(menu, "Previous C&hange", "Shift+N", [this] { current->navigation.goToChange(-1); });
  addCommand(menu, "Next Findin&g", "E",
             [this] { current->findings.goToFinding(current->findings.findingIndex() + 1); });
  addCommand(menu, "Previous F&inding", "Shift+E",
             [this] { current->findings.goToFinding(current->findings.findingIndex() - 1); });
  addCommand(menu, "C&ause of the Finding", "C", [this] { current->findings.goToCause(); });
  addCommand(menu, "&Origin of the Selected Op", "O", [this] { current->navigation.goToOrigin(); });
  addCommand(menu, "Next Step That To&uches It", "T", [this] { current->navigation.goToTouch(1); });
  addCommand(menu, "Previous Step That Touche&s It", "Shift+T",
             [this] { current->navigation.goToTouch(-1); });
  addCommand(menu, "Co&mpare Other Steps with This One, or Stop", "B", [this] {
    current->navigation.setBase(current->navigation.base() == none ? current->navigation.step() : none);
  });
  menu->addSeparator();
  addCommand(menu, "Fin&d", "Ctrl+F; /", [this] { openFindBar(findBarInUse()); });
  addCommand(menu, "Search All Steps", "Ctrl+Shift+S", [this] { showView(View::Search); });
  addCommand(menu, "Find in G&raph", "Ctrl+Shift+F", [this] { openFindBar(graph->findBar()); });
  for (int direction : {1, -1})
    addCommand(menu, direction > 0 ? "Ne&xt Match" : "Pre&vious Match", direction > 0 ? "F3" : "Shift+F3",
               [this, direction] {
                 (findBarInUse().isVisible() ? findBarInUse() : graph->findBar()).step(direction);
               });
}

/// That of the view with the focus, or else of the text.
FindBar &MainWindow::findBarInUse() {
  auto *own = workspace->panelOf(workspace->viewWith(QApplication::focusWidget()).value_or(View::Text))
                  .findChild<FindBar *>();
  return own ? *own : *text->findChild<FindBar *>();
}

void MainWindow::openFindBar(FindBar &bar) {
  showView(workspace->viewWith(&bar).value_or(View::Text));
  bar.open();
}

void MainWindow::editStep() {
  recipeBar->whenTrusted([this] {
    if (editor->editStep())
      showView(View::Edit);
  });
}

void MainWindow::buildFileMenu(QMenu *menu) {
  openMenu->addAction(addCommand(menu, "&Open…", "Ctrl+O", [this] { browse(); }));
  openMenu->addAction(addCommand(menu, "Open Dump &Folder…", "Ctrl+Shift+O", [this] {
    openPath(QFileDialog::getExistingDirectory(this, "Open a dump folder"));
  }));
  addCommand(menu, "&Compare with Another File…", "Ctrl+D", [this] {
    if (QString path = QFileDialog::getOpenFileName(this, "Compare with", {}, "IR (*.mlir);;All files (*)");
        !path.isEmpty())
      current->compareWith(path.toStdString());
  });
  fillOpenMenu(menu);
  fillOpenMenu(openMenu);
  menu->addSeparator();
  saveEdits = addCommand(menu, "Sa&ve Edits", "", [this] { editor->saveAndFollow(false); });
  addCommand(menu, "Save Ed&its As…", "", [this] { editor->saveAndFollow(true); });
  saveTrace = addCommand(menu, "&Save Trace…", "Ctrl+S", [this] { exporter->saveTrace(); });
  buildExportMenu();
  menu->addMenu(exportMenu);
  menu->addSeparator();
  menu->addAction("&Add Source Root…", links, &SourceLinks::addRoot);
  menu->addAction("For&get Source Roots", links, &SourceLinks::forgetRoots);
  menu->addAction("E&ditor Command…", links, &SourceLinks::chooseEditor);
  menu->addSeparator();
  addCommand(menu, "&Quit", "Ctrl+Q", [this] { close(); });
}

void MainWindow::buildEditMenu(QMenu *menu) {
  addCommand(menu, "Edit the &Input", "F2", [this] {
    if (editor->editInput())
      showView(View::Edit);
  });
  addCommand(menu, "Edit This &Step, and Go On from It", "Shift+F2", [this] { editStep(); });
  menu->addSeparator();
  addCommand(menu, "&Edit the Pipeline as Text", "Ctrl+L", [this] { recipeBar->focusPipeline(); });
  recipeBar->passesAction()->setShortcut(Qt::Key_F4);
  menu->addAction(recipeBar->passesAction());
  addCommand(menu, "&Which Passes Would Change This IR?", "Shift+F4", [this] {
    if (showPipeline())
      pipeline->findChangingPasses();
  });
  addCommand(menu, "Choose the &Tool", "Ctrl+T", [this] { recipeBar->focusTool(); });
  menu->addMenu(recipeBar->presetMenu());
}

void MainWindow::buildRunMenu(QMenu *menu) {
  addCommand(menu, "&Run", "F5; Ctrl+R", [this] { run(); });
  addCommand(menu, "&Stop", "Shift+F5", [this] { current->stop(); });
  recipeBar->watchAction()->setShortcut(Qt::CTRL | Qt::Key_F5);
  menu->addAction(recipeBar->watchAction());
  menu->addSeparator();
  addCommand(menu, "&Check Results…", "F6", [this] { checkResults(); });
  addCommand(menu, "Compare with &Another Run…", "F7", [this] { compareRuns(); });
  addCommand(menu, "Show What Changed Since the Last R&un", "Shift+F7",
             [this] { current->showLastDifference(); });
  addCommand(menu, "Re&duce the Finding", "Ctrl+M", [this] { reduce(); });
  addCommand(menu, "Reduce to the Dispatch", "Ctrl+Shift+M", [this] { reduce(true); });
  menu->addAction("Reduce by a &Test Script…", this, [this] {
    if (QString script =
            QFileDialog::getOpenFileName(this, "A program that exits with 0 for what is to be kept");
        !script.isEmpty())
      reduce(false, script.toStdString());
  });
  addCommand(menu, "&Back to the Whole Run", "Ctrl+B", [this] { current->returnToEarlierRun(); });
  addCommand(menu, "Find a Re&pair", "Ctrl+Shift+R", [this] { searchRepair(); });
  menu->addAction("Time &Limit for a Pass…", this, &MainWindow::askForTimeLimit);
  menu->addAction("Time for Repairs a&nd Rewrites…", this, [this] {
    constexpr double day = 86400;
    current->run.searchTime = Seconds(QInputDialog::getDouble(
        this, "Time for repairs and rewrites",
        "Seconds after which a search ends:", current->run.searchTime.count(), 0.1, day, 1));
  });
}

void MainWindow::buildHelpMenu(QMenu *menu) {
  addCommand(menu, "&Commands…", "Ctrl+K; Ctrl+Shift+P", [this] { showPalette(); });
  addCommand(menu, "&Keys", "F1", [this] { showKeySheet(*this, choicesIn(*menuBar())); });
  menu->addSeparator();
  QMenu *tours = menu->addMenu("&Tour");
  connect(tours, &QMenu::aboutToShow, this, [this, tours] {
    tours->clear();
    TourList list = findTours();
    for (const Tour &each : list.tours)
      tours->addAction(menuText(qstr(each.title)), this, [this, name = qstr(each.name)] { startTour(name); });
    if (!list.problems.empty())
      banner->showProblem(qstr(join(list.problems, "\n")));
  });
  addCommand(menu, "&Next Stop of the Tour", "F9", [this] { tour->move(1); });
  addCommand(menu, "&Previous Stop of the Tour", "Shift+F9", [this] { tour->move(-1); });
}

void MainWindow::buildMenus() {
  buildFileMenu(menuBar()->addMenu("&File"));
  buildEditMenu(menuBar()->addMenu("&Edit"));
  buildRunMenu(menuBar()->addMenu("&Run"));
  buildGoMenu(menuBar()->addMenu("&Go"));
  buildViewMenu(menuBar()->addMenu("&View"));
  buildHelpMenu(menuBar()->addMenu("&Help"));
}

void MainWindow::showPalette() {
  std::vector<Choice> choices = choicesIn(*menuBar());
  if (const Trace *trace = current->run.trace())
    for (const Step &step : trace->steps)
      choices.push_back({.menu = "Step",
                         .name = qstr(concat(step.pass, " (step ", step.number, ')')),
                         .keys = {},
                         .action = [this, number = step.number] {
                           showWorkspace();
                           current->navigation.goToStep(number);
                         }});
  (new CommandPalette(*this, std::move(choices)))->open();
}

void MainWindow::askForTimeLimit() {
  constexpr double day = 86400;
  bool accepted = false;
  double seconds = QInputDialog::getDouble(
      this, "Time limit for a pass", "Seconds after which a pass counts as hanging (0 for no limit):",
      current->run.passTimeout.value_or(Seconds()).count(), 0, day, 1, &accepted);
  if (accepted)
    current->run.passTimeout = seconds > 0 ? std::optional(Seconds(seconds)) : std::nullopt;
}

} // namespace lowerscope
