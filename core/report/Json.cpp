#include "core/report/Json.h"

#include "core/analysis/Phases.h"
#include "core/diff/Sentence.h"
#include "core/execute/Execution.h"
#include "core/report/FindingText.h"
#include "core/report/JsonParts.h"
#include "core/source/Compilations.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

Json stepEntry(const Step &step, const std::vector<PhaseSpan> &phases) {
  std::string phase = phaseOf(phases, step.number);
  const char *status = step.status == StepStatus::Done     ? "done"
                       : step.status == StepStatus::Failed ? "failed"
                                                           : "interrupted";
  return {{"step", step.number},
          {"stage", step.stage},
          {"parent", step.parent == none ? Json() : Json(step.parent)},
          {"phase", phase.empty() ? Json() : Json(phase)},
          {"pass", step.pass},
          {"options", step.options},
          {"changed", step.changed},
          {"ops", step.counts.total},
          {"status", status},
          {"missing", step.isMissing}};
}

Json runJson(const ProgramRun &run) {
  return {{"state", run.state == ProgramRun::Finished  ? "finished"
                    : run.state == ProgramRun::Stopped ? "stopped"
                                                       : "not run"},
          {"message", run.message},
          {"line", run.line == 0 ? Json() : Json(run.line)}};
}

Json resultJson(const StepResult &result) {
  const auto &routes = routeKeys;
  return {{"verdict", verdictName(result.verdict)},
          {"note", result.note()},
          {"route", routes.at(size_t(result.route))},
          {"trials", result.trials},
          {"error", std::isfinite(result.error) ? Json(result.error) : Json()},
          {"unchecked", runJson(result.plain)},
          {"checked", runJson(result.checked)}};
}

} // namespace

std::string reportJson(std::string_view command, const Analysis &analysis, const Report &report) {
  const Trace &trace = analysis.trace();
  Json steps = Json::array(), notRun = Json::array(), findings = Json::array();
  std::vector<PhaseSpan> phases = phasesOf(trace);
  for (const Step &step : trace.steps) {
    steps.push_back(stepEntry(step, phases));
    if (step.script)
      steps.back()["script"] = scriptJson(analysis, step.number);
    if (report.execution)
      steps.back()["result"] = resultJson(report.execution->steps[step.number]);
  }
  for (const PlannedPass &pass : trace.notRun)
    notRun.push_back({{"stage", pass.stage}, {"pass", pass.name}, {"options", pass.options}});
  for (const Finding &finding : report.findings)
    findings.push_back(findingJson(analysis, finding));
  Json body{{"outcome", outcomeName(report.outcome)},
            {"steps", steps},
            {"not_run", notRun},
            {"findings", findings},
            {"left_out", trace.leftOut}};
  if (const Compilations *compilations = trace.recipe.compilations.get()) {
    int chosen = compilations->choose(trace.recipe.run);
    body["run"] = chosen + 1;
    for (int number = 0; const Compilation &one : compilations->all) {
      bool isKnownBetter = number++ == chosen && report.outcome != Outcome::Incomplete;
      body["runs"].push_back({{"run", number},
                              {"title", one.title},
                              {"outcome", isKnownBetter ? outcomeName(report.outcome) : one.outcome()}});
    }
    if (!compilations->program.tool.empty())
      body["program"] = {{"exit_status", compilations->exitStatus}, {"output", compilations->output}};
  }
  if (const Execution *execution = report.execution.get())
    body["execution"] = {
        {"entry", execution->spec.signature.entry}, {"random", !execution->spec.given},
        {"reference", execution->reference},        {"trials", execution->coverage.trials},
        {"shapes", execution->coverage.shapes},     {"discarded", execution->coverage.discarded},
        {"untaken", execution->coverage.untaken},   {"unchecked", execution->coverage.unchecked},
        {"checked", execution->coverage.hasChecks}, {"seeded_weights", execution->coverage.hasSeededWeights}};
  return document(command, body);
}

std::string stepJson(const Trace &trace, int step) {
  Json body = stepEntry(trace.steps[step], phasesOf(trace));
  body["ir"] = trace.steps[step].ir->text;
  return document("show", body);
}

Json changesJson(const StepDiff &diff) {
  Json ops = Json::array(), types = Json::array();
  for (const OpChange &change : diff.changes)
    ops.push_back({{"status", statusName(change.status)},
                   {"before", opsJson(*diff.before, diff.from, change.before)},
                   {"after", opsJson(*diff.after, diff.to, change.after)},
                   {"evidence", evidenceName(change.evidence)}});
  for (const TypeChange &change : diff.types) {
    const Value &value = diff.after->values[change.after];
    bool isResult = value.op != none;
    Json entry{{"op", opJson(*diff.after, diff.to, change.op)},
               {"result", isResult ? Json(value.index) : Json()},
               {"before", diff.before->values[change.before].type},
               {"after", value.type},
               {"verdict", verdictName(change.verdict)},
               {"guessed", value.isGuessed || diff.before->values[change.before].isGuessed}};
    if (!isResult)
      entry["argument"] = value.index;
    types.push_back(std::move(entry));
  }
  return {
      {"from", diff.from}, {"step", diff.to}, {"summary", sentenceOf(diff)}, {"ops", ops}, {"types", types}};
}

std::string diffJson(const StepDiff &diff) {
  return document("diff", changesJson(diff));
}

std::string exportJson(std::string_view format, const Reproducer *reproducer, int step,
                       std::string_view output) {
  Json body{{"format", format}, {"output", output}, {"step", step}};
  if (reproducer) {
    body["pipeline"] = reproducer->stages[0].pipeline;
    body["stages"] = stagesJson(reproducer->stages);
  }
  if (reproducer && format == "reproducer")
    body["run"] = reproducerCommand(*reproducer, output);
  body["verified"] = reproducer && reproducer->verified;
  body["kept"] = keptJson(reproducer ? reproducer->kept : Kept());
  return document("export", body);
}

std::string pictureJson(std::string_view format, int step, std::string_view output, int part, int parts) {
  return document("export",
                  {{"format", format}, {"output", output}, {"step", step}, {"part", part}, {"parts", parts}});
}

std::string errorJson(std::string_view command, std::string_view message) {
  return document(command, {{"error", {{"message", message}}}});
}

} // namespace lowerscope
