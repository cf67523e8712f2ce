#include "core/report/ComparisonReport.h"

#include "core/diff/Linking.h"
#include "core/report/JsonParts.h"
#include "core/report/PlainText.h"
#include "core/report/TextParts.h"
#include "core/support/Text.h"

namespace lowerscope {

static StepDiff diffOf(const Comparison &runs, const StepPair &pair, const std::stop_token &stop) {
  SnapshotPtr one = runs.a.snapshot(pair.a, stop), other = runs.b.snapshot(pair.b, stop);
  return diffSteps(pair.a, one, pair.b, other,
                   std::make_shared<const Lineage>(linkSteps(*one, *other, nullptr, stop)));
}

std::string describeRecording(const Trace &trace) {
  return trace.openedFrom.empty()
             ? concat(join(trace.recipe.stages | std::views::transform(&Stage::tool), " | "), " on ",
                      trace.recipe.input)
             : trace.openedFrom;
}

std::string comparisonText(const Comparison &runs, const std::stop_token &stop) {
  Rows rows{{"A", "B", "pass", ""}};
  for (const StepPair &pair : runs.pairs)
    rows.push_back({pair.isInA ? concat(pair.a) : "-", pair.isInB ? concat(pair.b) : "-", runs.passOf(pair),
                    pair.differs ? "DIFFERS" : "same"});
  std::string text = concat("A: ", describeRecording(runs.a.trace()),
                            "\nB: ", describeRecording(runs.b.trace()), "\n\n", columns(rows, ""), '\n');
  const StepPair *first = runs.divergence();
  if (!runs.weightsAreCompared)
    text += "The weights were not compared: a recording holds neither them nor their hash.\n";
  if (!first)
    return text + "The runs agree at every step.\n";
  StepDiff diff = diffOf(runs, *first, stop);
  return concat(text, "They part at step ", first->a, " of A and step ", first->b, " of B. ",
                runs.describe(*first), runs.pairs.back().differs ? "" : " In the end they agree again.", '\n',
                runs.weightsDiffer && diff.changes.empty() ? "" : '\n' + diffText(diff));
}

std::string comparisonJson(const Comparison &runs, const std::stop_token &stop) {
  Json steps = Json::array(), body{{"diverges", nullptr}};
  for (const StepPair &pair : runs.pairs)
    steps.push_back({{"a", pair.isInA ? Json(pair.a) : Json()},
                     {"b", pair.isInB ? Json(pair.b) : Json()},
                     {"pass", runs.passOf(pair)},
                     {"differs", pair.differs}});
  if (const StepPair *first = runs.divergence()) {
    body["diverges"] = {{"a", first->a}, {"b", first->b}, {"pass", runs.passOf(*first)}};
    body["explanation"] = runs.describe(*first);
    body["diff"] = changesJson(diffOf(runs, *first, stop));
  }
  body["steps"] = steps;
  body["weights"] = !runs.weightsAreCompared ? "not compared" : runs.weightsDiffer ? "differ" : "same";
  return document("compare", body);
}

} // namespace lowerscope
