#include "views/common/Banner.h"

#include "views/common/Panel.h"

namespace lowerscope {

Banner::Banner() : label(plainLabel()) {
  setObjectName("banner");
  label->setAccessibleName("Problem");
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QToolButton *dismiss = smallButton("✕", "Dismiss (Esc)");
  connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
  auto *row = new QHBoxLayout(this);
  row->setContentsMargins(12, 5, 5, 5);
  row->addWidget(label, 1);
  row->addWidget(dismiss);
  hide();
}

void Banner::showProblem(const QString &text) {
  label->setText(text);
  setVisible(!text.isEmpty());
}

} // namespace lowerscope
