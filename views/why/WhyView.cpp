#include "views/why/WhyView.h"

#include "core/report/WhyReport.h"
#include "passes/why/AskWhy.h"
#include "views/common/Theme.h"
#include "views/findings/PatternMarkup.h"

namespace lowerscope {

WhyView::WhyView(Session &session) : Page("Why", [this] { return compose(); }), session(session) {
  connect(this, &QTextBrowser::anchorClicked, this, &WhyView::follow);
  connect(lane, &JobLane::failed, this, [this](const QString &message) { problem = message; });
  connect(lane, &JobLane::ended, this, &Page::turn);
  session.observe(this, &WhyView::followSelection, &NavigationModel::stepShown,
                  &NavigationModel::selectionChanged, &RunModel::runStateChanged);
  connect(&session, &Session::sourceRootsChanged, this, &WhyView::askAgain);
}

void WhyView::showEvent(QShowEvent *event) {
  Page::showEvent(event);
  followSelection();
}

void WhyView::hideEvent(QHideEvent *event) {
  Page::hideEvent(event);
  // Later, since the whole window may be going.
  QMetaObject::invokeMethod(this, &WhyView::followSelection, Qt::QueuedConnection);
}

void WhyView::askAgain() {
  asked = {};
  followSelection();
}

void WhyView::followSelection() {
  decltype(asked) wanted;
  if (const auto &step = session.navigation.shown(); step && isVisible() && !session.run.isRunning())
    wanted = {step, session.navigation.selection() ? session.navigation.selection() : OpRef{step->diff->to}};
  if (std::exchange(asked, wanted) == wanted)
    return;
  lane->cancel();
  shown.reset();
  problem.clear();
  emit session.navigation.rolesChosen({});
  if (wanted.first)
    lane->start(
        [analysis = session.run.analysis(), wanted,
         roots = session.sourceRoots()](const std::stop_token &stop) {
          auto [step, op] = wanted;
          Shown found{.answer = askWhy(*analysis, op, roots, stop)};
          for (const Reason &reason : found.answer.reasons)
            std::ranges::transform(reason.related, std::back_inserter(found.related.emplace_back()),
                                   [&](const Mention &other) { return relatedText(*analysis, other); });
          found.roles = rolesIn(*analysis, found.answer, *step->diff, stop);
          return found;
        },
        [this](Shown found) {
          emit session.navigation.rolesChosen(found.roles);
          shown = std::move(found);
        });
  turn();
}

void WhyView::follow(const QUrl &link) {
  if (std::optional<SourcePoint> place = placeOfLink(link))
    emit editorRequested(*place);
  else if (link.path() == "trust")
    emit trustRequested();
  else if (link.path() == "root")
    emit sourceRootRequested();
  else
    session.navigation.select({link.path().toInt(), link.query().toInt()});
}

QString WhyView::compose() const {
  if (!shown)
    return html::muted(!problem.isEmpty() ? problem.toStdString()
                       : lane->isBusy()   ? "Asking the compiler…"
                                          : "");
  QString markup;
  bool lacksSources = false;
  for (size_t i = 0; const Reason &reason : shown->answer.reasons) {
    QStringList links;
    for (size_t j = 0; const Mention &other : reason.related)
      links << html::link(QString("%1?%2").arg(other.op.step).arg(other.op.op),
                          html::text(shown->related[i][j++]));
    std::string code = modelCodeOf(reason);
    markup += html::paragraph("<b>" + html::text(replaceAll(reason.kind, "-", " ")) + "</b> " +
                              (reason.evidence == Evidence::Inferred ? html::muted("inferred") : "") +
                              "<br>" + html::text(reason.explanation) +
                              (links.isEmpty() ? "" : "<br>" + links.join("<br>"))) +
              html::edit(reason.before, reason.after) + patternMarkup(reason.patterns) +
              (code.empty() ? "" : html::inset(html::code(code)));
    lacksSources |= !reason.patterns.empty() && !reason.patterns[0].place;
    ++i;
  }
  if (markup.isEmpty())
    markup = html::muted(describeSilence(shown->answer));
  if (!shown->answer.notes.empty())
    markup += html::paragraph(html::muted("The compiler was not asked. ") + html::link("trust", "Run it…"));
  return markup + (lacksSources
                       ? html::paragraph(html::link("root", "Add a source root, to see the patterns’ C++…"))
                       : "");
}

} // namespace lowerscope
