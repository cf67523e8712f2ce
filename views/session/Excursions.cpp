#include "core/report/ComparisonReport.h"
#include "core/source/SourceKind.h"
#include "core/support/Text.h"
#include "passes/analysis/ToolReplayer.h"
#include "passes/driver/Recorder.h"
#include "passes/execute/Execute.h"
#include "views/session/Session.h"

namespace lowerscope {

// The part of the session that looks beyond the open run: at its results, its reduction, and other runs.

namespace {

Finding findingOf(const Comparison &runs) {
  const StepPair *first = runs.divergence();
  Finding finding{Severity::Warning, runs.mergedStep(first ? *first : runs.pairs.back())};
  finding.explanation = {.kind = FindingKind::Divergence,
                         .headline = first ? runs.describe(*first) : "The runs agree at every step.",
                         .advice = "Each step of B is shown against the same step of A: what is removed is "
                                   "A's, and what is added is B's."};
  for (auto [name, side] : {std::pair("A: ", &runs.a), {"B: ", &runs.b}}) {
    const Trace &trace = side->trace();
    finding.explanation.notes.push_back(name + describeRecording(trace));
    if (auto error = std::ranges::find(trace.diagnostics, Severity::Error, &Diagnostic::severity);
        error != trace.diagnostics.end())
      finding.explanation.notes.push_back("It says: " + shorten(error->message, 300));
  }
  return finding;
}

} // namespace

void Session::checkResults(const ExecutionRequest &request) {
  emit problem({});
  lastRequest = request;
  liveResults.clear();
  examining->start(
      [this, analysis = currentAnalysis, request](const std::stop_token &stop, const JobLane::Post &post) {
        auto onProgress = [&](int step, const StepResult &result, int done, int total) {
          post([this, step, result, done, total] {
            checkedSteps = {done, total};
            if (step != none)
              liveResults[step] = result;
            emit runStateChanged();
            emit changeCountsChanged();
          });
        };
        onProgress(none, {}, 0, 0);
        post([this, report = execute(*analysis, examine(*analysis, stop), request, onProgress, stop)] {
          currentReport = std::make_unique<Report>(report);
          currentFinding = 0;
          checkedSteps.reset();
          emit runStateChanged();
          emit reportChanged();
          emit changeCountsChanged();
          goToFinding(0);
        });
      });
}

void Session::rememberRun() {
  if (!earlierRun)
    earlierRun = {*currentAnalysis, currentReport ? *currentReport : Report(),
                  currentFinding,   currentOffers,
                  place(),          wasRun};
}

void Session::runReduced(const Recipe &recipe, std::optional<Seconds> limit) {
  checksWhenRecorded = finding() && finding()->isOfRun();
  rememberRun();
  passTimeout = limit;
  startRecording(recipe);
}

void Session::compareWithRun(const Recipe &other) {
  emit problem({});
  running = true;
  currentPass = "the other pipeline";
  emit runStateChanged();
  recording->start(
      [a = trace()->isComparison && earlierRun ? earlierRun->analysis : *currentAnalysis, other,
       timeout = passTimeout](const std::stop_token &stop) {
        Analysis b =
            kindOfSource(other) == SourceKind::Input
                ? Analysis(std::make_shared<const Trace>(record(other, {timeout}, stop)), toolReplayer())
                : openRecording(other, {}, stop);
        return compareRuns(a, std::move(b), stop);
      },
      [this](const Comparison &runs) { showComparison(runs); });
}

void Session::showComparison(const Comparison &runs) {
  rememberRun();
  adoptExamined(runs.merged(), {.findings = {findingOf(runs)}});
  goToFinding(0);
}

void Session::showLastDifference() {
  if (std::shared_ptr<const Rerun> last = lastRerun; last && !running)
    showComparison(last->runs);
}

void Session::returnToEarlierRun() {
  if (!earlierRun)
    return;
  EarlierRun earlier = std::move(*earlierRun);
  earlierRun.reset();
  recording->cancel();
  running = checksWhenRecorded = false;
  currentRecipe = earlier.analysis.trace().recipe;
  currentOffers = earlier.offers;
  wasRun = earlier.wasRun;
  adoptExamined(earlier.analysis, earlier.report);
  emit recipeChanged();
  emit runStateChanged();
  goToFinding(earlier.finding);
  if (!finding() || earlier.place.step != finding()->step)
    goTo(earlier.place);
}

void Session::amendFinding(int index, const Finding &finding) {
  currentReport->findings.at(index) = finding;
  emit reportChanged();
}

} // namespace lowerscope
