#include "views/common/ViewPanel.h"

#include "views/common/FindBar.h"

namespace lowerscope {

ViewPanel::ViewPanel(const QString &name, const QString &hint, QWidget *view) : Panel(name) {
  auto *label = new ElidedLabel;
  label->setText(hint);
  header->addWidget(label, 1);
  body->addWidget(view, 1);
  setFocusProxy(view);
  if (auto *searched = dynamic_cast<Searchable *>(view))
    body->addWidget(
        new FindBar("Find in " + name.toLower(), view, [searched](const QString &text, int direction) {
          return searched->find(text, direction);
        }));
}

} // namespace lowerscope
