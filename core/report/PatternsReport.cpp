#include "core/report/PatternsReport.h"

#include "core/report/JsonParts.h"
#include "core/report/TextParts.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

Json placeJson(const std::optional<SourcePoint> &place) {
  return place ? Json{{"file", place->file}, {"line", place->line}} : Json();
}

std::string placeText(const std::optional<SourcePoint> &place, std::string_view indent) {
  return place ? concat(indent, "defined at ", place->file, ':', place->line, '\n') : "";
}

std::string quote(std::string_view lines, char sign) {
  constexpr size_t mostLines = 12;
  std::string out;
  std::vector<std::string_view> all = splitLines(lines);
  for (std::string_view line : all | std::views::take(mostLines))
    out += concat("     ", sign, ' ', shorten(line, 170), '\n');
  return all.size() > mostLines ? concat(out, "     ", sign, " and ", all.size() - mostLines, " more lines\n")
                                : out;
}

std::string leftOpsText(const Snapshot &before, const std::vector<Conversion> &conversions) {
  std::map<std::tuple<bool, std::string_view, std::string>, std::vector<OpId>> alike;
  for (const Conversion &conversion : conversions)
    if (conversion.verdict != ConversionVerdict::Converted)
      alike[{!conversion.isFailingOp, before.ops[conversion.op].name, describeConversion(conversion)}]
          .push_back(conversion.op);
  std::string out = alike.empty() ? "" : "\nNot converted\n";
  for (const auto &[key, ops] : alike)
    out += concat("  ", listOps(before, ops), std::get<0>(key) ? "" : "  <-- the pass fails here", "\n    ",
                  std::get<2>(key), '\n');
  return out;
}

} // namespace

std::string patternsJson(const Analysis &analysis, const PassInside &inside, const Definitions &definitions) {
  const Step &step = analysis.trace().steps[inside.step];
  SnapshotPtr before = analysis.plainSnapshot(step.before);
  Json rewrites = Json::array(), conversions = Json::array();
  for (const Rewrite &rewrite : inside.rewrites)
    rewrites.push_back({{"pattern", patternClass(rewrite.pattern)},
                        {"class", rewrite.pattern},
                        {"op", opJson(*before, step.before, rewrite.op)},
                        {"matched", rewrite.opName.empty() ? Json() : Json(rewrite.opName)},
                        {"breaks", rewrite.breaks},
                        {"evidence", evidenceName(rewrite.evidence)},
                        {"removed", splitLines(rewrite.removed)},
                        {"added", splitLines(rewrite.added)},
                        {"definition", placeJson(definitions.pattern(rewrite.pattern))}});
  for (const Conversion &conversion : inside.conversions) {
    Json tried = Json::array();
    for (const std::string &pattern : conversion.tried)
      tried.push_back({{"pattern", patternClass(pattern)},
                       {"class", pattern},
                       {"definition", placeJson(definitions.pattern(pattern))}});
    conversions.push_back({{"op", opJson(*before, step.before, conversion.op)},
                           {"verdict", conversionVerdictName(conversion.verdict)},
                           {"fails", conversion.isFailingOp},
                           {"tried", tried},
                           {"explanation", describeConversion(conversion)}});
  }
  return document("patterns", {{"step", step.number},
                               {"pass", step.pass},
                               {"definition", placeJson(definitions.pass(step.pass))},
                               {"attempts", inside.attempts},
                               {"complete", inside.isComplete},
                               {"rewrites", rewrites},
                               {"conversions", conversions},
                               {"notes", inside.notes}});
}

std::string patternsText(const Analysis &analysis, const PassInside &inside, const Definitions &definitions) {
  const Step &step = analysis.trace().steps[inside.step];
  SnapshotPtr before = analysis.plainSnapshot(step.before);
  std::string out = concat("Step ", step.number, ", ", step.pass, ": ", describeTally(inside), '\n',
                           placeText(definitions.pass(step.pass), "  "));
  int number = 0;
  for (const Rewrite &rewrite : inside.rewrites)
    out += concat('\n', ++number, ". ", patternTitle(rewrite.pattern),
                  rewrite.opName.empty() ? "" : " on " + rewrite.opName,
                  rewrite.op == none ? "" : concat(" (line ", before->ops[rewrite.op].line, ')'),
                  rewrite.breaks ? "  <-- breaks the IR\n" : "\n",
                  placeText(definitions.pattern(rewrite.pattern), "     "), quote(rewrite.removed, '-'),
                  quote(rewrite.added, '+'));
  out += leftOpsText(*before, inside.conversions);
  for (const std::string &note : inside.notes)
    out += concat('\n', note, '\n');
  return out;
}

} // namespace lowerscope
