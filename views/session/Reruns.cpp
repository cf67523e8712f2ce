#include "core/compare/Progress.h"
#include "core/examine/Examine.h"
#include "core/source/Compilations.h"
#include "core/support/Error.h"
#include "passes/execute/Execute.h"
#include "views/session/Session.h"

namespace lowerscope {

// The part of the session that runs again what was edited or rebuilt, and keeps the user's place.

bool Session::isRunAgain(const Recipe &recipe) const {
  const Trace *last = run.trace();
  if (!run.recipeWasRun() || !last || !findings.report() || last->isComparison ||
      last->ending == Ending::Stopped)
    return false;
  if (recipe.isProgram)
    return isAsCaught(last->recipe) && programOf(last->recipe) == recipe;
  return last->provenance == Provenance::Live && last->recipe.input == recipe.input &&
         last->recipe.chunk == recipe.chunk && last->recipe.stages == recipe.stages;
}

void Session::runAgain(const Recipe &given, bool isRebuilt) {
  Recipe recipe = isAsCaught(given) && given.spool == run.recipe().spool ? programOf(given) : given;
  if (run.trace() && run.trace()->isComparison)
    returnToEarlierRun();
  if (isRunAgain(recipe))
    startRerun(recipe, isRebuilt ? RerunCause::Rebuild : RerunCause::Edit);
  else
    startRun(recipe);
}

/// The last run stays in sight until the new one is ready.
void Session::startRerun(const Recipe &recipe, RerunCause cause) {
  run.recordAside(recipe, [this, cause](const Analysis &later) { examineRerun(later, cause); });
}

bool Session::isAtFailure() const {
  const Finding *front = findings.finding();
  return front && front->severity == Severity::Error && navigation.place() == placeOf(*front);
}

void Session::examineRerun(const Analysis &later, RerunCause cause) {
  if (!keptPlace || navigation.hasMoved())
    keptPlace = {*run.analysis(), navigation.place()};
  bool wasAtFailure = keptPlace->analysis.tracePtr() == run.analysis()->tracePtr() && isAtFailure();
  run.work({},
           [this, later, cause, followed = followedOp.empty() ? opAlone() : followedOp, wasAtFailure,
            kept = *keptPlace, earlier = *run.analysis(), before = *findings.report(),
            checks = findings.report()->execution || checksReruns,
            trial = findings.lastExecutionRequest()](const std::stop_token &stop, const JobLane::Post &post) {
             Report was = before, now = examine(later, stop);
             bool isRebuilt = cause == RerunCause::Rebuild;
             std::string op = followed.empty() && isRebuilt ? opToMend(earlier, before) : followed;
             bool follows = isRebuilt && !op.empty();
             // Nobody asked for this check, so it is a short one.
             constexpr double glance = 5;
             ExecutionRequest request = trial;
             request.limits.budget = checks ? request.limits.budget : glance;
             try {
               if ((checks || follows) && now.outcome == Outcome::Ok)
                 now = execute(later, now, request, {}, stop);
             } catch (const UserError &error) {
               was = examine(earlier, stop); // Like is compared with like.
               post([this, message = QString(error.what())] { emit problem(message); });
             }
             std::optional<Place> same = placeInRerun(kept.analysis, kept.place, later, stop);
             bool fails = now.outcome != Outcome::Ok && !now.findings.empty();
             bool showsFailure =
                 fails && (!same || (wasAtFailure && was.findings[0].step == now.findings[0].step) ||
                           (cause != RerunCause::Edit && (wasAtFailure || was.outcome == Outcome::Ok)));
             post([this, later, earlier, kept, was, now, same, showsFailure, checks, op,
                   progress = follows ? describeProgress(op, later, now) : ""] {
               run.replaceTrace(later);
               findings.adopt(now);
               checksReruns = checks;
               followedOp = op;
               if (showsFailure)
                 findings.goToFinding(0);
               else
                 navigation.goTo(same.value_or(Place{int(later.trace().steps.size()) - 1}));
               // A typing mistake must not lose the place.
               if (!same || (showsFailure && was.outcome == Outcome::Ok))
                 keptPlace = kept;
               navigation.forgetMoves();
               compareWithLastRun(earlier, was, progress);
             });
           });
}

void Session::compareWithLastRun(const Analysis &earlier, const Report &was, const std::string &progress) {
  comparing->start(
      [earlier, was, progress, later = *run.analysis(),
       now = *findings.report()](const std::stop_token &stop) {
        Comparison runs = compareRuns(earlier, later, stop);
        return std::make_shared<const Rerun>(
            Rerun{runs, concat(progress, progress.empty() ? "" : " ", describeRerun(runs, was, now, stop))});
      },
      [this](std::shared_ptr<const Rerun> result) {
        lastRerun = std::move(result);
        emit rerunCompared();
      });
}

} // namespace lowerscope
