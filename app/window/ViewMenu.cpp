// The part of the main window that chooses what is in sight, and how it is shown.
#include "app/window/MainWindow.h"
#include "app/window/MenuCommand.h"
#include "app/window/Settings.h"
#include "views/graph/GraphPanel.h"
#include "views/inspector/InspectorPanel.h"
#include "views/steps/StepsPanel.h"

#include <QActionGroup>
#include <QApplication>
#include <QDockWidget>
#include <QMenuBar>

namespace lowerscope {

void MainWindow::buildGraphMenu() {
  int number = 0;
  for (const char *name : {"Graph &Before", "Graph &After", "Graph of B&oth", "Graph of &Changes"}) {
    auto mode = GraphMode(number++);
    addCommand(graphMenu, name, QString::number(number), [this, mode] { graph->setMode(mode); });
  }
  graphMenu->addSeparator();
  addCommand(graphMenu, "Zoom &In", "+; =", [this] { graph->canvas().zoomBy(1.25); });
  addCommand(graphMenu, "Zoom O&ut", "-", [this] { graph->canvas().zoomBy(0.8); });
  addCommand(graphMenu, "&Fit the Graph", "F", [this] { graph->canvas().fit(); });
  addCommand(graphMenu, "&Next Part of the Graph", "]", [this] { graph->turnPart(1); });
  addCommand(graphMenu, "&Previous Part of the Graph", "[", [this] { graph->turnPart(-1); });
  graphMenu->addSeparator();
  addCommand(graphMenu, "Fold or Open the Selected &Region", "R", [this] { graph->toggleSelectedFold(); });
  addCommand(graphMenu, "Fold or Open Its Part of the &Model", "Shift+R",
             [this] { graph->toggleSelectedPart(); });
  for (auto [name, keys, folding] : {std::tuple("Fold I&dentical Layers", "X", ModelFolding::Copies),
                                     {"Fold All Parts of the Mode&l", "Z", ModelFolding::Parts},
                                     {"Unfold the &Whole Model", "Shift+X", ModelFolding::None}})
    addCommand(graphMenu, name, keys, [this, folding] { graph->setFolding(folding); });
  graphMenu->addSeparator();
  engines = new QActionGroup(this);
  for (const char *name : {"Lay Out by &Size", "Lay Out by &Graphviz", "Lay Out in La&yers"}) {
    auto choice = LayoutChoice(engines->actions().size());
    engines
        ->addAction(addCommand(graphMenu, name, "",
                               [this, choice] {
                                 graph->setLayoutChoice(choice);
                                 settings::setGraphLayout(qstr(layoutNames[size_t(choice)]));
                               }))
        ->setCheckable(true);
  }
}

void MainWindow::buildShowMenu(QMenu *menu) {
  static const std::map<View, std::pair<const char *, const char *>> entries{
      {View::Steps, {"&Steps", "Ctrl+1"}},
      {View::Graph, {"&Graph", "Ctrl+2"}},
      {View::Text, {"&Text", "Ctrl+3"}},
      {View::Types, {"T&ypes", "Ctrl+4"}},
      {View::Source, {"Sourc&e", "Ctrl+5"}},
      {View::Output, {"&Output", "Ctrl+6"}},
      {View::Rewrites, {"Re&writes", "Ctrl+7"}},
      {View::Why, {"Why? (for the Sele&cted Op)", "Y"}},
      {View::Model, {"&Model", "Ctrl+8"}},
      {View::Findings, {"Fin&dings", "Ctrl+9"}},
      {View::Inspector, {"&Inspector", "Ctrl+0"}},
      {View::Chart, {"C&hart", "Ctrl+H"}},
      {View::Dispatches, {"Dis&patches", "Ctrl+I"}},
      {View::Unsupported, {"&Unsupported Ops", "Ctrl+U"}},
      {View::Search, {"Se&arch", ""}},
      {View::Edit, {"Edito&r", ""}}};
  for (auto [view, entry] : entries) {
    if (std::ranges::any_of(jobs(), [&](const Job &job) { return job.views[0] == view; }))
      menu->addSeparator();
    addCommand(menu, entry.first, entry.second, [this, view] { showView(view); });
  }
}

void MainWindow::buildLayoutMenu(QMenu *menu) {
  for (auto [name, keys, arrangement] : {std::tuple("Layout for a &Failure", "Alt+1", Arrangement::Failure),
                                         {"Layout for the &Graph", "Alt+2", Arrangement::Graph},
                                         {"Layout for the &Text", "Alt+3", Arrangement::Text},
                                         {"&Reset the Layout", "", Arrangement::Failure}})
    addCommand(menu, name, keys, [this, arrangement] {
      showWorkspace();
      workspace->arrange(arrangement);
      shareSidePanels(true);
      steps->setFocus();
    });
  menu->addSeparator();
  for (auto [name, keys, action] :
       {std::tuple("&Maximize the View, or Restore It", "M", &Workspace::toggleMaximized),
        {"View in a &Window of Its Own, or Back", "Shift+M", &Workspace::toggleFloating},
        {"&Close the View", "Ctrl+W", &Workspace::closeView}})
    addCommand(menu, name, keys, [this, action] {
      if (std::optional<View> view = workspace->viewWith(QApplication::focusWidget()))
        (workspace->*action)(*view);
    });
}

/// In the room that the menu bar has left.
QWidget *MainWindow::buildJobBar(QMenu *layouts) {
  auto *bar = new QWidget;
  auto *row = new QHBoxLayout(bar);
  row->setContentsMargins(0, 1, 8, 0);
  row->setSpacing(2);
  for (const Job &job : jobs()) {
    QStringList names;
    for (View view : job.views)
      names << workspace->dockOf(view).objectName();
    QToolButton *button = smallButton(job.name, names.join(", "));
    button->setCheckable(true);
    connect(button, &QToolButton::clicked, this, [this, &job] { showView(job.views[0]); });
    connect(workspace, &Workspace::viewsChanged, button, [this, button, &job] {
      button->setChecked(
          std::ranges::any_of(job.views, [&](View view) { return !workspace->dockOf(view).isHidden(); }));
    });
    row->addWidget(button);
  }
  QToolButton *button = smallButton("Layout ▾", "Arrange the views");
  button->setMenu(layouts);
  button->setPopupMode(QToolButton::InstantPopup);
  button->setStyleSheet("QToolButton::menu-indicator { image: none; }");
  row->addWidget(button);
  bar->setEnabled(false);
  connect(&current->run, &RunModel::traceReplaced, bar, [bar] { bar->setEnabled(true); });
  return bar;
}

void MainWindow::buildViewMenu(QMenu *menu) {
  buildShowMenu(menu->addMenu("&Show"));
  QMenu *layouts = menu->addMenu("La&yout");
  buildLayoutMenu(layouts);
  menuBar()->setCornerWidget(buildJobBar(layouts));
  menu->addSeparator();
  buildGraphMenu();
  menu->addMenu(graphMenu);
  for (auto [name, key, kind] :
       {std::tuple("Only the &Producers of the Selected Op", "P", FocusKind::Producers),
        {"Only Its &Users", "U", FocusKind::Users},
        {"Only Its &Surroundings, or Wider Ones", "H", FocusKind::Around},
        {"Only What Its &Input Op Became", "I", FocusKind::Became},
        {"&All of the Graph", "A", FocusKind::None}})
    addCommand(graph->focusMenu(), name, key, [this, kind] { graph->setFocusKind(kind); });
  menu->addMenu(graph->focusMenu());
  QMenu *textMenu = menu->addMenu("&Text");
  textMenu->addActions(text->styleActions());
  for (int i = 0; const char *keys : {"S", "W", "Shift+W", "Shift+S"})
    text->styleActions()[i++]->setShortcut(QKeySequence(keys));
  addCommand(textMenu, "Next &Use of the Clicked Value", "V", [this] { text->goToNextUse(1); });
  addCommand(textMenu, "&Previous Use of It", "Shift+V", [this] { text->goToNextUse(-1); });
  menu->addSeparator();
  addCommand(menu, "Docs of the &Op", "D", [this] { inspector->toggleSubject(InspectorPanel::OpDocs); });
  addCommand(menu, "Docs of the &Pass", "Shift+D",
             [this] { inspector->toggleSubject(InspectorPanel::PassDocs); });
  menu->addSeparator();
  for (auto [name, keys, change] : {std::tuple("Larger Text", "Ctrl++; Ctrl+=", 1),
                                    {"Smaller Text", "Ctrl+-", -1},
                                    {"Text of the Usual Size", "", 0}})
    addCommand(menu, name, keys, [change] {
      settings::setTextSize(change == 0 ? usualTextSize : settings::textSize() + change);
      chooseTheme(theme().isDark ? "dark" : "light");
    });
  addCommand(menu, "Switch &Light and Dark", "Ctrl+Shift+D", [] {
    settings::setTheme(theme().isDark ? "light" : "dark");
    chooseTheme({});
  });
}

} // namespace lowerscope
