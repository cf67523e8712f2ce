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
  choices.insert(choices.end(), {{"In the graph", "Select the previous or next op", "Left; Right"},
                                 {"In the graph", "Pan. So do dragging and the wheel", "Shift+Arrows"},
                                 {"In the graph", "Zoom", "Ctrl+Wheel"},
                                 {"In the graph", "Fold or open a region", "Space"},
                                 {"In the editor", "Save", "Ctrl+S"},
                                 {"In the editor", "Undo; redo", "Ctrl+Z; Ctrl+Shift+Z"},
                                 {"In the editor", "Next error", "F8"},
                                 {"In a pipeline", "List completions; take one", "Ctrl+Space; Tab"},
                                 {"In a pipeline", "Switch a pass on or off", "Space"},
                                 {"In a pipeline", "Move it", "Ctrl+Up; Ctrl+Down"},
                                 {"In a pipeline", "Expand it; remove it", "Right; Del"},
                                 {"Anywhere", "Dismiss a message, leave a field, or select nothing", "Esc"}});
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
