#include "core/support/Error.h"
#include "passes/analysis/ToolReplayer.h"
#include "passes/driver/Recorder.h"
#include "passes/execute/Execute.h"
#include "passes/guide/Edits.h"
#include "views/session/Session.h"

namespace lowerscope {

// The part of the session that runs again what was edited or rebuilt, and keeps the user's place.

bool Session::isRunAgain(const Recipe &recipe) const {
  const Trace *last = trace();
  return wasRun && last && currentReport && !last->isComparison && last->provenance == Provenance::Live &&
         last->ending != Ending::Stopped && last->recipe.input == recipe.input &&
         last->recipe.chunk == recipe.chunk && last->recipe.stages == recipe.stages;
}

void Session::runAgain(const Recipe &recipe) {
  if (trace() && trace()->isComparison)
    returnToEarlierRun();
  if (isRunAgain(recipe))
    startRerun(recipe, false);
  else
    run(recipe);
}

/// The last run stays in sight until the new one is ready.
void Session::startRerun(const Recipe &recipe, bool opensNewFailure) {
  beginRun(recipe);
  recording->start([this, recipe, opensNewFailure, options = recordOptions()](const std::stop_token &stop,
                                                                              const JobLane::Post &post) {
    postOffers(recipe, post);
    auto onProgress = [&](const Trace &, std::string_view pass) { postRunningPass(pass, post); };
    Analysis later(std::make_shared<const Trace>(
                       record(recipe, {options.passTimeout, onProgress, options.trustsInput}, stop)),
                   toolReplayer());
    post([this, later, opensNewFailure] { examineRerun(later, opensNewFailure); });
  });
}

void Session::examineRerun(const Analysis &later, bool opensNewFailure) {
  if (!keptPlace || userHasStepped)
    keptPlace = {*currentAnalysis, place()};
  const Finding *front = finding();
  bool wasAtFailure =
      front && front->severity == Severity::Error &&
      keptPlace->analysis.tracePtr() == currentAnalysis->tracePtr() &&
      place() == Place{front->step, front->op == none ? OpRef() : OpRef{front->step, front->op}};
  recording->start([this, later, opensNewFailure, wasAtFailure, kept = *keptPlace, earlier = *currentAnalysis,
                    before = *currentReport, checks = currentReport->execution || checksReruns,
                    trial = lastRequest](const std::stop_token &stop, const JobLane::Post &post) {
    Report was = before, now = examine(later, stop);
    try {
      if (checks && now.outcome == Outcome::Ok)
        now = execute(later, now, trial, {}, stop);
    } catch (const UserError &error) {
      was = examine(earlier, stop); // Like is compared with like.
      post([this, message = QString(error.what())] { emit problem(message); });
    }
    std::optional<Place> same = placeInRerun(kept.analysis, kept.place, later, stop);
    bool fails = now.outcome != Outcome::Ok && !now.findings.empty();
    bool showsFailure = fails && (!same || (wasAtFailure && was.findings[0].step == now.findings[0].step) ||
                                  (opensNewFailure && (wasAtFailure || was.outcome == Outcome::Ok)));
    post([this, later, earlier, kept, was, now, same, showsFailure, checks] {
      adoptExamined(later, now);
      checksReruns = checks;
      if (showsFailure)
        goToFinding(0);
      else
        goTo(same.value_or(Place{int(later.trace().steps.size()) - 1}));
      // A typing mistake must not lose the place.
      if (!same || (showsFailure && was.outcome == Outcome::Ok))
        keptPlace = kept;
      userHasStepped = false;
      compareWithLastRun(earlier, was);
    });
  });
}

void Session::compareWithLastRun(const Analysis &earlier, const Report &was) {
  comparing->start(
      [earlier, was, later = *currentAnalysis, now = *currentReport](const std::stop_token &stop) {
        Comparison runs = compareRuns(earlier, later, stop);
        return std::make_shared<const Rerun>(Rerun{runs, describeRerun(runs, was, now, stop)});
      },
      [this](std::shared_ptr<const Rerun> result) {
        lastRerun = std::move(result);
        emit rerunCompared();
      });
}

void Session::continueFrom(const TracePtr &from, int step, const Recipe &edited) {
  emit problem({});
  seeking->start([from, step](const std::stop_token &stop) { return stagesAfter(*from, step, stop); },
                 [this, edited](std::vector<Stage> stages) {
                   Recipe rest = edited;
                   rest.stages = std::move(stages);
                   checksWhenRecorded = false;
                   rememberRun();
                   startRecording(rest);
                 });
}

} // namespace lowerscope
