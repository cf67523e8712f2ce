#include "views/common/FindBar.h"

#include "views/common/Panel.h"

#include <QKeyEvent>

namespace lowerscope {

FindBar::FindBar(const QString &name, QWidget *view, Search search)
    : view(view), search(std::move(search)), field(new QLineEdit), tally(plainLabel({}, true)) {
  field->setPlaceholderText(name);
  field->setAccessibleName(name);
  auto *row = new QHBoxLayout(this);
  row->setContentsMargins(8, 4, 8, 4);
  row->addWidget(field, 1);
  row->addWidget(tally);
  auto addButton = [&](const char *text, const char *tip, auto action) {
    QToolButton *button = smallButton(text, tip);
    row->addWidget(button);
    connect(button, &QToolButton::clicked, this, action);
  };
  addButton("↑", "Previous match (Shift+Enter)", [this] { step(-1); });
  addButton("↓", "Next match (Enter)", [this] { step(1); });
  addButton("✕", "Close (Esc)", [this] { dismiss(); });
  connect(field, &QLineEdit::textEdited, this, [this] { step(0); });
  hide();
}

void FindBar::open() {
  show();
  field->setFocus();
  field->selectAll();
}

void FindBar::step(int direction) {
  Result result = search(field->text(), direction);
  tally->setText(field->text().isEmpty() ? QString()
                 : result.count == 0     ? "No match"
                                         : QString("%1 of %2").arg(result.position).arg(result.count));
}

void FindBar::dismiss() {
  search({}, 0);
  view->setFocus();
  hide();
}

void FindBar::keyPressEvent(QKeyEvent *event) {
  if (event->key() == Qt::Key_Escape)
    dismiss();
  else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
    step(event->modifiers() & Qt::ShiftModifier ? -1 : 1);
  else
    QWidget::keyPressEvent(event);
}

} // namespace lowerscope
