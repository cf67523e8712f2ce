// Gives a view that has no controls of its own a header, and a find bar if it can be searched.
#pragma once

#include "views/common/Panel.h"

namespace lowerscope {

class ViewPanel : public Panel {
public:
  ViewPanel(const QString &name, const QString &hint, QWidget *view);
};

} // namespace lowerscope
