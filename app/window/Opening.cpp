#include "app/cli/Source.h"
#include "app/window/Exporter.h"
#include "app/window/MainWindow.h"
#include "app/window/Settings.h"
#include "app/window/SourceLinks.h"
#include "core/source/Compilations.h"
#include "core/support/Error.h"
#include "passes/config/Resources.h"
#include "passes/config/UserConfig.h"
#include "passes/tour/Tours.h"
#include "views/common/Banner.h"
#include "views/common/Theme.h"
#include "views/editor/EditorView.h"
#include "views/recipe/RecipeBar.h"
#include "views/session/Watcher.h"
#include "views/tour/TourBar.h"

#include <QActionGroup>
#include <QDragEnterEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QScreen>
#include <QWindow>

namespace lowerscope {

// The part of the main window that opens things, runs them again, and closes.

static QString droppedFile(const QMimeData *data) {
  return data->urls().isEmpty() ? QString() : data->urls().constFirst().toLocalFile();
}

/// Edits to the IR that a program made are run with the passes that it ran, in place of the program.
static Recipe withEditsOf(EditorView &editor, const Recipe &open, const Recipe &typed) {
  return !typed.isProgram                          ? editor.withEdits(typed)
         : editor.isModified() && isAsCaught(open) ? editor.withEdits(open)
                                                   : typed;
}

void MainWindow::start(const SourceOptions &options, const WindowOptions &own) {
  // First, so that the tool starts while the window is being shown.
  if (!own.tour.empty())
    preparing->start([options, own](const std::stop_token &) { return tourNamed(own.tour, options.trust); },
                     [this](const Tour &named) { tour->start(named); });
  else if (!saysWhatToRun(options) && !options.sources.empty() && options.sources[0].ends_with(".py"))
    openPath(qstr(options.sources[0]));
  else if (saysWhatToRun(options) || !options.sources.empty())
    preparing->start(
        [options](const std::stop_token &stop) {
          return saysWhatToRun(options) ? recipeFrom(options, sourceFrom(options), stop)
                                        : sourceFrom(options);
        },
        [this, options](const Recipe &recipe) {
          if (options.trust)
            current->run.trustInput(recipe.input);
          saysWhatToRun(options) ? current->startRun(recipe)
                                 : current->open(recipe, {options.trust, options.tool});
        });
  else
    preparing->start(
        [](const std::stop_token &, const JobLane::Post &) { readUserFiles({}); }); // For their presets.
  resize(QSize(1600, 960).boundedTo(screen()->availableSize()));
  settings::restoreLayout(*this, *workspace);
  text->view().setCodeStyle(settings::textStyle());
  graph->setLayoutChoice(
      layoutNamed(own.layout.empty() ? settings::graphLayout().toStdString() : own.layout));
  engines->actions()[int(graph->layoutChoice())]->setChecked(true);
  show();
  windowHandle()->installEventFilter(this);
  current->run.passTimeout = passTimeoutFrom(options);
  links->start(options.sourceRoots);
  watcher->setOn(own.watch);
  recipeBar->watchAction()->setChecked(own.watch);
}

void MainWindow::replaceOpen(const std::function<void()> &open) try {
  if (!editor->settleChanges())
    return;
  preparing->cancel();
  tour->end();
  open();
} catch (const UserError &error) {
  banner->showProblem(error.what());
}

void MainWindow::openPath(const QString &path) {
  if (path.endsWith(".py")) {
    recipeBar->offerScript(path.toStdString());
    return banner->showProblem("This is a script, and it has not been run. Add its arguments above, and "
                               "press Enter to see what it compiles.");
  }
  if (!path.isEmpty())
    replaceOpen([&] { current->open({.input = path.toStdString()}); });
}

void MainWindow::browse() {
  QString near =
      current->run.recipe().input.empty() ? QString() : QFileInfo(qstr(current->run.recipe().input)).path();
  openPath(QFileDialog::getOpenFileName(
      this, "Open", near,
      "IR, scripts, logs and traces (*.mlir *.mlirbc *.py *.log *.txt *.lscope);;All files (*)"));
}

void MainWindow::openExample(const QString &name) {
  replaceOpen([&] {
    preparing->start([name](const std::stop_token &) { return exampleRecipe(name.toStdString()); },
                     [this](const Recipe &recipe) { current->startRun(recipe); });
  });
}

void MainWindow::runRecent(const Recipe &recipe) {
  replaceOpen([&] { current->startRun(recipe); });
}

void MainWindow::startTour(const QString &name) {
  replaceOpen([&] { tour->start(tourNamed(name.toStdString())); });
}

/// Unsaved text is run from a copy, for which there may be no room.
void MainWindow::run() try {
  showWorkspace();
  if (editor->continueFromStep())
    return;
  if (std::optional<Recipe> typed = recipeBar->recipeToRun()) {
    if (typed->input == current->run.recipe().input)
      current->startRun(withEditsOf(*editor, current->run.recipe(), *typed));
    else
      runRecent(*typed);
  }
} catch (const std::runtime_error &error) {
  banner->showProblem(error.what());
}

void MainWindow::setWatching(bool isOn) {
  watcher->setOn(isOn);
  if (isOn && !current->run.recipeWasRun())
    run();
}

/// It runs only what the user has asked for, and says so where that is not all that they see.
void MainWindow::runWatched(bool isRebuilt) try {
  current->runAgain(editor->withEdits(current->run.recipe()), isRebuilt);
  if (current->run.recipe().hasUnsavedText && editor->isChangedElsewhere())
    banner->showProblem("Another program has changed the file, but Watch ran the unsaved text in the editor. "
                        "Save that, or undo it.");
  else if (recipeBar->differsFromRun())
    banner->showProblem("Watch ran the same pipeline as before. Press F5 to run the one above.");
} catch (const std::runtime_error &error) {
  banner->showProblem(error.what());
}

/// Names the window for what is open, and remembers that for the next time.
void MainWindow::noteOpen() {
  const Trace &trace = *current->run.trace();
  QString input = qstr(trace.openedFrom.empty() ? trace.recipe.input : trace.openedFrom);
  setWindowTitle(QFileInfo(input).fileName().replace("[*]", "[*][*]") + "[*] — Lowerscope");
  bool isFile = !trace.openedFrom.empty() || !trace.recipe.spool || trace.recipe.hasUnsavedText;
  if (!isFile || !QFileInfo::exists(input) || input.startsWith(qstr(bundledFile("").string())))
    return;
  settings::addRecentFile(input);
  if (current->run.recipeWasRun() && !trace.isComparison)
    settings::addRecentRecipe(trace.recipe);
}

void MainWindow::closeEvent(QCloseEvent *event) {
  if (exporter->isSaving())
    banner->showProblem("The trace is still being saved. Close the window again when that is done.");
  event->setAccepted(!exporter->isSaving() && editor->settleChanges());
  if (!event->isAccepted())
    return;
  shareMiddlePanels(false);
  settings::saveLayout(*this, *workspace);
  settings::setTextStyle(text->view().codeStyle());
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event) {
  if (!droppedFile(event->mimeData()).isEmpty())
    event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent *event) {
  openPath(droppedFile(event->mimeData()));
}

} // namespace lowerscope
