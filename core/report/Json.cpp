#include "core/report/Json.h"

#include "core/report/FindingText.h"
#include "core/report/JsonParts.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

Json stepEntry(const Step &step) {
  const char *status = step.status == StepStatus::Done     ? "done"
                       : step.status == StepStatus::Failed ? "failed"
                                                           : "interrupted";
  return {{"step", step.number},
          {"stage", step.stage},
          {"parent", step.parent == none ? Json() : Json(step.parent)},
          {"pass", step.pass},
          {"options", step.options},
          {"changed", step.changed},
          {"ops", step.counts.total},
          {"status", status},
          {"missing", step.isMissing}};
}

Json opRefJson(const Analysis &analysis, OpRef op) {
  return op ? opJson(*analysis.plainSnapshot(op.step), op.step, op.op) : Json();
}

Json mentionsJson(const Analysis &analysis, const std::vector<Mention> &mentions) {
  Json list = Json::array();
  for (const Mention &other : mentions) {
    list.push_back({{"op", opRefJson(analysis, other.op)}, {"origin", originJson(other.origin)}});
    if (!other.role.empty())
      list.back()["role"] = other.role;
  }
  return list;
}

Json findingJson(const Analysis &analysis, const Finding &finding) {
  const Explanation &explanation = finding.explanation;
  Json entry{{"severity", finding.severity == Severity::Error ? "error" : "warning"},
             {"kind", explanation.kind},
             {"step", finding.step},
             {"pass", passJson(analysis.trace(), finding.step)},
             {"op", opJson(*analysis.plainSnapshot(finding.step), finding.step, finding.op)},
             {"origin", originJson(finding.origin)}};
  if (finding.cause)
    entry["cause"] = {{"step", finding.cause->step},
                      {"pass", passJson(analysis.trace(), finding.cause->step)},
                      {"origin", originJson(finding.cause->origin)},
                      {"op", opRefJson(analysis, finding.cause->op)},
                      {"reason", finding.cause->reason}};
  entry["message"] = finding.message;
  std::string prose = explanation.headline;
  for (const std::string *part :
       {&explanation.advice, explanation.right.empty() ? &explanation.wrong : &explanation.right})
    if (!part->empty() && (part == &explanation.advice || prose.ends_with(':')))
      prose += (prose.ends_with('.') || prose.ends_with(':') ? " " : ". ") + *part;
  for (const Mention &other : finding.related)
    prose += concat(' ', mentionText(analysis, other), '.');
  entry["explanation"] = prose;
  if (finding.fix)
    entry["fix"] = {{"pipeline", finding.fix->repaired.pipeline},
                    {"stage", finding.fix->stage},
                    {"summary", finding.fix->summary}};
  entry["related"] = mentionsJson(analysis, finding.related);
  entry["count"] = finding.count;
  entry["alike"] = mentionsJson(analysis, finding.alike);
  entry["line"] = finding.line == 0 ? Json() : Json(finding.line);
  entry["operands"] = explanation.operands;
  if (!explanation.table.rows.empty()) {
    Json rows = Json::array();
    for (const TableRow &row : explanation.table.rows)
      rows.push_back({{"cells", row.cells}, {"faulty", row.isFaulty}});
    entry["table"] = {{"header", explanation.table.header}, {"rows", rows}};
  }
  return entry;
}

} // namespace

std::string reportJson(std::string_view command, const Analysis &analysis, const Report &report) {
  const Trace &trace = analysis.trace();
  Json steps = Json::array(), notRun = Json::array(), findings = Json::array();
  for (const Step &step : trace.steps)
    steps.push_back(stepEntry(step));
  for (const PlannedPass &pass : trace.notRun)
    notRun.push_back({{"stage", pass.stage}, {"pass", pass.name}, {"options", pass.options}});
  for (const Finding &finding : report.findings)
    findings.push_back(findingJson(analysis, finding));
  return document(command, {{"outcome", outcomeName(report.outcome)},
                            {"steps", steps},
                            {"not_run", notRun},
                            {"findings", findings}});
}

std::string stepJson(const Trace &trace, int step) {
  Json body = stepEntry(trace.steps[step]);
  body["ir"] = trace.steps[step].ir->text;
  return document("show", body);
}

std::string diffJson(const StepDiff &diff) {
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
               {"verdict", verdictName(change.verdict)}};
    if (!isResult)
      entry["argument"] = value.index;
    types.push_back(std::move(entry));
  }
  return document("diff", {{"from", diff.from}, {"step", diff.to}, {"ops", ops}, {"types", types}});
}

std::string reproducerJson(const Reproducer &reproducer, int step, std::string_view output) {
  return document("export", {{"format", "reproducer"},
                             {"output", output},
                             {"step", step},
                             {"pipeline", reproducer.pipeline},
                             {"run", reproducerCommand(reproducer, output)},
                             {"verified", reproducer.verified}});
}

std::string pictureJson(std::string_view format, int step, std::string_view output, int part, int parts) {
  return document("export",
                  {{"format", format}, {"output", output}, {"step", step}, {"part", part}, {"parts", parts}});
}

std::string errorJson(std::string_view command, std::string_view message) {
  return document(command, {{"error", {{"message", message}}}});
}

} // namespace lowerscope
