#include "core/report/DocsReport.h"

#include "core/diff/Sentence.h"
#include "core/report/JsonParts.h"
#include "core/report/PlainText.h"
#include "core/report/TextParts.h"
#include "core/support/Text.h"

namespace lowerscope {

static Json fieldsJson(const std::vector<DocField> &fields) {
  Json list = Json::array();
  for (const DocField &field : fields) {
    list.push_back({{"name", field.name}, {"type", field.type}, {"summary", field.summary}});
    if (!field.choices.empty())
      list.back()["choices"] = fieldsJson(field.choices);
  }
  return list;
}

std::string docText(const Doc &doc) {
  std::string out = concat(doc.name, doc.summary.empty() ? "" : ": ", doc.summary, '\n');
  for (auto [title, fields] : doc.sections()) {
    Rows rows;
    for (const DocField &field : fields) {
      rows.push_back({field.name, concat(field.type, field.type.empty() || field.summary.empty() ? "" : ". ",
                                         field.summary)});
      for (const DocField &choice : field.choices)
        rows.push_back({"  =" + choice.name, choice.summary});
    }
    out += concat('\n', title, '\n', columns(rows, "  "));
  }
  return concat(out, doc.description.empty() ? "" : concat('\n', doc.description, '\n'), "\nFrom ",
                doc.source, ".\n");
}

std::string docJson(const Doc &doc, bool isOp) {
  return document("docs", {{"name", doc.name},
                           {"kind", isOp             ? "op"
                                    : doc.isPipeline ? "pipeline"
                                                     : "pass"},
                           {"summary", doc.summary},
                           {"description", doc.description},
                           {"source", doc.source},
                           {"operands", fieldsJson(doc.operands)},
                           {"attributes", fieldsJson(doc.attributes)},
                           {"results", fieldsJson(doc.results)},
                           {"options", fieldsJson(doc.options)}});
}

std::string passesText(const Docs &passes) {
  Rows rows;
  for (const auto &[name, doc] : passes)
    rows.push_back({name, concat(doc.isPipeline ? "(pipeline) " : "", shorten(doc.summary, 100))});
  return columns(rows, "");
}

std::string passesJson(const Docs &passes) {
  Json list = Json::array();
  for (const auto &[name, doc] : passes)
    list.push_back({{"pass", name},
                    {"kind", doc.isPipeline ? "pipeline" : "pass"},
                    {"summary", doc.summary},
                    {"options", fieldsJson(doc.options)}});
  return document("passes", {{"passes", list}});
}

static std::string pipelineFor(const PassEffect &effect) {
  return spellPipeline(pipelineOf({effect.pass}), false);
}

std::string effectsText(const std::vector<PassEffect> &effects, int tried) {
  std::string out;
  for (const PassEffect &effect : effects)
    out += concat(pipelineFor(effect), "\n    ", effect.sentence, '\n');
  return concat(out, effects.size(), " of ", counted(tried, "pass", "passes"), " would change this IR.\n");
}

std::string effectsJson(const std::vector<PassEffect> &effects, int tried, int step) {
  Json list = Json::array();
  for (const PassEffect &effect : effects)
    list.push_back(
        {{"pass", effect.pass.name}, {"pipeline", pipelineFor(effect)}, {"summary", effect.sentence}});
  return document("passes", {{"step", step}, {"tried", tried}, {"passes", list}});
}

std::string expansionJson(const std::string &pipeline) {
  return document("passes", {{"pipeline", pipeline}});
}

static bool isWorthASentence(const Step &step) {
  return step.changed || (step.status != StepStatus::Done && !step.isInput());
}

static std::string summaryOf(const Analysis &analysis, const Step &step, const std::stop_token &stop) {
  return step.before != none && analysis.trace().steps[step.before].isMissing
             ? "The log has no dump of what it started from."
             : sentenceOf(*analysis.diff(step.number, stop), step);
}

std::string summaryText(const Analysis &analysis, const std::stop_token &stop) {
  std::string out;
  for (const Step &step : analysis.trace().steps)
    if (isWorthASentence(step))
      out += concat(step.number, ' ', step.pass,
                    step.parent == none ? "" : concat(", a part of step ", step.parent), "\n    ",
                    summaryOf(analysis, step, stop), '\n');
  return concat(out.empty() ? "No step changed the IR.\n" : out, describeOutcome(analysis.trace()), ".\n");
}

std::string summaryJson(const Analysis &analysis, const std::stop_token &stop) {
  Json steps = Json::array();
  for (const Step &step : analysis.trace().steps)
    if (isWorthASentence(step))
      steps.push_back({{"step", step.number},
                       {"parent", step.parent == none ? Json() : Json(step.parent)},
                       {"pass", step.pass},
                       {"summary", summaryOf(analysis, step, stop)}});
  return document("summary", {{"steps", steps}, {"summary", describeOutcome(analysis.trace()) + '.'}});
}

} // namespace lowerscope
