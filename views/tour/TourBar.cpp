#include "views/tour/TourBar.h"

#include "core/support/BundledFile.h"
#include "core/support/Text.h"
#include "passes/tour/Tours.h"
#include "views/common/Panel.h"
#include "views/common/Theme.h"
#include "views/docs/DocMarkup.h"

#include <QPushButton>

namespace lowerscope {

TourBar::TourBar(Session &session)
    : session(session), title(plainLabel()), count(new ElidedLabel), text(new QLabel),
      back(new QPushButton("Back")), next(new QPushButton("Next")), lane(new JobLane(this)) {
  setObjectName("guide");
  title->setObjectName("panelTitle");
  title->setAccessibleName("Tour stop");
  text->setAccessibleName("Tour");
  text->setTextFormat(Qt::RichText);
  text->setWordWrap(true);
  text->setAlignment(Qt::AlignTop);
  text->setTextInteractionFlags(Qt::TextSelectableByMouse);
  back->setToolTip("Shift+F9");
  next->setProperty("primary", true);
  auto *leave = new QPushButton("End the tour");
  auto *row = new QHBoxLayout;
  row->setSpacing(8);
  row->addWidget(title);
  row->addWidget(count, 1);
  for (QPushButton *button : {back, next, leave}) {
    button->setAutoDefault(true);
    row->addWidget(button);
  }
  auto *column = new QVBoxLayout(this);
  column->setContentsMargins(12, 6, 8, 8);
  column->setSpacing(2);
  column->addLayout(row);
  column->addWidget(text);
  setFocusProxy(next);
  hide();
  connect(back, &QPushButton::clicked, this, [this] { move(-1); });
  connect(next, &QPushButton::clicked, this, [this] { move(1); });
  connect(leave, &QPushButton::clicked, this, &TourBar::end);
  connect(lane, &JobLane::failed, &session, &Session::problem);
}

void TourBar::start(Tour chosen) {
  tour = std::move(chosen);
  loaded.reset();
  show();
  visit(0);
}

void TourBar::move(int direction) {
  if (isHidden() || current + direction < 0)
    return;
  current + direction == tour.stops.size() ? end() : visit(current + direction);
}

void TourBar::end() {
  lane->cancel();
  loaded.reset();
  hide();
}

void TourBar::visit(int number) {
  current = number;
  const TourStop &stop = tour.stops[number];
  title->setText(qstr(stop.title));
  count->setText(qstr(concat(number + 1, " of ", tour.stops.size(), " · ", tour.title)));
  text->setText(proseMarkup(stop.text));
  back->setEnabled(number > 0);
  next->setText(number + 1 == tour.stops.size() ? "Finish  F9" : "Next  F9");
  emit session.problem({});
  lane->start(
      [stop, known = loaded](const std::stop_token &token) {
        Shown shown = known && known->first.hasSameTrace(stop) ? known->second : traceOfStop(stop, token);
        return std::pair(shown, locateStop(stop, shown.first, shown.second));
      },
      [this, stop](const std::pair<Shown, TourPlace> &result) {
        const auto &[shown, found] = result;
        loaded = {stop, shown};
        // The user may have run something else since the last stop.
        if (session.run.trace() != &shown.first.trace())
          session.show(shown.first, shown.second);
        if (SourceRoots roots = session.sourceRoots();
            stop.loadsExample && std::ranges::count(roots, bundledFile("examples/plugin")) == 0) {
          roots.push_back(bundledFile("examples/plugin"));
          session.setSourceRoots(std::move(roots));
        }
        if (found.finding != none)
          session.findings.goToFinding(found.finding);
        session.navigation.goTo(found.place);
        emit viewsWanted(stop.view, stop.graph);
        next->setFocus();
      });
}

} // namespace lowerscope
