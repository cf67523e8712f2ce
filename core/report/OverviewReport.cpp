#include "core/report/OverviewReport.h"

#include "core/report/JsonParts.h"
#include "core/report/TextParts.h"
#include "core/support/Text.h"

#include <cmath>

namespace lowerscope {

std::string durationText(double seconds) {
  return seconds >= 10     ? concat(std::lround(seconds), " s")
         : seconds >= 1    ? shortNumber(std::round(seconds * 10) / 10) + " s"
         : seconds >= 0.01 ? concat(std::lround(seconds * 1000), " ms")
                           : shortNumber(std::round(seconds * 10000) / 10) + " ms";
}

std::vector<std::string> dialectsOf(const Trace &trace) {
  std::map<std::string, int> peaks;
  for (const Step &step : trace.steps)
    for (const auto &[dialect, count] : step.counts.byDialect)
      peaks[dialect] = std::max(peaks[dialect], count);
  auto names = peaks | std::views::keys;
  std::vector<std::string> dialects(names.begin(), names.end());
  std::ranges::stable_sort(dialects, std::greater(),
                           [&](const std::string &dialect) { return peaks[dialect]; });
  return dialects;
}

std::string chartText(const Trace &trace, const PassTimes &times) {
  std::vector<std::string> dialects = dialectsOf(trace);
  Rows rows{{"step", "pass", times.empty() ? "" : "time", "ops"}};
  rows[0].insert(rows[0].end(), dialects.begin(), dialects.end());
  for (const Step &step : trace.steps) {
    rows.push_back({concat(step.number), step.pass,
                    times.contains(step.number) ? durationText(times.at(step.number)) : "",
                    concat(step.counts.total)});
    for (const std::string &dialect : dialects)
      rows.back().push_back(
          step.counts.byDialect.contains(dialect) ? concat(step.counts.byDialect.at(dialect)) : "·");
  }
  return columns(rows, "");
}

std::string chartJson(const Trace &trace, const PassTimes &times) {
  Json steps = Json::array();
  for (const Step &step : trace.steps)
    steps.push_back({{"step", step.number},
                     {"pass", step.pass},
                     {"ops", step.counts.total},
                     {"dialects", step.counts.byDialect},
                     {"seconds", times.contains(step.number) ? Json(times.at(step.number)) : Json()}});
  return document("chart", {{"steps", steps}});
}

std::string describeMatches(const Trace &trace, const std::vector<StepMatches> &found) {
  if (found.empty())
    return "It is in no step.";
  int last = found.back().step, gone = last + 1;
  while (gone < trace.steps.size() && trace.steps[gone].ir == trace.steps[last].ir)
    ++gone;
  return concat("First in step ", found[0].step, ", ", trace.steps[found[0].step].pass,
                gone < trace.steps.size() ? concat("; gone with step ", gone, ", ", trace.steps[gone].pass)
                                          : "; still there at the end",
                '.');
}

std::string searchText(const Analysis &analysis, const std::vector<StepMatches> &found) {
  Rows rows{{"step", "pass", "ops", "the first"}};
  for (const auto &[step, ops] : found) {
    SnapshotPtr snapshot = analysis.plainSnapshot(step);
    rows.push_back({concat(step), analysis.trace().steps[step].pass, concat(ops.size()),
                    concat(snapshot->ops[ops[0]].name, ", line ", snapshot->ops[ops[0]].line)});
  }
  return concat(found.empty() ? "" : columns(rows, "") + '\n', describeMatches(analysis.trace(), found),
                '\n');
}

std::string searchJson(const Analysis &analysis, const std::vector<StepMatches> &found) {
  constexpr size_t mostListed = 1000;
  Json steps = Json::array();
  for (const auto &[step, ops] : found)
    steps.push_back({{"step", step},
                     {"pass", analysis.trace().steps[step].pass},
                     {"count", ops.size()},
                     {"ops", opsJson(*analysis.plainSnapshot(step), step,
                                     {ops.begin(), ops.begin() + std::min(ops.size(), mostListed)})}});
  return document("search", {{"first", found.empty() ? Json() : Json(found[0].step)}, {"steps", steps}});
}

} // namespace lowerscope
