#include "app/window/MainWindow.h"

#include "app/window/Exporter.h"
#include "app/window/Settings.h"
#include "app/window/SourceLinks.h"
#include "app/window/StatusLine.h"
#include "core/support/Error.h"
#include "passes/config/Resources.h"
#include "views/common/Banner.h"
#include "views/common/ViewPanel.h"
#include "views/dispatch/DispatchesView.h"
#include "views/editor/EditorView.h"
#include "views/findings/FindingsPanel.h"
#include "views/inspector/InspectorPanel.h"
#include "views/model/ModelView.h"
#include "views/overview/ChartView.h"
#include "views/overview/SearchView.h"
#include "views/patterns/RewritesView.h"
#include "views/pipeline/PipelinePage.h"
#include "views/recipe/ExecutionDialog.h"
#include "views/recipe/OtherRunDialog.h"
#include "views/recipe/RecipeBar.h"
#include "views/recipe/RerunNotice.h"
#include "views/recipe/WelcomePage.h"
#include "views/session/Trail.h"
#include "views/session/Watcher.h"
#include "views/steps/StepsPanel.h"
#include "views/text/RunTexts.h"
#include "views/tour/TourBar.h"
#include "views/types/TypesView.h"
#include "views/why/WhyView.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenu>

#include <QWindow>

