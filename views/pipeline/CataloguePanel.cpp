#include "views/pipeline/CataloguePanel.h"

#include "core/support/Text.h"
#include "passes/pipeline/PassQueries.h"
#include "views/common/Theme.h"

#include <QPushButton>

namespace lowerscope {

CataloguePanel::CataloguePanel(Session &session)
    : Panel("Passes"), session(session), filter(new QLineEdit), tree(new QTreeWidget),
      changing(new QPushButton), status(plainLabel({}, true)), lane(new JobLane(this)) {
  filter->setAccessibleName("Filter passes");
  filter->setPlaceholderText("Filter by name or description; Enter adds");
  header->addWidget(filter, 1);
  styleAsList(*tree, "Passes of the tool");
  tree->setColumnCount(2);
  tree->setFrameShape(QFrame::NoFrame);
  tree->setColumnWidth(0, 230);
  steerFrom(*filter, *tree);
  status->setAccessibleName("Passes tried");
  status->setWordWrap(true);
  status->setContentsMargins(12, 4, 12, 0);
  auto *add = new QPushButton("Add");
  auto *row = new QHBoxLayout;
  row->setContentsMargins(12, 6, 12, 6);
  row->setSpacing(6);
  row->addWidget(add);
  row->addWidget(changing);
  row->addStretch();
  body->addWidget(tree, 1);
  body->addWidget(status);
  body->addLayout(row);
  setFocusProxy(filter);

  connect(filter, &QLineEdit::textChanged, this, &CataloguePanel::applyFilter);
  connect(filter, &QLineEdit::returnPressed, this, &CataloguePanel::addCurrent);
  connect(tree, &QTreeWidget::itemActivated, this, &CataloguePanel::addCurrent);
  connect(add, &QPushButton::clicked, this, &CataloguePanel::addCurrent);
  connect(tree, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem *item) {
    if (item)
      emit passChosen(item->text(0).toStdString());
  });
  connect(changing, &QPushButton::clicked, this, [this] { showsChanging ? showAll() : findChanging(); });
  connect(lane, &JobLane::failed, this, [this](const QString &message) {
    showAll();
    emit this->session.problem(message);
  });
  showAll();
}

void CataloguePanel::follow(const Stage &shown, ToolPtr probed) {
  stage = shown;
  if (std::exchange(tool, std::move(probed)) != tool)
    showAll();
}

void CataloguePanel::hideEvent(QHideEvent *) {
  if (showsChanging)
    showAll();
}

bool CataloguePanel::matches(const QTreeWidgetItem &item) const {
  return hasAllWords(item.text(0) + ' ' + item.text(1), filter->text());
}

void CataloguePanel::addRow(const std::string &name, const std::string &note) {
  auto *item = new QTreeWidgetItem(tree, {qstr(name), qstr(note)});
  item->setToolTip(1, plainTip(qstr(note)));
  item->setHidden(!matches(*item));
}

void CataloguePanel::showAll() {
  lane->cancel();
  showsChanging = false;
  changing->setText("Which passes would change this IR?");
  tree->clear();
  status->setText(tool ? qstr(concat(counted(tool->docs.size(), "pass", "passes"), " of ", tool->name)) : "");
  if (tool)
    for (const auto &[name, doc] : tool->docs)
      addRow(name, concat(doc.isPipeline ? "(pipeline) " : "", doc.summary));
}

void CataloguePanel::applyFilter() {
  QTreeWidgetItem *best = nullptr;
  auto rank = [&](const QTreeWidgetItem *item) {
    return std::pair(!hasAllWords(item->text(0), filter->text()), item->text(0).size());
  };
  for (int row = 0; row < tree->topLevelItemCount(); ++row) {
    QTreeWidgetItem *item = tree->topLevelItem(row);
    item->setHidden(!matches(*item));
    if (!item->isHidden() && (!best || rank(item) < rank(best)))
      best = item;
  }
  tree->setCurrentItem(filter->text().isEmpty() ? nullptr : best);
}

void CataloguePanel::addCurrent() {
  if (QTreeWidgetItem *item = tree->currentItem())
    emit addRequested(item->text(0).toStdString());
}

void CataloguePanel::findChanging() {
  if (!session.run.trace() || !tool)
    return emit session.problem("Open a file and choose a tool first. Then its passes can be tried on it.");
  const Step &step = session.run.trace()->steps[session.navigation.step()];
  std::string subject =
      step.number == 0 ? "the input" : concat("the IR after step ", step.number, ", ", step.pass);
  showsChanging = true;
  changing->setText("Show all passes");
  tree->clear();
  status->setText(qstr(concat("Trying each pass on ", subject, "…")));
  lane->start([this, ir = step.ir, stage = stage, subject](const std::stop_token &stop,
                                                           const JobLane::Post &post) {
    auto onTried = [&](int tried, int total, const PassEffect *effect) {
      post([this, tried, total, subject, found = effect ? std::optional(*effect) : std::nullopt] {
        if (found)
          addRow(found->pass.name, found->sentence);
        status->setText(
            qstr(concat(tree->topLevelItemCount(), " of ", counted(tried, "pass", "passes"), " would change ",
                        subject, tried < total ? concat(". ", total - tried, " more to try…") : ".")));
      });
    };
    post([this, ranked = findChangingPasses(ir->text, stage, onTried, stop)] {
      QString chosen = tree->currentItem() ? tree->currentItem()->text(0) : "";
      tree->clear();
      for (const PassEffect &effect : ranked)
        addRow(effect.pass.name, effect.sentence);
      tree->setCurrentItem(tree->findItems(chosen, Qt::MatchExactly).value(0));
    });
  });
}

} // namespace lowerscope
