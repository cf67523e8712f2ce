// Adds a command to a menu. The palette and the sheet of keys find it there.
#pragma once

#include <QMenu>

namespace lowerscope {

/// `keys` holds alternatives, separated by "; ".
template <typename Slot>
QAction *addCommand(QMenu *menu, const QString &text, const QString &keys, Slot slot) {
  QAction *action = menu->addAction(text, menu, std::move(slot));
  if (!keys.isEmpty())
    action->setShortcuts(QKeySequence::listFromString(keys));
  return action;
}

} // namespace lowerscope
