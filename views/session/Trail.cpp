#include "views/session/Trail.h"

namespace lowerscope {

Trail::Trail(Session &session) : QObject(&session), session(session) {
  connect(&session.run, &RunModel::traceReplaced, this, [this] {
    places.clear();
    current = none;
  });
  session.observe(this, &Trail::note, &NavigationModel::stepShown, &NavigationModel::selectionChanged);
}

void Trail::note() {
  constexpr size_t mostPlaces = 500;
  if (!session.navigation.shown() || session.navigation.shown()->diff->to != session.navigation.step() ||
      (current != none && places[current] == session.navigation.place()))
    return;
  places.resize(current + 1);
  if (places.size() == mostPlaces)
    places.erase(places.begin());
  places.push_back(session.navigation.place());
  current = int(places.size()) - 1;
}

void Trail::go(int direction) {
  if (current + direction < 0 || current + direction >= int(places.size()))
    return;
  current += direction;
  session.navigation.goTo(places[current]);
}

} // namespace lowerscope
