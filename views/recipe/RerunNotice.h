// Tells the user what running again has changed.
#pragma once

#include "views/session/Session.h"

#include <QFrame>

namespace lowerscope {

/// Says how a run differs from the one before it, and leads to the two side by side.
class RerunNotice : public QFrame {
public:
  explicit RerunNotice(Session &session);
};

} // namespace lowerscope
