#include "app/window/Exporter.h"
#include "app/window/MainWindow.h"
#include "app/window/Settings.h"
#include "app/window/SourceLinks.h"
#include "passes/driver/Bundle.h"
#include "views/common/Banner.h"
#include "views/findings/FindingsPanel.h"
#include "views/inspector/InspectorPanel.h"
#include "views/recipe/RecipeBar.h"
#include "views/steps/StepsPanel.h"
#include "views/text/TextPanel.h"

#include <QApplication>
#include <QDialog>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenuBar>
#include <QShortcut>

namespace lowerscope {

/// `keys` holds alternatives, separated by "; ".
template <typename Slot>
static QAction *addCommand(QMenu *menu, const QString &text, const QString &keys, Slot slot) {
  QAction *action = menu->addAction(text, menu, std::move(slot));
  action->setShortcuts(QKeySequence::listFromString(keys));
  return action;
}

void MainWindow::fillOpenMenu(QMenu *menu) {
  QMenu *recent = menu->addMenu("Open &Recent");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString &path : settings::recentFiles())
      recent->addAction(QString(path).replace('&', "&&"), this,
                        [this, path] { current->open({path.toStdString()}); });
    if (recent->isEmpty())
      recent->addAction("No recent files")->setEnabled(false);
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
  addCommand(exportMenu, "&Copy Command", "Ctrl+Shift+C", [this] { exporter->copyCommand(); });
}

void MainWindow::buildGoMenu(QMenu *menu) {
  addCommand(menu, "&Next Step", "Alt+Down; J", [this] { steps->move(1); });
  addCommand(menu, "&Previous Step", "Alt+Up; K", [this] { steps->move(-1); });
  addCommand(menu, "&First Step", "Alt+Home", [this] { current->goToStep(0); });
  addCommand(menu, "&Last Step", "Alt+End",
             [this] { current->goToStep(current->trace() ? int(current->trace()->steps.size()) - 1 : 0); });
  addCommand(menu, "Fil&ter Steps", "Ctrl+P", [this] { steps->focusFilter(); });
  new QShortcut(Qt::Key_Down, &graph->canvas(), [this] { steps->move(1); }, Qt::WidgetShortcut);
  new QShortcut(Qt::Key_Up, &graph->canvas(), [this] { steps->move(-1); }, Qt::WidgetShortcut);
  menu->addSeparator();
  addCommand(menu, "Next &Change", "N", [this] { current->goToChange(1); });
  addCommand(menu, "Previous C&hange", "Shift+N", [this] { current->goToChange(-1); });
  addCommand(menu, "Next Findin&g", "E", [this] { current->goToFinding(current->findingIndex() + 1); });
  addCommand(menu, "Previous F&inding", "Shift+E",
             [this] { current->goToFinding(current->findingIndex() - 1); });
  addCommand(menu, "C&ause of the Finding", "C", [this] { current->goToCause(); });
  addCommand(menu, "&Origin of the Selected Op", "O", [this] { current->goToOrigin(); });
  addCommand(menu, "Next Step That To&uches It", "T", [this] { current->goToTouch(1); });
  addCommand(menu, "Previous Step That Touche&s It", "Shift+T", [this] { current->goToTouch(-1); });
  addCommand(menu, "Co&mpare Other Steps with This One, or Stop", "B",
             [this] { current->setBase(current->base() == none ? current->step() : none); });
  menu->addSeparator();
  addCommand(menu, "Fin&d", "Ctrl+F; /",
             [this] { graph->isAncestorOf(focusWidget()) ? graph->findBar().open() : text->openFind(); });
  addCommand(menu, "Search All Steps", "Ctrl+Shift+S", [this] { text->showTab(TextPanel::Search); });
  addCommand(menu, "Find in G&raph", "Ctrl+Shift+F", [this] { graph->findBar().open(); });
  for (int direction : {1, -1})
    addCommand(menu, direction > 0 ? "Ne&xt Match" : "Pre&vious Match", direction > 0 ? "F3" : "Shift+F3",
               [this, direction] {
                 bool inGraph = graph->isAncestorOf(focusWidget()) || !text->findBar().isVisible();
                 (inGraph ? graph->findBar() : text->findBar()).step(direction);
               });
}

