#include "views/common/Panel.h"

#include "views/common/Theme.h"

#include <QDialogButtonBox>
#include <QPainter>
#include <QPushButton>

namespace lowerscope {

Panel::Panel(const QString &titleText)
    : title(plainLabel(titleText)), header(new QHBoxLayout), body(new QVBoxLayout(this)) {
  setObjectName("panel");
  title->setObjectName("panelTitle");
  auto *bar = new QFrame;
  bar->setObjectName("panelHeader");
  bar->setFixedHeight(38);
  bar->setLayout(header);
  header->setContentsMargins(12, 0, 8, 0);
  header->setSpacing(8);
  header->addWidget(title);
  body->setContentsMargins(0, 0, 0, 0);
  body->setSpacing(0);
  body->addWidget(bar);
}

QLabel *plainLabel(const QString &text, bool muted) {
  auto *label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("muted", muted);
  return label;
}

ElidedLabel::ElidedLabel() {
  setTextFormat(Qt::PlainText);
}

void ElidedLabel::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  painter.setPen(theme().muted);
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

QString plainTip(const QString &text) {
  return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace lowerscope