namespace lowerscope {

MainWindow::MainWindow()
    : current(new Session(this)), openMenu(new QMenu(this)), exportMenu(new QMenu("&Export", this)),
      recipeBar(new RecipeBar(*current, openMenu, exportMenu)), banner(new Banner), pages(new QStackedWidget),
      steps(new StepsPanel(*current)), graph(new GraphPanel(*current)), rewrites(new RewritesView(*current)),
      why(new WhyView(*current)), model(new ModelView(*current)), unsupported(new UnsupportedView(*current)),
      editor(new EditorView(*current)), text(new TextPanel(*current)), findings(new FindingsPanel(*current)),
      inspector(new InspectorPanel(*current)), exporter(new Exporter(*this, *current, *graph)),
      links(new SourceLinks(*this, *current)), pipeline(new PipelinePage(*current)),
      tour(new TourBar(*current)), watcher(new Watcher(*current)), trail(new Trail(*current)) {
  setWindowTitle("[*]Lowerscope");
  setWindowIcon(QIcon(qstr(bundledFile("lowerscope.svg").string())));
  setAcceptDrops(true);

  auto *welcome = new WelcomePage(settings::recentRecipes(), settings::recentFiles());
  pages->addWidget(welcome);
  pages->addWidget(workspace = dockPanels());
  graphMenu = new QMenu("&Graph", this);
  pages->addWidget(pipeline);
  setCentralWidget(new QWidget);
  auto *column = new QVBoxLayout(centralWidget());
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addWidget(recipeBar);
  auto *notices = new QVBoxLayout;
  notices->setContentsMargins(8, 0, 8, 3);
  notices->setSpacing(3);
  notices->addWidget(banner);
  notices->addWidget(tour);
  notices->addWidget(new RerunNotice(*current));
  column->addLayout(notices);
  column->addWidget(pages, 1);
  buildMenus();
  setStatusBar(new StatusLine(*current));

  connect(welcome, &WelcomePage::browseRequested, this, &MainWindow::browse);
  connect(welcome, &WelcomePage::exampleChosen, this, &MainWindow::openExample);
  connect(welcome, &WelcomePage::fileChosen, this, &MainWindow::openPath);
  connect(welcome, &WelcomePage::recipeChosen, this, &MainWindow::runRecent);
  connect(welcome, &WelcomePage::tourChosen, this, &MainWindow::startTour);
  connect(tour, &TourBar::viewsWanted, this, &MainWindow::showTourViews);
  connectEditors();
  connect(findings, &FindingsPanel::exportRequested, this, [this] { exportReproducer(false); });
  connect(findings, &FindingsPanel::reduceRequested, this, [this](bool toDispatch) { reduce(toDispatch); });
  connect(findings, &FindingsPanel::copyCommandRequested, exporter, &Exporter::copyCommand);
  connect(&findings->repairBox(), &RepairBox::searchRequested, this, &MainWindow::searchRepair);
  connect(unsupported, &UnsupportedView::trustRequested, this,
          [this] { recipeBar->whenTrusted([this] { unsupported->reload(); }); });
  connect(unsupported, &UnsupportedView::whyRequested, this, [this] { showView(View::Why); });
  connect(unsupported, &UnsupportedView::reduceRequested, this, [this] { reduce(); });
  connect(unsupported, &UnsupportedView::testRequested, this, [this] { exportReproducer(false); });
  connect(findings, &FindingsPanel::whyRequested, this, [this] { showView(View::Why); });
  connectSourceLinks();
  connect(&current->findings, &FindingsModel::reportChanged, this, [this] { shareSidePanels(); });
  connect(workspace, &Workspace::menuRequested, this, &MainWindow::showContextMenu);
  connect(&current->navigation, &NavigationModel::stepShown, this, [this] {
    size_t count = current->navigation.shown() ? current->navigation.shown()->diff->types.size() : 0;
    workspace->setViewTitle(View::Types, count == 0 ? "Types" : QString("Types (%1)").arg(count));
  });
  connect(current, &Session::problem, banner, &Banner::showProblem);
  connect(preparing, &JobLane::failed, banner, &Banner::showProblem);
  connect(&current->run, &RunModel::traceReplaced, this, [this] {
    noteOpen();
    if (pages->currentIndex() == 0 || !watcher->isOn())
      showWorkspace();
  });
  welcome->findChild<QPushButton *>()->setFocus();
}

MainWindow::~MainWindow() {
  // Both speak when they are hidden, which comes after this part of the window is gone.
  editor->disconnect(this);
  recipeBar->disconnect(this);
  workspace->disconnect();
}

void MainWindow::connectEditors() {
  connect(recipeBar, &RecipeBar::runRequested, this, &MainWindow::run);
  connect(editor, &EditorView::runRequested, this, &MainWindow::run);
  connect(editor, &EditorView::stateChanged, this, [this] {
    workspace->setViewTitle(View::Edit, editor->isModified() ? "Edit ●" : "Edit");
    setWindowModified(editor->isModified());
    QMetaObject::invokeMethod(this, [this] { shareMiddlePanels(editor->isVisible()); }, Qt::QueuedConnection);
    // Ctrl+S saves what is in sight.
    saveEdits->setShortcut(editor->isVisible() ? QKeySequence::Save : QKeySequence::UnknownKey);
    saveTrace->setShortcut(editor->isVisible() ? QKeySequence::UnknownKey : QKeySequence::Save);
  });
  connect(recipeBar->watchAction(), &QAction::triggered, this, &MainWindow::setWatching);
  connect(watcher, &Watcher::changed, this, &MainWindow::runWatched);
  connect(recipeBar->passesAction(), &QAction::triggered, this,
          [this](bool isOn) { isOn ? void(showPipeline()) : showWorkspace(); });
  connect(pipeline, &PipelinePage::edited, recipeBar, &RecipeBar::showEdited);
  connect(recipeBar, &RecipeBar::typed, this, [this] {
    if (pages->currentWidget() == pipeline)
      followPipelineText();
  });
}

bool MainWindow::followPipelineText() try {
  pipeline->follow(recipeBar->recipeToEdit());
  return true;
} catch (const UserError &error) {
  pipeline->refuse(error.what());
  return false;
}

bool MainWindow::showPipeline() {
  bool isShown = pages->currentWidget() == pipeline || (recipeBar->obtainTrust() && followPipelineText());
  recipeBar->passesAction()->setChecked(isShown);
  if (isShown) {
    pages->setCurrentWidget(pipeline);
    pipeline->setFocus();
  }
  return isShown;
}

void MainWindow::showWorkspace() {
  recipeBar->passesAction()->setChecked(false);
  if (int wanted = current->run.trace() ? 1 : 0; pages->currentIndex() != wanted) {
    pages->setCurrentIndex(wanted);
    shareSidePanels();
    steps->setFocus();
  }
}

void MainWindow::showView(View view) {
  showWorkspace();
  workspace->showView(view);
}

void MainWindow::showTourViews(const std::string &view, const std::string &graphMode) {
  for (View needed : {View::Steps, View::Inspector, View::Graph})
    if (!workspace->isInSight(needed))
      showView(needed);
  static const std::map<std::string, View> named{
      {"types", View::Types},          {"source", View::Source}, {"output", View::Output},
      {"chart", View::Chart},          {"why", View::Why},       {"unsupported", View::Unsupported},
      {"dispatches", View::Dispatches}};
  showView(named.contains(view) ? named.at(view) : View::Text);
  inspector->showSubject(view == "op-docs"     ? InspectorPanel::OpDocs
                         : view == "pass-docs" ? InspectorPanel::PassDocs
                                               : InspectorPanel::Details);
  graph->setMode(graphMode.empty()
                     ? GraphMode::Both
                     : GraphMode(std::ranges::find(tourGraphs, graphMode) - tourGraphs.begin()));
}

void MainWindow::connectSourceLinks() {
  connect(findings, &FindingsPanel::sourceRequested, this, [this] { showView(View::Source); });
  connect(inspector, &InspectorPanel::sourceRequested, this, [this] { showView(View::Source); });
  connect(inspector, &InspectorPanel::frameRequested, this, [this](const SourcePoint &frame) {
    showView(View::Model);
    model->showFrame(frame);
  });
  connect(inspector, &InspectorPanel::sourceRootRequested, links, &SourceLinks::addRoot);
  connect(model, &ModelView::sourceRootRequested, links, &SourceLinks::addRoot);
  connect(model, &ModelView::editorRequested, links, &SourceLinks::openInEditor);
  connect(findings, &FindingsPanel::editorRequested, links, &SourceLinks::openInEditor);
  connect(why, &WhyView::editorRequested, links, &SourceLinks::openInEditor);
  connect(why, &WhyView::sourceRootRequested, links, &SourceLinks::addRoot);
  connect(why, &WhyView::trustRequested, this,
          [this] { recipeBar->whenTrusted([this] { why->askAgain(); }); });
  connect(rewrites, &RewritesView::sourceRootRequested, links, &SourceLinks::addRoot);
  connect(rewrites, &RewritesView::editorRequested, links, &SourceLinks::openInEditor);
  connect(rewrites, &RewritesView::trustRequested, this,
          [this] { recipeBar->whenTrusted([this] { rewrites->reload(); }); });
}

/// The findings get room only when there are any.
void MainWindow::shareSidePanels(bool isAfresh) {
  bool hasFindings = current->findings.finding() != nullptr;
  if (current->findings.report() && (isAfresh || hadFindings != hasFindings) &&
      workspace->shareOf(View::Findings, View::Inspector)) {
    hadFindings = hasFindings;
    workspace->share(View::Findings, View::Inspector, hasFindings ? 0.66 : 0.22);
  }
}

/// The editor gets the larger share, for as long as it is in sight.
void MainWindow::shareMiddlePanels(bool isEditing) {
  if (isEditing && !shareBesideEditor) {
    shareBesideEditor = workspace->shareOf(View::Graph, View::Edit);
    if (shareBesideEditor)
      workspace->share(View::Graph, View::Edit, std::min(*shareBesideEditor, 1 - *shareBesideEditor));
  } else if (std::optional<double> share = isEditing ? std::nullopt : std::exchange(shareBesideEditor, {})) {
    for (int view = int(View::Text); view <= int(View::Output); ++view)
      workspace->share(View::Graph, View(view), *share);
  }
}

Workspace *MainWindow::dockPanels() {
  std::vector<std::tuple<View, const char *, Panel *>> panels{{View::Steps, "Steps", steps},
                                                              {View::Graph, "Graph", graph},
                                                              {View::Findings, "Findings", findings},
                                                              {View::Inspector, "Inspector", inspector},
                                                              {View::Text, "Text", text}};
  auto add = [&](View view, const char *name, const char *hint, QWidget *widget) {
    panels.emplace_back(view, name, new ViewPanel(name, hint, widget));
  };
  add(View::Types, "Types", "changed sizes are framed", new TypesView(*current));
  add(View::Rewrites, "Rewrites", "the patterns that changed the IR, in order", rewrites);
  add(View::Why, "Why", "why the selected op is there", why);
  add(View::Source, "Source", "the input file, at the selected op's origin", new SourceView(*current));
  add(View::Model, "Model", "click a line for its ops", model);
  add(View::Edit, "Edit", "F5 runs it without saving", editor);
  add(View::Search, "Search", "Enter goes to the next match", new SearchView(*current));
  add(View::Chart, "Chart", "click a bar for its step", new ChartView(*current));
  add(View::Dispatches, "Dispatches", "Enter shows only that one", new DispatchesView(*current));
  add(View::Unsupported, "Unsupported", "each op, lowered alone", unsupported);
  add(View::Output, "Output", "what the tool printed, without the dumps", new OutputView(*current));
  return new Workspace(panels);
}

void MainWindow::chooseTheme(QString name) {
  static const bool desktopIsDark = QApplication::palette().window().color().lightness() < 128;
  if (name.isEmpty())
    name = settings::theme();
  applyTheme(name == "dark" || (name.isEmpty() && desktopIsDark) ? Theme::dark() : Theme::light(),
             settings::textSize());
}

void MainWindow::exportReproducer(bool ofShownStep) {
  recipeBar->whenTrusted([this, ofShownStep] { exporter->preview(ofShownStep); });
}

void MainWindow::reduce(bool toDispatch, const std::string &script) {
  if (!findings->reduceBox().canReduce(!script.empty()))
    return banner->showProblem(
        "There is no finding to reduce. For a pass that does not end, set Run > Time Limit "
        "for a Pass, and run again.");
  recipeBar->whenTrusted([this, toDispatch, script] { findings->reduceBox().reduce(toDispatch, script); });
}

bool MainWindow::hasFinishedRun(const QString &purpose) {
  bool has = current->run.trace() && !current->run.isRunning() && current->findings.report();
  if (!has)
    banner->showProblem("Run a pipeline first, and let it end. Then " + purpose + '.');
  return has;
}

void MainWindow::checkResults() {
  if (current->run.trace() && current->run.trace()->isComparison)
    current->returnToEarlierRun();
  if (!hasFinishedRun("its steps can be executed"))
    return;
  const std::vector<Step> &all = current->run.trace()->steps;
  preparing->start([analysis = current->run.analysis(), first = all[0].isMissing && all.size() > 1 ? 1 : 0](
                       const std::stop_token &) { return analysis->plainSnapshot(first); },
                   [this](const SnapshotPtr &input) {
                     auto *dialog =
                         new ExecutionDialog(*this, input, current->findings.lastExecutionRequest());
                     connect(dialog, &QDialog::accepted, this,
                             [this, dialog] { current->findings.checkResults(dialog->request()); });
                     dialog->open();
                   });
}

void MainWindow::compareRuns() {
  if (!hasFinishedRun("it can be compared with another"))
    return;
  auto *dialog = new OtherRunDialog(*this, current->run.recipe());
  connect(dialog, &QDialog::accepted, this, [this, dialog] {
    try {
      current->compareWithRun(dialog->recipe());
    } catch (const UserError &error) {
      banner->showProblem(error.what());
    }
  });
  dialog->open();
}

void MainWindow::searchRepair() {
  recipeBar->whenTrusted([this] { findings->repairBox().search(); });
}

void MainWindow::keyPressEvent(QKeyEvent *event) {
  if (event->key() != Qt::Key_Escape)
    return QMainWindow::keyPressEvent(event);
  if (banner->isVisible())
    banner->hide();
  else if (pages->currentWidget() == pipeline)
    showWorkspace();
  else if (qobject_cast<QLineEdit *>(focusWidget()) || recipeBar->isAncestorOf(focusWidget()) ||
           editor->isAncestorOf(focusWidget()))
    steps->setFocus();
  else if (!current->navigation.selection() && current->navigation.dispatch())
    current->navigation.chooseDispatch(nullptr);
  else
    current->navigation.select({});
}

/// The buttons on a mouse's side go back and forward, whatever view they are pressed over.
bool MainWindow::eventFilter(QObject *watched, QEvent *event) {
  if (watched == windowHandle() && event->type() == QEvent::MouseButtonPress)
    if (Qt::MouseButton button = static_cast<QMouseEvent *>(event)->button();
        button == Qt::BackButton || button == Qt::ForwardButton)
      trail->go(button == Qt::BackButton ? -1 : 1);
  return QMainWindow::eventFilter(watched, event);
}

} // namespace lowerscope