void MainWindow::buildViewMenu(QMenu *menu) {
  int number = 0;
  for (const char *name : {"Graph &Before", "Graph &After", "Graph of B&oth", "Graph of &Changes"}) {
    auto mode = GraphMode(number++);
    addCommand(menu, name, QString::number(number), [this, mode] { graph->setMode(mode); });
  }
  for (auto [name, key, kind] :
       {std::tuple("Only the &Producers of the Selected Op", "P", FocusKind::Producers),
        {"Only Its &Users", "U", FocusKind::Users},
        {"Only Its &Surroundings, or Wider Ones", "H", FocusKind::Around},
        {"Only What Its &Input Op Became", "I", FocusKind::Became},
        {"&All of the Graph", "A", FocusKind::None}})
    addCommand(graph->focusMenu(), name, key, [this, kind] { graph->setFocusKind(kind); });
  menu->addMenu(graph->focusMenu());
  addCommand(menu, "Zoom &In", "+; =", [this] { graph->canvas().zoomBy(1.25); });
  addCommand(menu, "Zoom O&ut", "-", [this] { graph->canvas().zoomBy(0.8); });
  addCommand(menu, "&Fit the Graph", "F", [this] { graph->canvas().fit(); });
  addCommand(menu, "Fold or Open the Selected &Region", "R", [this] { graph->toggleSelectedFold(); });
  addCommand(menu, "&Next Part of the Graph", "]", [this] { graph->turnPart(1); });
  addCommand(menu, "&Previous Part of the Graph", "[", [this] { graph->turnPart(-1); });
  menu->addSeparator();
  number = 0;
  for (auto [name, widget] :
       std::initializer_list<std::pair<const char *, QWidget *>>{{"&Steps", steps},
                                                                 {"&Graph", graph},
                                                                 {"&Text", nullptr},
                                                                 {"T&ypes", nullptr},
                                                                 {"Sourc&e", nullptr},
                                                                 {"Output", nullptr},
                                                                 {"Re&writes", nullptr},
                                                                 {"&Model", nullptr},
                                                                 {"Fin&dings", findings},
                                                                 {"Inspector", inspector}}) {
    auto tab = TextPanel::Tab(std::clamp(number++ - 2, 0, int(TextPanel::Model)));
    addCommand(menu, name, QString("Ctrl+%1").arg(number % 10),
               [this, widget, tab] { widget ? widget->setFocus() : text->showTab(tab); });
  }
  addCommand(menu, "C&hart", "Ctrl+H", [this] { text->showTab(TextPanel::Chart); });
  addCommand(menu, "&Unsupported Ops", "Ctrl+U", [this] { text->showTab(TextPanel::Unsupported); });
  menu->addSeparator();
  addCommand(menu, "Switch &Light and Dark", "Ctrl+Shift+D", [] {
    settings::setTheme(theme().isDark ? "light" : "dark");
    chooseTheme({});
  });
}

