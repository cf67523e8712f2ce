#include "views/session/Trail.h"

namespace lowerscope {

Trail::Trail(Session &session) : QObject(&session), session(session) {
  connect(&session, &Session::traceReplaced, this, [this] {
    places.clear();
    current = none;
  });
  for (auto signal : {&Session::stepShown, &Session::selectionChanged})
    connect(&session, signal, this, &Trail::note);
}

void Trail::note() {
  constexpr size_t mostPlaces = 500;
  if (!session.shown() || session.shown()->diff->to != session.step() ||
      (current != none && places[current] == session.place()))
    return;
  places.resize(current + 1);
  if (places.size() == mostPlaces)
    places.erase(places.begin());
  places.push_back(session.place());
  current = int(places.size()) - 1;
}

void Trail::go(int direction) {
  if (current + direction < 0 || current + direction >= int(places.size()))
    return;
  current += direction;
  session.goTo(places[current]);
}

} // namespace lowerscope
