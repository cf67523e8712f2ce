// Lists the window's keys, from the menus themselves so that the list is always right.
#pragma once

#include "app/window/CommandPalette.h"

namespace lowerscope {

/// Opens a page of all keys: those of the choices, by menu, and those that belong to one view.
void showKeySheet(QWidget &window, std::vector<Choice> choices);

} // namespace lowerscope
