#include "views/common/Panel.h"

#include "views/common/Theme.h"

#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QKeyEvent>
#include <QPainter>
#include <QPushButton>

#include <QTreeView>

namespace lowerscope {

Panel::Panel(const QString &titleText)
    : title(plainLabel(titleText)), header(new QHBoxLayout), body(new QVBoxLayout(this)) {
  setObjectName("panel");
  title->setObjectName("panelTitle");
  auto *bar = new QFrame;
  bar->setObjectName("panelHeader");
  bar->setMinimumHeight(38);
  bar->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  bar->setLayout(header);
  header->setContentsMargins(12, 0, 8, 0);
  header->setSpacing(8);
  header->addWidget(title);
  body->setContentsMargins(0, 0, 0, 0);
  body->setSpacing(0);
  body->addWidget(bar);
}

QWidget *Panel::takeHeader(std::initializer_list<QWidget *> buttons) {
  auto *row = new QHBoxLayout;
  row->setSpacing(0);
  for (QWidget *button : buttons)
    row->addWidget(button);
  header->addLayout(row);
  header->setContentsMargins(12, 3, 2, 3);
  QWidget *bar = header->parentWidget();
  bar->setObjectName("dockHeader");
  bar->setMinimumHeight(0);
  body->removeWidget(bar);
  return bar;
}

QLabel *plainLabel(const QString &text, bool muted) {
  auto *label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("muted", muted);
  return label;
}

ElidedLabel::ElidedLabel(bool muted) : muted(muted) {
  setTextFormat(Qt::PlainText);
}

bool ElidedLabel::event(QEvent *event) {
  if (event->type() == QEvent::ToolTip)
    setToolTip(sizeHint().width() > width() ? plainTip(text()) : QString());
  return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  drawFrame(&painter);
  painter.setPen(muted ? theme().muted : theme().text);
  painter.drawText(contentsRect(), alignment(),
                   fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width() + 1));
}

QWidget *dialogButtons(QDialog &dialog, const QString &acceptText) {
  auto *buttons = new QDialogButtonBox;
  QPushButton *accept = buttons->addButton(acceptText, QDialogButtonBox::AcceptRole);
  accept->setProperty("primary", true);
  accept->setDefault(true);
  buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  return buttons;
}

QToolButton *smallButton(const QString &text, const QString &tip) {
  auto *button = new QToolButton;
  button->setText(text);
  button->setToolTip(tip);
  button->setAccessibleName(tip);
  return button;
}

void addArrows(QWidget &holder, const QString &backTip, const QString &forwardTip,
               const std::function<void(int)> &move) {
  auto *row = new QHBoxLayout(&holder);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(0);
  for (int direction : {-1, 1}) {
    QToolButton *button = direction < 0 ? smallButton("‹", backTip) : smallButton("›", forwardTip);
    QObject::connect(button, &QToolButton::clicked, &holder, [move, direction] { move(direction); });
    row->addWidget(button);
  }
}

QString plainTip(const QString &text) {
  return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

void styleAsList(QTreeView &tree, const QString &accessibleName) {
  tree.setAccessibleName(accessibleName);
  tree.setProperty("roomy", true);
  tree.setRootIsDecorated(false);
  tree.setUniformRowHeights(true);
  tree.setHeaderHidden(true);
}

QString menuText(QString text) {
  return text.replace('&', "&&").replace('\t', ' ');
}

bool hasAllWords(const QString &text, const QString &words) {
  return std::ranges::all_of(words.split(' ', Qt::SkipEmptyParts),
                             [&](const QString &word) { return text.contains(word, Qt::CaseInsensitive); });
}

namespace {
/// A shortcut will not do: Qt offers a key that is sent to the list to the shortcuts again, without end.
class Steering : public QObject {
public:
  Steering(QWidget &field, QWidget &list) : QObject(&field), list(list) {}

  bool eventFilter(QObject *, QEvent *event) override {
    if (event->type() != QEvent::KeyPress)
      return false;
    int key = static_cast<QKeyEvent *>(event)->key();
    if (key != Qt::Key_Up && key != Qt::Key_Down && key != Qt::Key_PageUp && key != Qt::Key_PageDown)
      return false;
    list.event(event);
    return true;
  }

private:
  QObject &list;
};
} // namespace

void steerFrom(QWidget &field, QWidget &list) {
  field.installEventFilter(new Steering(field, list));
}

} // namespace lowerscope
