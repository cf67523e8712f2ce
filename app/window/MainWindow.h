#pragma once

#include "app/Options.h"
#include "views/session/Session.h"
#include "views/unsupported/UnsupportedView.h"

#include <QMainWindow>

class QProgressBar;
class QLabel;
class QSplitter;
class QStackedWidget;

namespace lowerscope {

class Banner;
class Exporter;
class FindingsPanel;
class GraphPanel;
class InspectorPanel;
class ModelView;
class RecipeBar;
class RewritesView;
class SourceLinks;
class StepsPanel;
class TextPanel;

/// Puts the views around one session, and gives them their menus and keys.
class MainWindow : public QMainWindow {
public:
  /// Call `chooseTheme` first: widgets keep the font that they were made with.
  MainWindow();

  /// "light", "dark", or empty for the user's last choice, and failing that the desktop's.
  static void chooseTheme(QString name);

  /// Shows the window with what the command line asks for.
  void start(const Options &options);

  Session &session() { return *current; }

protected:
  void dragEnterEvent(QDragEnterEvent *event) override;
  void dropEvent(QDropEvent *event) override;
  void closeEvent(QCloseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  QWidget *arrangePanels();
  void connectSourceLinks();
  void buildStatusBar();
  void showStatus();
  void browse();
  void exportReproducer(bool ofShownStep);
  void reduce();
  /// Otherwise says what is needed for the purpose.
  bool hasFinishedRun(const QString &purpose);
  void checkResults();
  void compareRuns();
  void searchRepair();
  void openExample(const QString &name);
  void shareSidePanels();

  // In Menus.cpp.
  void buildMenus();
  void fillOpenMenu(QMenu *menu);
  void buildExportMenu();
  void buildGoMenu(QMenu *menu);
  void buildViewMenu(QMenu *menu);
  void askForTimeLimit();
  void showKeys();

  Session *current;
  QMenu *openMenu, *exportMenu;
  RecipeBar *recipeBar;
  Banner *banner;
  QStackedWidget *pages;
  StepsPanel *steps;
  GraphPanel *graph;
  RewritesView *rewrites;
  ModelView *model;
  UnsupportedView *unsupported;
  TextPanel *text;
  FindingsPanel *findings;
  InspectorPanel *inspector;
  Exporter *exporter;
  SourceLinks *links;
  QSplitter *sidePanels = nullptr;
  QLabel *status = nullptr;
  QProgressBar *progress = nullptr;
};

} // namespace lowerscope
