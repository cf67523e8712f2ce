// Remembers where the user has been, for going back and forward.
#pragma once

#include "views/session/Session.h"

namespace lowerscope {

/// The places that the user has been to in the open trace, for going back and forward.
class Trail : public QObject {
public:
  explicit Trail(Session &session);

  /// -1 goes back, and 1 forward.
  void go(int direction);

private:
  void note();

  Session &session;
  std::vector<Place> places;
  int current = none;
};

} // namespace lowerscope
