#include "core/explain/ScriptBlame.h"
#include "core/patterns/ActionLog.h"
#include "core/report/FindingText.h"
#include "core/report/JsonParts.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

Json opRefJson(const Analysis &analysis, OpRef op) {
  return op ? opJson(*analysis.plainSnapshot(op.step), op.step, op.op) : Json();
}

/// Values are text, since JSON has no NaN, and not every reader has 64 bits.
Json mismatchJson(const Mismatch &mismatch, const HeatMap &heat) {
  Json entry{{"output", mismatch.what},
             {"expected_shape", mismatch.expected.shape},
             {"actual_shape", mismatch.actual.shape}};
  if (mismatch.count == 0)
    return entry;
  entry.update({{"count", mismatch.count}, {"rtol", mismatch.relative}, {"atol", mismatch.absolute}});
  for (auto [key, at] : {std::pair("first", mismatch.first), {"worst", mismatch.worst}})
    entry[key] = {{"index", Json::parse(indexText(mismatch.expected.shape, at))},
                  {"expected", mismatch.expected.textAt(at)},
                  {"actual", mismatch.actual.textAt(at)}};
  entry["heat_map"] = {{"rows", heat.rows}, {"columns", heat.columns}, {"cells", heat.cells}};
  return entry;
}

} // namespace

Json mentionsJson(const Analysis &analysis, const std::vector<Mention> &mentions) {
  Json list = Json::array();
  for (const Mention &other : mentions) {
    list.push_back({{"op", opRefJson(analysis, other.op)}, {"origin", originJson(other.origin)}});
    if (!other.role.empty())
      list.back()["role"] = other.role;
  }
  return list;
}

Json patternsJson(const std::vector<PatternSource> &patterns) {
  Json list = Json::array();
  for (const PatternSource &source : patterns) {
    Json definition =
        source.place ? Json{{"file", source.place->file}, {"line", source.place->line}} : Json();
    Json failures = Json::array();
    for (const FailureMessage &failure : source.failures)
      failures.push_back({{"line", failure.line}, {"message", failure.text}});
    list.push_back({{"pattern", patternClass(source.spelled)},
                    {"class", source.spelled},
                    {"definition", definition},
                    {"failures", failures}});
  }
  return list;
}

Json scriptJson(const Analysis &analysis, int step) {
  const ScriptOp &script = *analysis.trace().steps[step].script;
  Json handles = Json::array();
  for (const Handle &handle : script.handles) {
    Json ops = Json::array();
    for (OpRef op : payloadOf(analysis, step, handle))
      ops.push_back(opRefJson(analysis, op));
    handles.push_back(
        {{"name", handle.name}, {"result", handle.isResult}, {"count", handle.lines.size()}, {"ops", ops}});
  }
  return {{"step", step},
          {"name", analysis.trace().steps[step].pass},
          {"file", script.where.file},
          {"line", script.where.line == 0 ? Json() : Json(script.where.line)},
          {"handles", handles}};
}

Json findingJson(const Analysis &analysis, const Finding &finding) {
  const Explanation &explanation = finding.explanation;
  Json entry{{"severity", finding.severity == Severity::Error ? "error" : "warning"},
             {"kind", kindName(explanation.kind)},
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
  if (finding.cause && finding.cause->scriptStep != none)
    entry["cause"]["script"] = scriptJson(analysis, finding.cause->scriptStep);
  if (!finding.patterns.empty())
    entry["patterns"] = patternsJson(finding.patterns);
  if (finding.nearest)
    entry["nearest"] = {{"change", finding.nearest->change},
                        {"from", finding.nearest->wrong},
                        {"to", finding.nearest->right}};
  entry["message"] = finding.message;
  std::string prose = explanation.headline;
  for (const std::string *part :
       {&explanation.advice, explanation.right.empty() ? &explanation.wrong : &explanation.right})
    if (!part->empty() && (part == &explanation.advice || prose.ends_with(':')))
      prose += (prose.ends_with('.') || prose.ends_with(':') ? " " : ". ") + *part;
  for (const std::string &note : explanation.notes)
    prose += ' ' + note;
  if (finding.cause && !finding.cause->accomplices.empty())
    prose += ' ' + finding.cause->reason;
  for (const Mention &other : finding.related)
    prose += concat(' ', mentionText(analysis, other), '.');
  entry["explanation"] = prose;
  if (finding.fix)
    entry["fix"] = {{"pipeline", finding.fix->repaired.pipeline},
                    {"stage", finding.fix->stage},
                    {"summary", finding.fix->summary}};
  if (finding.mismatch)
    entry["mismatch"] = mismatchJson(*finding.mismatch, explanation.heat);
  entry["related"] = mentionsJson(analysis, finding.related);
  entry["count"] = finding.count;
  entry["alike"] = mentionsJson(analysis, finding.alike);
  entry["line"] = finding.line == 0 ? Json() : Json(finding.line);
  entry["operands"] = explanation.operands;
  if (finding.isOfRun() && !finding.inputs.empty())
    entry["inputs"] = finding.inputs;
  for (auto [key, table] : {std::pair("table", &explanation.table), {"forms", &explanation.forms}}) {
    Json rows = Json::array();
    for (const TableRow &row : table->rows)
      rows.push_back({{"cells", row.cells}, {"faulty", row.isFaulty}});
    if (!rows.empty())
      entry[key] = {{"header", table->header}, {"rows", rows}};
  }
  return entry;
}

} // namespace lowerscope