void MainWindow::buildMenus() {
  QMenu *file = menuBar()->addMenu("&File");
  openMenu->addAction(addCommand(file, "&Open…", "Ctrl+O", [this] { browse(); }));
  openMenu->addAction(addCommand(file, "Open Dump &Folder…", "Ctrl+Shift+O", [this] {
    if (QString path = QFileDialog::getExistingDirectory(this, "Open a dump folder"); !path.isEmpty())
      current->open({path.toStdString()});
  }));
  addCommand(file, "&Compare with Another File…", "Ctrl+D", [this] {
    if (QString path = QFileDialog::getOpenFileName(this, "Compare with", {}, "IR (*.mlir);;All files (*)");
        !path.isEmpty())
      current->compareWith(path.toStdString());
  });
  fillOpenMenu(file);
  fillOpenMenu(openMenu);
  file->addSeparator();
  addCommand(file, "&Save Trace…", "Ctrl+S", [this] { exporter->saveTrace(); });
  buildExportMenu();
  file->addMenu(exportMenu);
  file->addSeparator();
  file->addAction("&Add Source Root…", links, &SourceLinks::addRoot);
  file->addAction("For&get Source Roots", links, &SourceLinks::forgetRoots);
  file->addAction("E&ditor Command…", links, &SourceLinks::chooseEditor);
  file->addSeparator();
  addCommand(file, "&Quit", "Ctrl+Q", [this] { close(); });

  QMenu *run = menuBar()->addMenu("&Run");
  addCommand(run, "&Run", "F5; Ctrl+R", [this] { recipeBar->run(); });
  addCommand(run, "&Stop", "Shift+F5", [this] { current->stop(); });
  run->addSeparator();
  addCommand(run, "&Check Results…", "F6", [this] { checkResults(); });
  addCommand(run, "Compare with &Another Run…", "F7", [this] { compareRuns(); });
  addCommand(run, "Re&duce the Finding", "Ctrl+M", [this] { reduce(); });
  addCommand(run, "Find a Re&pair", "Ctrl+Shift+R", [this] { searchRepair(); });
  addCommand(run, "&Edit the Pipeline", "Ctrl+L", [this] { recipeBar->focusPipeline(); });
  addCommand(run, "Choose the &Tool", "Ctrl+T", [this] { recipeBar->focusTool(); });
  run->addAction("Time &Limit for a Pass…", this, &MainWindow::askForTimeLimit);
  run->addMenu(recipeBar->presetMenu());

  buildGoMenu(menuBar()->addMenu("&Go"));
  buildViewMenu(menuBar()->addMenu("&View"));
  addCommand(menuBar()->addMenu("&Help"), "&Keys", "F1", [this] { showKeys(); });
}

void MainWindow::askForTimeLimit() {
  constexpr double day = 86400;
  bool accepted = false;
  double seconds = QInputDialog::getDouble(
      this, "Time limit for a pass", "Seconds after which a pass counts as hanging (0 for no limit):",
      current->passTimeout.value_or(Seconds()).count(), 0, day, 1, &accepted);
  if (accepted)
    current->passTimeout = seconds > 0 ? std::optional(Seconds(seconds)) : std::nullopt;
}

void MainWindow::keyPressEvent(QKeyEvent *event) {
  if (event->key() != Qt::Key_Escape)
    return QMainWindow::keyPressEvent(event);
  if (banner->isVisible())
    banner->hide();
  else if (qobject_cast<QLineEdit *>(focusWidget()) || recipeBar->isAncestorOf(focusWidget()))
    steps->setFocus();
  else
    current->select({});
}

void MainWindow::showKeys() {
  QStringList rows;
  auto addRow = [&](const QString &keys, const QString &what) {
    rows << "<tr><td style='padding-right:14px'>" + html::code(keys.toStdString()) + "</td><td>" +
                what.toHtmlEscaped() + "</td></tr>";
  };
  for (QAction *action : findChildren<QAction *>())
    if (!action->shortcut().isEmpty())
      addRow(QKeySequence::listToString(action->shortcuts(), QKeySequence::NativeText),
             action->text().remove('&').remove("…"));
  addRow("Left; Right", "In the graph: select the previous or next op");
  addRow("Shift+Arrows", "In the graph: pan. So do dragging and the wheel");
  addRow("Ctrl+Wheel", "In the graph: zoom");
  addRow("Space", "Fold or open a region, or a group of steps");
  addRow("Esc", "Dismiss a message, leave a field, or select nothing");
  auto *dialog = new QDialog(this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Keys");
  qsizetype half = (rows.size() + 1) / 2;
  auto *page = new Page("Keys", [rows, half] {
    return "<table width='100%'><tr><td><table>" + rows.first(half).join("") + "</table></td><td><table>" +
           rows.sliced(half).join("") + "</table></td></tr></table>";
  });
  page->refresh();
  (new QVBoxLayout(dialog))->addWidget(page);
  dialog->resize(900, 580);
  dialog->show();
}

} // namespace lowerscope
