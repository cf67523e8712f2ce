#include "views/session/Session.h"

#include "core/examine/Examine.h"
#include "core/report/ComparisonReport.h"
#include "core/report/PlainText.h"
#include "core/source/SourceKind.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/docs/LoadDocs.h"

#include "passes/editor/EditedInput.h"
#include "passes/program/RecordCompilation.h"
#include "passes/replay/ToolReplayer.h"

namespace lowerscope {

static Finding findingOf(const Comparison &runs) {
  const StepPair *first = runs.divergence();
  Finding finding{.severity = Severity::Warning, .step = runs.mergedStep(first ? *first : runs.pairs.back())};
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

Session::Session(QObject *parent) : QObject(parent) {
  for (JobLane *lane : {preparing, comparing, reading})
    connect(lane, &JobLane::failed, this, &Session::problem);
  connect(&run, &RunModel::problem, this, &Session::problem);
  // To the views, checking results is one more thing that a run is busy with.
  connect(&findings, &FindingsModel::checkProgressed, &run, &RunModel::runStateChanged);
  connect(&run, &RunModel::traceDropped, this, [this] {
    preparing->cancel();
    comparing->cancel();
    keptPlace.reset();
    checksReruns = false;
    followedOp.clear();
    lastRerun.reset();
    emit rerunCompared();
  });
  // Reading the docs would take a core from the compiler while the first step is waited for.
  docsDelay.setSingleShot(true);
  docsDelay.setInterval(500);
  connect(&docsDelay, &QTimer::timeout, this, &Session::loadDocs);
  connect(&navigation, &NavigationModel::stepShown, this, [this] {
    if (navigation.shown() && docsDelay.isActive() && !run.isRunning())
      loadDocs();
  });
  observe(&docsDelay, qOverload<>(&QTimer::start), &RunModel::traceAnnounced, &Session::sourceRootsChanged);
  observe(this, &Session::loadDocs, &RunModel::trustChanged);
  connect(&run, &RunModel::recipeChanged, this, [this] {
    if (!run.recipeWasRun() && !run.trace()->isComparison)
      earlierRun.reset();
  });
}

void Session::open(const Recipe &source, const Trust &trust) {
  findings.setChecksNextRun(false);
  run.open(source, trust);
}

void Session::compareWith(const std::string &path) {
  run.openBeside(path, [this] {
    navigation.goToStep(1);
    navigation.countChanges();
  });
}

void Session::show(const Analysis &analysis, const Report &report) {
  run.restore({analysis});
  findings.adopt(report);
}

void Session::startRun(const Recipe &recipe) {
  // A reduced input may be run with other passes, and still lead back.
  if (!recipe.spool || recipe.hasUnsavedText || recipe.input != run.recipe().input ||
      (run.trace() && run.trace()->isComparison))
    earlierRun.reset();
  findings.setChecksNextRun(false);
  isRunAgain(recipe) ? startRerun(recipe, RerunCause::Request) : run.record(recipe);
}

void Session::chooseRun(int number) {
  const Recipe &shown = run.recipe();
  if (!compilationOf(shown))
    return open({.input = run.trace()->openedFrom, .run = number});
  Recipe other = programOf(shown);
  std::tie(other.compilations, other.run) = std::pair(shown.compilations, number);
  startRun(other);
}

void Session::stop() {
  run.requestStop();
  findings.stopChecking();
}

void Session::nameTool(const std::string &tool, std::function<void()> then) {
  emit problem({});
  preparing->start(
      [log = run.analysis(), tool](const std::stop_token &stop) {
        Analysis replayed = withTrust(*log, {true, tool}, stop);
        return std::pair(replayed, examine(replayed, stop));
      },
      [this, then = std::move(then)](const std::pair<Analysis, Report> &result) {
        Place was = navigation.place();
        show(result.first, result.second);
        navigation.goTo(was);
        navigation.whenShown(then);
      });
}

void Session::rememberRun() {
  if (!earlierRun)
    earlierRun = {.run = run.keep(),
                  .report = findings.report() ? *findings.report() : Report(),
                  .finding = findings.findingIndex(),
                  .place = navigation.place()};
}

void Session::continueFrom(const TracePtr &from, int step, const Recipe &edited) {
  emit problem({});
  preparing->start([from, step](const std::stop_token &stop) { return stagesAfter(*from, step, stop); },
                   [this, edited](std::vector<Stage> stages) {
                     Recipe rest = edited;
                     rest.stages = std::move(stages);
                     findings.setChecksNextRun(false);
                     rememberRun();
                     run.record(rest);
                   });
}

void Session::runReduced(const Recipe &recipe, std::optional<Seconds> limit) {
  findings.setChecksNextRun(findings.finding() && findings.finding()->isOfRun());
  rememberRun();
  run.passTimeout = limit;
  run.record(recipe);
}

void Session::runAlone(const std::string &op, const Recipe &recipe) {
  findings.setChecksNextRun(false);
  rememberRun();
  alone = {op, recipe.spool};
  run.record(recipe);
}

void Session::compareWithRun(const Recipe &other) {
  emit problem({});
  run.work("the other pipeline",
           [this, a = run.trace()->isComparison && earlierRun ? earlierRun->run.analysis : *run.analysis(),
            other, timeout = run.passTimeout](const std::stop_token &stop, const JobLane::Post &post) {
             Analysis b = other.isProgram || kindOfSource(other) == SourceKind::Input
                              ? Analysis(std::make_shared<const Trace>(
                                             recordAnything(other, {.passTimeout = timeout}, stop)),
                                         toolReplayer())
                              : openRecording(other, {}, stop);
             post([this, runs = compareRuns(a, std::move(b), stop)] { showComparison(runs); });
           });
}

void Session::showComparison(const Comparison &runs) {
  rememberRun();
  run.replaceTrace(runs.merged());
  findings.adopt({.findings = {findingOf(runs)}});
  findings.goToFinding(0);
}

void Session::showLastDifference() {
  if (std::shared_ptr<const Rerun> last = lastRerun; last && !run.isRunning())
    showComparison(last->runs);
}

void Session::returnToEarlierRun() {
  if (!earlierRun)
    return;
  EarlierRun earlier = std::move(*earlierRun);
  earlierRun.reset();
  findings.setChecksNextRun(false);
  run.restore(earlier.run);
  findings.adopt(earlier.report);
  findings.goToFinding(earlier.finding);
  if (!findings.finding() || earlier.place.step != findings.finding()->step)
    navigation.goTo(earlier.place);
}

void Session::setSourceRoots(SourceRoots folders) {
  roots = std::move(folders);
  emit sourceRootsChanged();
}

void Session::loadDocs() {
  docsDelay.stop();
  reading->start(
      [trace = run.trace() ? run.analysis()->tracePtr() : nullptr,
       folders = roots](const std::stop_token &stop) {
        try {
          return std::make_shared<const DocIndex>(
              loadDocIndex(trace ? toolsToAsk(*trace) : std::vector<std::string>(), folders, stop));
        } catch (const UserError &error) { // Docs are a help, and their absence stops nothing.
          DocIndex book = loadDocIndex({}, {}, stop);
          book.problems = {error.what()};
          return std::make_shared<const DocIndex>(std::move(book));
        }
      },
      [this](std::shared_ptr<const DocIndex> book) {
        currentDocs = std::move(book);
        emit docIndexChanged();
      });
}

} // namespace lowerscope
