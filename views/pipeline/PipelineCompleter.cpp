#include "views/pipeline/PipelineCompleter.h"

#include "core/dialects/func/Names.h"
#include "core/pipeline/PassList.h"
#include "core/support/Text.h"
#include "passes/driver/Tool.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QKeyEvent>
#include <QShortcut>

namespace lowerscope {

static std::vector<DocField> candidatesFor(const PipelineWord &word, const Docs &passes) {
  static const std::vector<DocField> truthValues{{.name = "true"}, {.name = "false"}};
  std::vector<DocField> found;
  if (word.pass.empty()) {
    found.push_back({.name = concat(func::functionOp, '('),
                     .type = "",
                     .summary = "Run the passes within on each function"});
    for (const auto &[name, doc] : passes)
      found.push_back({.name = name, .type = "", .summary = doc.summary});
  } else if (auto pass = passes.find(word.pass); pass != passes.end()) {
    for (const DocField &option : pass->second.options) {
      if (word.option.empty())
        found.push_back({.name = option.type == "bool" ? option.name : option.name + '=',
                         .type = "",
                         .summary = option.summary});
      else if (word.option == option.name)
        return option.type == "bool" ? truthValues : option.choices;
    }
  }
  return found;
}

PipelineCompleter::PipelineCompleter(QLineEdit &field, std::function<Context()> context)
    : QCompleter(&field), field(field), context(std::move(context)), list(new QTreeView),
      lane(new JobLane(this)) {
  styleAsList(*list, "Completions");
  list->setSelectionBehavior(QAbstractItemView::SelectRows);
  setModel(&offers);
  setPopup(list);
  setWidget(&field);
  setMaxVisibleItems(12);
  connect(&field, &QLineEdit::textEdited, this, [this] { ask(false); });
  connect(&field, &QLineEdit::returnPressed, lane, &JobLane::cancel);
  new QShortcut(Qt::CTRL | Qt::Key_Space, &field, [this] { ask(true); }, Qt::WidgetShortcut);
  connect(this, qOverload<const QModelIndex &>(&QCompleter::activated), this, &PipelineCompleter::take);
}

void PipelineCompleter::ask(bool isAskedFor) {
  Context now = context();
  if (now.tool.empty() || (field.text().isEmpty() && !isAskedFor)) {
    lane->cancel();
    return list->hide();
  }
  lane->start([tool = now.tool](const std::stop_token &stop) { return probeTool(tool, stop); },
              [this, now](const ToolPtr &tool) { offer(tool->docs, now.before); });
}

void PipelineCompleter::offer(const Docs &passes, const std::string &before) {
  std::string text = before + field.text().left(field.cursorPosition()).toStdString();
  PipelineWord word = lastWordOf(text);
  std::string_view part = std::string_view(text).substr(word.start);
  std::vector<DocField> found = candidatesFor(word, passes);
  // Nothing is offered for a word that is whole, so that Enter runs what was typed.
  bool isDone =
      text.ends_with(')') || text.ends_with('}') || std::ranges::count(found, part, &DocField::name) > 0;
  std::erase_if(found, [&](const DocField &one) { return isDone || !contains(one.name, part); });
  std::ranges::stable_partition(found, [&](const DocField &one) { return one.name.starts_with(part); });
  typed = qstr(part).size();
  offers.clear();
  for (const DocField &one : found) {
    auto *summary = new QStandardItem(qstr(one.summary));
    summary->setForeground(theme().muted);
    offers.appendRow({new QStandardItem(qstr(one.name)), summary});
  }
  if (found.empty() || !field.hasFocus())
    return list->hide();
  complete(QRect(0, 0, std::max(field.width(), 640), field.height()));

  list->showColumn(1);
  list->resizeColumnToContents(0);
}

void PipelineCompleter::take(const QModelIndex &index) {
  QString name = index.siblingAtColumn(0).data().toString();
  list->hide();
  field.cursorBackward(true, typed);
  field.insert(name);
}

bool PipelineCompleter::eventFilter(QObject *watched, QEvent *event) {
  if (watched == list && event->type() == QEvent::KeyPress) {
    int key = static_cast<QKeyEvent *>(event)->key();
    QModelIndex chosen = list->currentIndex();
    if (key == Qt::Key_Tab || (chosen.isValid() && (key == Qt::Key_Return || key == Qt::Key_Enter))) {
      take(chosen.isValid() ? chosen : completionModel()->index(0, 0));
      return true;
    }
    if (key == Qt::Key_Escape || (key >= Qt::Key_F1 && key <= Qt::Key_F12)) {
      list->hide();
      return key == Qt::Key_Escape;
    }
  }
  return QCompleter::eventFilter(watched, event);
}

} // namespace lowerscope
