#include "views/pipeline/PassListPanel.h"

#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/pipeline/PassQueries.h"
#include "views/common/Theme.h"
#include "views/pipeline/PipelineCompleter.h"

#include <QDropEvent>
#include <QFormLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QShortcut>

namespace lowerscope {
namespace {

/// Reports where a row was dragged, and leaves the move to the list that it shows.
class DraggableTree : public QTreeWidget {
public:
  std::function<void(int to)> onDrop;

protected:
  void dropEvent(QDropEvent *event) override {
    QModelIndex target = indexAt(event->position().toPoint());
    int gap = target.isValid() ? target.row() + (dropIndicatorPosition() == BelowItem) : topLevelItemCount();
    event->setDropAction(Qt::IgnoreAction);
    QMetaObject::invokeMethod(
        this, [this, to = gap - (gap > currentIndex().row())] { onDrop(to); }, Qt::QueuedConnection);
  }
};

} // namespace

PassListPanel::PassListPanel()
    : Panel("Pipeline"), anchor(new QLineEdit), options(new QLineEdit), lane(new JobLane(this)) {
  auto *draggable = new DraggableTree;
  draggable->onDrop = [this](int to) { move(current(), to); };
  tree = draggable;
  styleAsList(*tree, "Passes in the pipeline");
  tree->setHeaderLabels({"Pass", "Runs on", "Options"});
  tree->setHeaderHidden(false);
  tree->setFrameShape(QFrame::NoFrame);
  tree->setDragDropMode(QAbstractItemView::InternalMove);
  auto *form = new QFormLayout;
  form->setContentsMargins(12, 6, 12, 6);
  form->setSpacing(6);
  for (auto [field, label, hint] :
       {std::tuple(options, "Options", "name=value, with spaces between; Ctrl+Space lists them"),
        {anchor, "Runs on", "the module; or the ops that it is nested under, outermost first"}}) {
    field->setAccessibleName(label);
    field->setPlaceholderText(hint);
    useCodeFont(*field);
    form->addRow(label, field);
    connect(field, &QLineEdit::textEdited, this, &PassListPanel::takeFields);
  }
  form->addRow(buildButtons());
  new PipelineCompleter(*options, [this] {
    return current() == none
               ? PipelineCompleter::Context()
               : PipelineCompleter::Context{stage.tool, list.entries[current()].pass.name + '{'};
  });
  body->addWidget(tree, 1);
  body->addLayout(form);
  setFocusProxy(tree);

  connect(tree, &QTreeWidget::currentItemChanged, this, &PassListPanel::showCurrent);
  connect(tree, &QTreeWidget::itemActivated, options, qOverload<>(&QWidget::setFocus));
  connect(tree, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem *item) {
    list.entries[tree->indexOfTopLevelItem(item)].isOn = item->checkState(0) == Qt::Checked;
    emit edited();
  });
  connect(lane, &JobLane::failed, this, &PassListPanel::problem);
  showCurrent();
}

QLayout *PassListPanel::buildButtons() {
  auto *row = new QHBoxLayout;
  auto addButton = [&](const char *text, const QKeySequence &key, const auto &action) {
    auto *button = new QPushButton(text);
    button->setToolTip(key.toString(QKeySequence::NativeText));
    connect(button, &QPushButton::clicked, this, action);
    new QShortcut(key, tree, this, action, Qt::WidgetShortcut);
    row->addWidget(button);
    return button;
  };
  addButton("Up", Qt::CTRL | Qt::Key_Up, [this] { move(current(), current() - 1); });
  addButton("Down", Qt::CTRL | Qt::Key_Down, [this] { move(current(), current() + 1); });
  addButton("Remove", Qt::Key_Delete, [this] { remove(); });
  expandButton = addButton("Expand", Qt::Key_Right, [this] { expand(); });
  row->addStretch();
  return row;
}

