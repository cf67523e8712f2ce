#include "views/recipe/RerunNotice.h"

#include "views/common/Panel.h"
#include "views/common/Theme.h"

#include <QTime>

namespace lowerscope {

RerunNotice::RerunNotice(Session &session) {
  setObjectName("guide");
  auto *label = new ElidedLabel(false);
  label->setAccessibleName("Since the last run");
  QToolButton *show = smallButton("Show the difference", "Both runs, step by step (Shift+F7)"),
              *close = smallButton("✕", "Dismiss");
  auto *row = new QHBoxLayout(this);
  row->setContentsMargins(12, 2, 5, 2);
  row->addWidget(label, 1);
  row->addWidget(show);
  row->addWidget(close);
  hide();
  connect(show, &QToolButton::clicked, &session, &Session::showLastDifference);
  connect(close, &QToolButton::clicked, this, &QWidget::hide);
  connect(&session, &Session::rerunCompared, this, [this, &session, label, show] {
    const Rerun *rerun = session.rerun();
    setVisible(rerun != nullptr);
    if (!rerun)
      return;
    label->setText("Ran again at " + QTime::currentTime().toString() + ". " + qstr(rerun->sentence));
    show->setVisible(rerun->runs.divergence() != nullptr);
  });
}

} // namespace lowerscope
