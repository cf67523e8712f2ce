// Puts the views around one session. It holds their layout, menus and wiring, and no state of the run.
#pragma once

#include "app/cli/Source.h"
#include "views/session/Session.h"
#include "views/text/TextPanel.h"
#include "views/unsupported/UnsupportedView.h"
#include "views/workspace/Workspace.h"

#include <QMainWindow>

class QActionGroup;
class QStackedWidget;

namespace lowerscope {

class Banner;
class EditorView;
class Exporter;
class FindingsPanel;
class GraphPanel;
class InspectorPanel;
class ModelView;
class PipelinePage;
class RecipeBar;
class RewritesView;
class SourceLinks;
class StepsPanel;
class TourBar;
class Trail;
class Watcher;
class WhyView;

/// The flags that only the window has.
struct WindowOptions {
  std::string theme, tour, layout;
  bool watch = false;
};

/// Puts the views around one session, and gives them their menus and keys.
class MainWindow : public QMainWindow {
public:
  /// Call `chooseTheme` first: widgets keep the font that they were made with.
  MainWindow();
  ~MainWindow() override;

  /// "light", "dark", or empty for the user's last choice, and failing that the desktop's.
  static void chooseTheme(QString name);

  /// Shows the window with what the command line asks for.
  void start(const SourceOptions &options, const WindowOptions &own = {});

  Session &session() { return *current; }

protected:
  bool eventFilter(QObject *watched, QEvent *event) override;
  void dragEnterEvent(QDragEnterEvent *event) override;
  void dropEvent(QDropEvent *event) override;
  void closeEvent(QCloseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  Workspace *dockPanels();
  void connectSourceLinks();
  void connectEditors();
  bool followPipelineText();
  bool showPipeline();
  void showWorkspace();
  void showView(View view);
  void showTourViews(const std::string &view, const std::string &graphMode);
  void exportReproducer(bool ofShownStep);
  /// With a script, that says what is to be kept.
  void reduce(bool toDispatch = false, const std::string &script = {});
  /// Otherwise says what is needed for the purpose.
  bool hasFinishedRun(const QString &purpose);
  void checkResults();
  void compareRuns();
  void searchRepair();
  void shareSidePanels(bool isAfresh = false);
  void shareMiddlePanels(bool isEditing);

  // In Opening.cpp.
  /// Unless the user would rather keep unsaved edits. `open` may throw UserError.
  void replaceOpen(const std::function<void()> &open);
  void openPath(const QString &path);
  void browse();
  void openExample(const QString &name);
  void runRecent(const Recipe &recipe);
  void startTour(const QString &name);
  void run();
  void setWatching(bool isOn);
  void runWatched(bool isRebuilt);
  void noteOpen();

  // In Menus.cpp.
  void buildMenus();
  void fillOpenMenu(QMenu *menu);
  void buildFileMenu(QMenu *menu);
  void buildExportMenu();
  void buildEditMenu(QMenu *menu);
  void buildRunMenu(QMenu *menu);
  void buildGoMenu(QMenu *menu);

  void buildHelpMenu(QMenu *menu);
  void askForTimeLimit();
  void showPalette();
  void editStep();
  FindBar &findBarInUse();
  void openFindBar(FindBar &bar);

  // In ViewMenu.cpp.
  void buildViewMenu(QMenu *menu);
  void buildShowMenu(QMenu *menu);
  void buildLayoutMenu(QMenu *menu);
  void buildGraphMenu();
  QWidget *buildJobBar(QMenu *layouts);

  // In ContextMenus.cpp.
  void showContextMenu(View view, QPoint point);
  void fillContextMenu(QMenu &menu, View view, const QString &copied);
  void addOpEntries(QMenu &menu);
  void addStepEntries(QMenu &menu);
  void openSourceOfOp();

  Session *current;
  QMenu *openMenu, *exportMenu;
  RecipeBar *recipeBar;
  Banner *banner;
  QStackedWidget *pages;
  StepsPanel *steps;
  GraphPanel *graph;
  RewritesView *rewrites;
  WhyView *why;
  ModelView *model;
  UnsupportedView *unsupported;
  EditorView *editor;
  TextPanel *text;
  FindingsPanel *findings;
  InspectorPanel *inspector;
  Exporter *exporter;
  SourceLinks *links;
  PipelinePage *pipeline;
  TourBar *tour;
  Watcher *watcher;
  Trail *trail;
  JobLane *preparing = new JobLane(this); ///< Reads what a command needs before it can start.
  Workspace *workspace = nullptr;
  QMenu *graphMenu = nullptr;
  QActionGroup *engines = nullptr;
  std::optional<bool> hadFindings;
  std::optional<double>
      shareBesideEditor; ///< The graph's, to go back to. Empty unless the editor has taken some.
  QAction *saveEdits = nullptr, *saveTrace = nullptr;
};

} // namespace lowerscope