void PassListPanel::follow(const Stage &shown, const std::vector<PlannedPass> &passes, const Docs &docs) {
  lane->cancel();
  stage = shown;
  pipelines.clear();
  for (const auto &[name, doc] : docs)
    if (doc.isPipeline)
      pipelines.insert(name);
  list.follow(passes);
  showList(std::max(current(), 0));
}

void PassListPanel::showList(int row) {
  {
    QSignalBlocker quiet(tree);
    tree->clear();
    for (const auto &[pass, isOn] : list.entries) {
      auto *item =
          new QTreeWidgetItem(tree, {qstr(pass.name), qstr(join(pass.anchor, " ")), qstr(pass.options)});
      item->setFlags(item->flags() & ~Qt::ItemIsDropEnabled);
      item->setCheckState(0, isOn ? Qt::Checked : Qt::Unchecked);
    }
    tree->setCurrentItem(tree->topLevelItem(std::min(row, tree->topLevelItemCount() - 1)));
    tree->resizeColumnToContents(0);
  }
  showCurrent();
}

void PassListPanel::showCurrent() {
  PlannedPass pass = current() == none ? PlannedPass() : list.entries[current()].pass;
  anchor->setText(qstr(join(pass.anchor, " ")));
  options->setText(qstr(pass.options));
  for (QLineEdit *field : {anchor, options})
    field->setEnabled(current() != none);
  expandButton->setEnabled(pipelines.contains(pass.name));
  if (current() != none)
    emit passChosen(pass.name);
}

void PassListPanel::takeFields() {
  PlannedPass pass{.name = list.entries[current()].pass.name,
                   .options = options->text().trimmed().toStdString()};
  for (const QString &op : anchor->text().split(' ', Qt::SkipEmptyParts))
    pass.anchor.push_back(op.toStdString());
  // Text that would not read back as this one pass is still being typed.
  bool isWhole = listPrintedPasses(pipelineOf({pass})) == std::vector{pass};
  emit problem(isWhole ? ""
                       : "This is not yet in the pipeline: a bracket, a quote or a comma is out of place.");
  if (!isWhole)
    return;
  list.entries[current()].pass = pass;
  QSignalBlocker quiet(tree);
  tree->currentItem()->setText(1, anchor->text());
  tree->currentItem()->setText(2, options->text());
  emit edited();
}

void PassListPanel::move(int from, int to) {
  if (from == none || to < 0 || to >= list.entries.size())
    return;
  PassList::Entry entry = list.entries[from];
  list.entries.erase(list.entries.begin() + from);
  list.entries.insert(list.entries.begin() + to, entry);
  showList(to);
  emit edited();
}

void PassListPanel::remove() {
  if (current() == none)
    return;
  list.entries.erase(list.entries.begin() + current());
  showList(current());
  emit edited();
}

void PassListPanel::add(const std::string &pass) {
  lane->start(
      [stage = stage, pass](const std::stop_token &stop) {
        return PlannedPass{.name = pass, .options = "", .anchor = anchorFor(stage, pass, stop)};
      },
      [this](const PlannedPass &placed) {
        list.entries.insert(list.entries.begin() + current() + 1, {placed});
        showList(current() + 1);
        emit edited();
      });
}

void PassListPanel::expand() {
  if (!expandButton->isEnabled())
    return;
  PassList::Entry named = list.entries[current()];
  lane->start(
      [stage = stage, named](const std::stop_token &stop) { return expandPipeline(stage, named.pass, stop); },
      [this, named, row = current()](const std::vector<PlannedPass> &passes) {
        if (row >= list.entries.size() || list.entries[row].pass != named.pass)
          return; // It was moved meanwhile.
        auto place = list.entries.erase(list.entries.begin() + row);
        for (const PlannedPass &pass : passes)
          place = list.entries.insert(place, {pass, named.isOn}) + 1;
        showList(row);
        emit edited();
      });
}

} // namespace lowerscope
