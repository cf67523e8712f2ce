#include "app/window/CommandPalette.h"

#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QHeaderView>
#include <QMenuBar>
#include <QPointer>
#include <QRegularExpression>
#include <QTimer>

namespace lowerscope {

static QString plainName(const QAction &action) {
  static const QRegularExpression mnemonic("&(.)");
  return action.text().replace(mnemonic, "\\1").remove("…");
}

static void gather(QMenu &menu, const QString &top, const QString &path, std::vector<Choice> &choices) {
  emit menu.aboutToShow(); // Some are filled only then.
  for (QAction *action : menu.actions()) {
    if (action->menu())
      gather(*action->menu(), top, plainName(*action) + ": ", choices);
    else if (!action->isSeparator() && action->isEnabled())
      choices.push_back({.menu = top,
                         .name = path + plainName(*action),
                         .keys = QKeySequence::listToString(action->shortcuts(), QKeySequence::NativeText),
                         .action = [action = QPointer(action)] {
                           if (action)
                             action->trigger();
                         }});
  }
}

std::vector<Choice> choicesIn(const QMenuBar &bar) {
  std::vector<Choice> choices;
  for (QAction *top : bar.actions())
    gather(*top->menu(), plainName(*top), {}, choices);
  return choices;
}

CommandPalette::CommandPalette(QWidget &window, std::vector<Choice> choices)
    : QDialog(&window), choices(std::move(choices)), field(new QLineEdit), list(new QTreeWidget) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Commands");
  field->setAccessibleName("Command");
  field->setPlaceholderText("A command, a step, a preset, a tour or a recent run");
  styleAsList(*list, "Commands");
  list->setColumnCount(3);
  list->setFocusPolicy(Qt::NoFocus);
  list->header()->setStretchLastSection(false);
  list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  list->header()->setSectionResizeMode(1, QHeaderView::Stretch);
  steerFrom(*field, *list);
  auto *column = new QVBoxLayout(this);
  column->addWidget(field);
  column->addWidget(list);
  resize(QSize(720, 440).boundedTo(window.size()));
  connect(field, &QLineEdit::textChanged, this, &CommandPalette::filter);
  connect(field, &QLineEdit::returnPressed, this, &CommandPalette::choose);
  connect(list, &QTreeWidget::itemClicked, this, &CommandPalette::choose);
  filter();
}

void CommandPalette::filter() {
  constexpr size_t mostShown = 200;
  QString wanted = field->text().trimmed();
  std::vector<int> found;
  for (int i = 0; i < choices.size(); ++i)
    if (hasAllWords(choices[i].menu + ' ' + choices[i].name, wanted))
      found.push_back(i);
  if (!wanted.isEmpty())
    std::ranges::stable_sort(found, {}, [&](int i) {
      const QString &name = choices[i].name;
      return std::pair(!name.startsWith(wanted, Qt::CaseInsensitive), !hasAllWords(name, wanted));
    });
  list->clear();
  for (int i : found | std::views::take(mostShown)) {
    auto *item = new QTreeWidgetItem(list, {choices[i].menu, choices[i].name, choices[i].keys});
    item->setData(0, Qt::UserRole, i);
    for (int column : {0, 2})
      item->setForeground(column, theme().muted);
  }
  list->setCurrentItem(list->topLevelItem(0));
}

void CommandPalette::choose() {
  if (!list->currentItem())
    return;
  // Once this is gone, so that the command finds the focus where the user left it.
  QTimer::singleShot(0, parentWidget(), choices[list->currentItem()->data(0, Qt::UserRole).toInt()].action);
  close();
}

} // namespace lowerscope
