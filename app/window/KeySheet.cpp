#include "app/window/KeySheet.h"

#include "views/common/Page.h"

#include <QVBoxLayout>

namespace lowerscope {

void showKeySheet(QWidget &window, std::vector<Choice> choices) {
  if (auto *open = window.findChild<QDialog *>("keySheet")) {
    open->raise();
    return open->activateWindow();
  }
  std::erase_if(choices, [](const Choice &choice) { return choice.keys.isEmpty(); });
  choices.insert(
      choices.end(),
      {{.menu = "In the graph", .name = "Select the previous or next op", .keys = "Left; Right"},
       {.menu = "In the graph", .name = "Pan. So do dragging and the wheel", .keys = "Shift+Arrows"},
       {.menu = "In the graph", .name = "Zoom", .keys = "Ctrl+Wheel"},
       {.menu = "In the graph", .name = "Fold or open a region", .keys = "Space"},
       {.menu = "In the editor", .name = "Save", .keys = "Ctrl+S"},
       {.menu = "In the editor", .name = "Undo; redo", .keys = "Ctrl+Z; Ctrl+Shift+Z"},
       {.menu = "In the editor", .name = "Next error", .keys = "F8"},
       {.menu = "In a pipeline", .name = "List completions; take one", .keys = "Ctrl+Space; Tab"},
       {.menu = "In a pipeline", .name = "Switch a pass on or off", .keys = "Space"},
       {.menu = "In a pipeline", .name = "Move it", .keys = "Ctrl+Up; Ctrl+Down"},
       {.menu = "In a pipeline", .name = "Expand it; remove it", .keys = "Right; Del"},
       {.menu = "Anywhere", .name = "Dismiss a message, leave a field, or select nothing", .keys = "Esc"}});
  auto *dialog = new QDialog(&window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Keys");
  dialog->setObjectName("keySheet");
  auto *page = new Page("Keys", [choices] {
    constexpr size_t columnCount = 3;
    std::array<QString, columnCount> columns;
    for (size_t i = 0; i < choices.size(); ++i) {
      QString &column = columns[i * columnCount / choices.size()];
      if (column.isEmpty() || choices[i].menu != choices[i - 1].menu)
        column += "<tr><td colspan='2'>" + html::heading(choices[i].menu.toStdString()) + "</td></tr>";
      column += html::row({html::code(choices[i].keys.toStdString()), choices[i].name.toHtmlEscaped()});
    }
    QStringList cells;
    for (const QString &column : columns)
      cells << html::table(column);
    return html::table(html::row(cells));
  });
  page->refresh();
  (new QVBoxLayout(dialog))->addWidget(page);
  dialog->resize(QSize(1400, 820).boundedTo(window.size() * 0.95));
  dialog->show();
}

} // namespace lowerscope
