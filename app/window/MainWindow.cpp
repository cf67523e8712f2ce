#include "app/window/MainWindow.h"

#include "app/commands/Source.h"
#include "app/window/Exporter.h"
#include "app/window/Settings.h"
#include "app/window/SourceLinks.h"
#include "core/report/PlainText.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/Bundle.h"
#include "views/common/Banner.h"
#include "views/findings/FindingsPanel.h"
#include "views/inspector/InspectorPanel.h"
#include "views/model/ModelView.h"
#include "views/overview/ChartView.h"
#include "views/overview/SearchView.h"
#include "views/recipe/OtherRunDialog.h"
#include "views/recipe/RecipeBar.h"
#include "views/recipe/TrialDialog.h"
#include "views/recipe/WelcomePage.h"
#include "views/rewrites/RewritesView.h"
#include "views/steps/StepsPanel.h"
#include "views/text/TextPanel.h"
#include "views/types/TypesView.h"

#include <QApplication>
#include <QDragEnterEvent>
#include <QFileDialog>
#include <QMenu>
#include <QMimeData>
#include <QProgressBar>
#include <QScreen>
#include <QSplitter>
#include <QStatusBar>

namespace lowerscope {

static QSplitter *split(Qt::Orientation orientation, std::initializer_list<std::pair<QWidget *, int>> parts) {
  auto *splitter = new QSplitter(orientation);
  splitter->setHandleWidth(5);
  splitter->setChildrenCollapsible(false);
  QList<int> sizes;
  for (auto [widget, share] : parts) {
    splitter->addWidget(widget);
    sizes << share * 100;
  }
  splitter->setSizes(sizes);
  return splitter;
}

static QString droppedFile(const QMimeData *data) {
  return data->urls().isEmpty() ? QString() : data->urls().constFirst().toLocalFile();
}

MainWindow::MainWindow()
    : current(new Session(this)), openMenu(new QMenu(this)), exportMenu(new QMenu("&Export", this)),
      recipeBar(new RecipeBar(*current, openMenu, exportMenu)), banner(new Banner), pages(new QStackedWidget),
      steps(new StepsPanel(*current)), graph(new GraphPanel(*current)), rewrites(new RewritesView(*current)),
      model(new ModelView(*current)), unsupported(new UnsupportedView(*current)),
      text(new TextPanel(*current, {{TextPanel::Types, new TypesView(*current)},
                                    {TextPanel::Rewrites, rewrites},
                                    {TextPanel::Model, model},
                                    {TextPanel::Unsupported, unsupported},
                                    {TextPanel::Search, new SearchView(*current)},
                                    {TextPanel::Chart, new ChartView(*current)}})),
      findings(new FindingsPanel(*current)), inspector(new InspectorPanel(*current)),
      exporter(new Exporter(*this, *current, *graph)), links(new SourceLinks(*this, *current)) {
  setWindowTitle("Lowerscope");
  setWindowIcon(QIcon(qstr(bundledFile("lowerscope.svg").string())));
  setAcceptDrops(true);

  auto *welcome = new WelcomePage(settings::recentFiles());
  pages->addWidget(welcome);
  pages->addWidget(arrangePanels());
  setCentralWidget(new QWidget);
  auto *column = new QVBoxLayout(centralWidget());
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addWidget(recipeBar);
  auto *notices = new QVBoxLayout;
  notices->setContentsMargins(8, 0, 8, 3);
  notices->addWidget(banner);
  column->addLayout(notices);
  column->addWidget(pages, 1);
  buildMenus();
  buildStatusBar();

  connect(welcome, &WelcomePage::browseRequested, this, &MainWindow::browse);
  connect(welcome, &WelcomePage::exampleChosen, this, &MainWindow::openExample);
  connect(welcome, &WelcomePage::fileChosen, this,
          [this](const QString &path) { current->open({path.toStdString()}); });
  connect(findings, &FindingsPanel::exportRequested, this, [this] { exportReproducer(false); });
  connect(findings, &FindingsPanel::reduceRequested, this, &MainWindow::reduce);
  connect(findings, &FindingsPanel::copyCommandRequested, exporter, &Exporter::copyCommand);
  connect(&findings->repairBox(), &RepairBox::searchRequested, this, &MainWindow::searchRepair);
  connect(unsupported, &UnsupportedView::trustRequested, this, [this] {
    if (recipeBar->obtainTrust())
      unsupported->reload();
  });
  connectSourceLinks();
  connect(current, &Session::reportChanged, this, &MainWindow::shareSidePanels);
  connect(current, &Session::problem, banner, &Banner::showProblem);
  connect(current, &Session::traceChanged, this, [this] {
    if (const Trace &trace = *current->trace();
        trace.steps.size() == 1 || trace.provenance != Provenance::Live) {
      QString input = qstr(trace.openedFrom.empty() ? trace.recipe.input : trace.openedFrom);
      setWindowTitle(QFileInfo(input).fileName() + " — Lowerscope");
      if (QFileInfo::exists(input) && !input.startsWith(qstr(bundledFile("").string())))
        settings::addRecentFile(input);
    }
    if (pages->currentIndex() == 0) {
      pages->setCurrentIndex(1);
      steps->setFocus();
    }
  });
  welcome->findChild<QPushButton *>()->setFocus();
}

void MainWindow::connectSourceLinks() {
  connect(findings, &FindingsPanel::sourceRequested, this, [this] { text->showTab(TextPanel::Source); });
  connect(inspector, &InspectorPanel::sourceRequested, this, [this] { text->showTab(TextPanel::Source); });
  connect(inspector, &InspectorPanel::frameRequested, this, [this](const SourcePoint &frame) {
    text->showTab(TextPanel::Model);
    model->showFrame(frame);
  });
  connect(model, &ModelView::sourceRootRequested, links, &SourceLinks::addRoot);
  connect(model, &ModelView::editorRequested, links, &SourceLinks::openInEditor);
  connect(rewrites, &RewritesView::sourceRootRequested, links, &SourceLinks::addRoot);
  connect(rewrites, &RewritesView::editorRequested, links, &SourceLinks::openInEditor);
  connect(rewrites, &RewritesView::trustRequested, this, [this] {
    if (recipeBar->obtainTrust())
      rewrites->reload();
  });
}

/// The findings get room only when there are any.
void MainWindow::shareSidePanels() {
  bool hasFindings = current->finding() != nullptr;
  if (current->report() && hasFindings != sidePanels->property("hasFindings").toBool()) {
    sidePanels->setProperty("hasFindings", hasFindings);
    sidePanels->setSizes(hasFindings ? QList<int>{6600, 3400} : QList<int>{2200, 7800});
  }
}

QWidget *MainWindow::arrangePanels() {
  sidePanels = split(Qt::Vertical, {{findings, 22}, {inspector, 78}});
  return split(Qt::Horizontal,
               {{steps, 18}, {split(Qt::Vertical, {{graph, 62}, {text, 38}}), 53}, {sidePanels, 29}});
}

void MainWindow::buildStatusBar() {
  status = plainLabel({}, true);
  status->setAccessibleName("Status");
  status->setContentsMargins(8, 0, 8, 0);
  progress = new QProgressBar;
  progress->setTextVisible(false);
  progress->setFixedWidth(140);
  statusBar()->setSizeGripEnabled(false);
  statusBar()->addWidget(status);
  statusBar()->addWidget(progress);
  statusBar()->addPermanentWidget(
      plainLabel("↑ ↓ step     N next change     E next finding     O origin     F1 all keys  ", true));
  for (auto signal :
       {&Session::traceChanged, &Session::runStateChanged, &Session::stepRequested, &Session::stepShown})
    connect(current, signal, this, &MainWindow::showStatus);
  showStatus();
}

void MainWindow::showStatus() {
  if (std::optional<std::pair<int, int>> checked = current->checkProgress()) {
    progress->show();
    progress->setRange(0, checked->second);
    progress->setValue(checked->first);
    return status->setText("Executing the steps (Shift+F5 stops)");
  }
  const Trace *trace = current->trace();
  bool recording = current->isRunning() && trace && trace->ending == Ending::Running;
  progress->setVisible(current->isRunning());
  progress->setRange(0, recording && !trace->notRun.empty() ? trace->steps.size() - 1 + trace->notRun.size()
                                                            : 0);
  if (recording)
    progress->setValue(int(trace->steps.size()) - 1);
  if (current->isRunning())
    return status->setText(current->runningPass().isEmpty() ? "Running"
                                                            : "Running " + current->runningPass());
  if (!trace)
    return status->clear();
  bool isShown = current->shown() && current->shown()->diff->to == current->step();
  status->setText(qstr(concat(
      describeOutcome(*trace), "   ·   ",
      isShown ? counted(trace->steps[current->step()].counts.total, "op")
              : concat("comparing step ", current->step(), "…"),
      current->base() == none ? ""
                              : concat("   ·   ⚑ compared with step ", current->base(), " (B ends this)"))));
}

void MainWindow::start(const Options &options) {

  resize(QSize(1600, 960).boundedTo(screen()->availableSize()));
  show();
  current->passTimeout = passTimeoutFrom(options);
  links->start(options.sourceRoots);

  try {
    if (saysWhatToRun(options))
      current->run(recipeFrom(options, sourceFrom(options)));
    else if (!options.sources.empty())
      current->open(sourceFrom(options), {options.trust, options.tool});
  } catch (const UserError &error) {
    banner->showProblem(error.what());
  }
}

void MainWindow::chooseTheme(QString name) {
  static const bool desktopIsDark = QApplication::palette().window().color().lightness() < 128;
  if (name.isEmpty())
    name = settings::theme();
  applyTheme(name == "dark" || (name.isEmpty() && desktopIsDark) ? Theme::dark() : Theme::light());
}

void MainWindow::browse() {
  QString near =
      current->recipe().input.empty() ? QString() : QFileInfo(qstr(current->recipe().input)).path();
  if (QString path = QFileDialog::getOpenFileName(
          this, "Open", near, "IR, logs and traces (*.mlir *.mlirbc *.log *.txt *.lscope);;All files (*)");
      !path.isEmpty())
    current->open({path.toStdString()});
}

void MainWindow::openExample(const QString &name) {
  try {
    current->run(exampleRecipe(name.toStdString()));
  } catch (const UserError &error) {
    banner->showProblem(error.what());
  }
}

void MainWindow::exportReproducer(bool ofShownStep) {
  if (recipeBar->obtainTrust())
    exporter->preview(ofShownStep);
}

void MainWindow::reduce() {
  if (!findings->reduceBox().canReduce())
    return banner->showProblem(
        "There is no finding to reduce. For a pass that does not end, set Run > Time Limit "
        "for a Pass, and run again.");
  if (recipeBar->obtainTrust())
    findings->reduceBox().reduce();
}

bool MainWindow::hasFinishedRun(const QString &purpose) {
  bool has = current->trace() && !current->isRunning() && current->report();
  if (!has)
    banner->showProblem("Run a pipeline first, and let it end. Then " + purpose + '.');
  return has;
}

void MainWindow::checkResults() {
  if (current->trace() && current->trace()->isComparison)
    current->returnToEarlierRun();
  if (!hasFinishedRun("its steps can be executed"))
    return;
  const std::vector<Step> &all = current->trace()->steps;
  auto *dialog =
      new TrialDialog(*this, current->analysis()->plainSnapshot(all[0].isMissing ? all.size() > 1 : 0),
                      current->lastTrialRequest());
  connect(dialog, &QDialog::accepted, this, [this, dialog] { current->checkResults(dialog->request()); });
  dialog->open();
}

void MainWindow::compareRuns() {
  if (!hasFinishedRun("it can be compared with another"))
    return;
  auto *dialog = new OtherRunDialog(*this, current->recipe());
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
  if (recipeBar->obtainTrust())
    findings->repairBox().search();
}

void MainWindow::closeEvent(QCloseEvent *event) {
  if (exporter->isSaving())
    banner->showProblem("The trace is still being saved. Close the window again when that is done.");
  event->setAccepted(!exporter->isSaving());
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event) {
  if (!droppedFile(event->mimeData()).isEmpty())
    event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent *event) {
  current->open({droppedFile(event->mimeData()).toStdString()});
}

} // namespace lowerscope
