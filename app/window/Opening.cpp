#include "app/commands/Source.h"
#include "app/window/Exporter.h"
#include "app/window/MainWindow.h"
#include "app/window/Settings.h"
#include "app/window/SourceLinks.h"
#include "core/support/Error.h"
#include "passes/driver/Bundle.h"
#include "passes/guide/Tours.h"
#include "views/common/Banner.h"
#include "views/common/Theme.h"
#include "views/editor/EditorView.h"
#include "views/recipe/RecipeBar.h"
#include "views/session/Watcher.h"
#include "views/tour/TourBar.h"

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

void MainWindow::start(const Options &options) {
  resize(QSize(1600, 960).boundedTo(screen()->availableSize()));
  settings::restoreLayout(*this);
  show();
  windowHandle()->installEventFilter(this);
  current->passTimeout = passTimeoutFrom(options);
  links->start(options.sourceRoots);
  replaceOpen([&] {
    if (!options.tour.empty())
      tour->start(tourNamed(options.tour));
    else if (saysWhatToRun(options))
      current->run(recipeFrom(options, sourceFrom(options)));
    else if (!options.sources.empty())
      current->open(sourceFrom(options), {options.trust, options.tool});
  });
  watcher->setOn(options.watch);
  recipeBar->watchAction()->setChecked(options.watch);
}

void MainWindow::replaceOpen(const std::function<void()> &open) try {
  if (!editor->settleChanges())
    return;
  tour->end();
  open();
} catch (const UserError &error) {
  banner->showProblem(error.what());
}

void MainWindow::openPath(const QString &path) {
  if (!path.isEmpty())
    replaceOpen([&] { current->open({path.toStdString()}); });
}

void MainWindow::browse() {
  QString near =
      current->recipe().input.empty() ? QString() : QFileInfo(qstr(current->recipe().input)).path();
  openPath(QFileDialog::getOpenFileName(
      this, "Open", near, "IR, logs and traces (*.mlir *.mlirbc *.log *.txt *.lscope);;All files (*)"));
}

void MainWindow::openExample(const QString &name) {
  replaceOpen([&] { current->run(exampleRecipe(name.toStdString())); });
}

void MainWindow::runRecent(const Recipe &recipe) {
  replaceOpen([&] { current->run(recipe); });
}

void MainWindow::startTour(const QString &name) {
  replaceOpen([&] { tour->start(tourNamed(name.toStdString())); });
}

void MainWindow::run() {
  showWorkspace();
  if (editor->continueFromStep())
    return;
  if (std::optional<Recipe> typed = recipeBar->recipeToRun()) {
    if (typed->input == current->recipe().input)
      current->run(editor->withEdits(*typed));
    else
      runRecent(*typed);
  }
}

void MainWindow::setWatching(bool isOn) {
  watcher->setOn(isOn);
  if (isOn && !current->recipeWasRun())
    run();
}

/// It runs only what the user has asked for, and says so where that is not all that they see.
void MainWindow::runWatched() {
  current->runAgain(editor->withEdits(current->recipe()));
  if (current->recipe().hasUnsavedText && editor->isChangedElsewhere())
    banner->showProblem("Another program has changed the file, but Watch ran the unsaved text in the editor. "
                        "Save that, or undo it.");
  else if (recipeBar->differsFromRun())
    banner->showProblem("Watch ran the same pipeline as before. Press F5 to run the one above.");
}

/// Names the window for what is open, and remembers that for the next time.
void MainWindow::noteOpen() {
  const Trace &trace = *current->trace();
  QString input = qstr(trace.openedFrom.empty() ? trace.recipe.input : trace.openedFrom);
  setWindowTitle(QFileInfo(input).fileName().replace("[*]", "[*][*]") + "[*] — Lowerscope");
  bool isFile = !trace.openedFrom.empty() || !trace.recipe.spool || trace.recipe.hasUnsavedText;
  if (!isFile || !QFileInfo::exists(input) || input.startsWith(qstr(bundledFile("").string())))
    return;
  settings::addRecentFile(input);
  if (current->recipeWasRun() && !trace.isComparison)
    settings::addRecentRecipe(trace.recipe);
}

void MainWindow::closeEvent(QCloseEvent *event) {
  if (exporter->isSaving())
    banner->showProblem("The trace is still being saved. Close the window again when that is done.");
  event->setAccepted(!exporter->isSaving() && editor->settleChanges());
  if (!event->isAccepted())
    return;
  shareMiddlePanels(false);
  settings::saveLayout(*this);
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event) {
  if (!droppedFile(event->mimeData()).isEmpty())
    event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent *event) {
  openPath(droppedFile(event->mimeData()));
}

} // namespace lowerscope
