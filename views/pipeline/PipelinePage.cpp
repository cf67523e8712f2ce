#include "views/pipeline/PipelinePage.h"

#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/pipeline/PassQueries.h"
#include "views/common/Page.h"
#include "views/common/Theme.h"
#include "views/docs/DocMarkup.h"
#include "views/pipeline/CataloguePanel.h"
#include "views/pipeline/PassListPanel.h"

#include <QApplication>
#include <QClipboard>
#include <QToolTip>

namespace lowerscope {
namespace {

class DocsPanel : public Panel {
public:
  explicit DocsPanel(QWidget *page) : Panel("Docs") { body->addWidget(page, 1); }
};

} // namespace

PipelinePage::PipelinePage(Session &session)
    : session(session), stages(new QComboBox), passes(new PassListPanel),
      catalogue(new CataloguePanel(session)),
      page(new Page("Docs of the pass",
                    [this] {
                      DocIndex book{.sources = this->session.docIndex().sources,
                                    .upstream = this->session.docIndex().upstream};
                      if (tool && tool->docs.contains(shownPass))
                        book.toolPasses.emplace(shownPass, tool->docs.at(shownPass));
                      return shownPass.empty() || !tool ? html::muted("Choose a pass to read about it.")
                             : book.toolPasses.empty()
                                 ? html::coloured(
                                       html::text(concat(tool->name, " has no pass '", shownPass, "'.")),
                                       theme().removed.ink)
                                 : docMarkup(book.pass(shownPass).value_or(Doc()));
                    })),
      lane(new JobLane(this)) {
  setHandleWidth(5);
  setChildrenCollapsible(false);
  stages->setAccessibleName("Stage");
  QToolButton *copyButton = smallButton("Copy", "Copy the pipeline as --pass-pipeline takes it");
  passes->headerRow().addWidget(stages);
  passes->headerRow().addStretch();
  passes->headerRow().addWidget(copyButton);
  addWidget(passes);
  addWidget(catalogue);
  addWidget(new DocsPanel(page));
  setSizes({3600, 3700, 2700});
  setFocusProxy(passes);

  connect(copyButton, &QToolButton::clicked, this, &PipelinePage::copy);
  connect(stages, &QComboBox::activated, this, &PipelinePage::load);
  connect(passes, &PassListPanel::edited, this, &PipelinePage::takeEdit);
  connect(passes, &PassListPanel::problem, &session, &Session::problem);
  connect(passes, &PassListPanel::passChosen, this, &PipelinePage::showDoc);
  connect(catalogue, &CataloguePanel::passChosen, this, &PipelinePage::showDoc);
  connect(catalogue, &CataloguePanel::addRequested, passes, &PassListPanel::add);
  connect(lane, &JobLane::failed, this, &PipelinePage::refuse);
  page->refresh();
}

void PipelinePage::refuse(const QString &why) {
  lane->cancel();
  passes->setEnabled(false);
  catalogue->setEnabled(false);
  findsWhenLoaded = false;
  emit session.problem(why);
}

void PipelinePage::follow(const Recipe &typed) {
  recipe = typed;
  int chosen = std::clamp<int>(stages->currentIndex(), 0, int(recipe.stages.size()) - 1);
  stages->clear();
  for (const Stage &stage : recipe.stages)
    stages->addItem(qstr(
        concat("Stage ", stages->count() + 1, ": ", std::filesystem::path(stage.tool).filename().string())));
  stages->setCurrentIndex(chosen);
  stages->setVisible(stages->count() > 1);
  load();
}

void PipelinePage::load() {
  Stage stage = recipe.stages[stages->currentIndex()];
  lane->start(
      [stage](const std::stop_token &stop) {
        ToolPtr probed = probeTool(stage, stop);
        if (!probed->runsPipelines())
          throw UserError(probed->name + " runs its own pipeline, which cannot be edited.");
        return std::pair(probed, nestedPasses(stage, stop));
      },
      [this, stage](const std::pair<ToolPtr, std::vector<PlannedPass>> &result) {
        emit session.problem({});
        tool = result.first;
        passes->setEnabled(true);
        catalogue->setEnabled(true);
        catalogue->follow(stage, tool);
        passes->follow(stage, result.second, tool->docs);
        if (std::exchange(findsWhenLoaded, false))
          catalogue->findChanging();
      });
}

void PipelinePage::findChangingPasses() {
  catalogue->setFocus();
  findsWhenLoaded = lane->isBusy();
  if (!findsWhenLoaded)
    catalogue->findChanging();
}

void PipelinePage::takeEdit() {
  if (lane->isBusy())
    return;
  Stage &stage = recipe.stages[stages->currentIndex()];
  stage.flags = tool->flagsBesidePasses(stage);
  stage.pipeline = passes->text();
  emit edited(recipe);
}

void PipelinePage::copy() {
  if (!tool)
    return;
  QApplication::clipboard()->setText(qstr(tool->spell(passes->text())));
  QToolTip::showText(QCursor::pos(), "Copied", this);
}

void PipelinePage::showDoc(const std::string &pass) {
  shownPass = pass;
  page->turn();
}

} // namespace lowerscope
