#include "core/tour/Tour.h"

#include "core/analysis/Selector.h"
#include "core/support/BundledFile.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

#include <nlohmann/json.hpp>

namespace lowerscope {
namespace {

using Json = nlohmann::json;

void requireOneOf(std::string_view word, std::span<const std::string_view> known, std::string_view kind) {
  if (!word.empty() && std::ranges::count(known, word) == 0)
    throw UserError(concat("there is no ", kind, " '", word, "'. Choose one of: ", join(known, ", ")));
}

TourStop readStop(const Json &json, const TourStop &before, const std::filesystem::path &folder) {
  constexpr std::array<std::string_view, 12> keys{"examplePlugin", "title",  "text",   "source",
                                                  "pipeline",      "preset", "inputs", "finding",
                                                  "step",          "op",     "view",   "graph"};
  for (const auto &item : json.items())
    requireOneOf(item.key(), keys, "key");
  auto word = [&](const char *key) -> std::string {
    return json.contains(key) && json[key].is_number() ? json[key].dump() : json.value(key, "");
  };
  TourStop stop{.title = json.at("title"),
                .text = replaceAll(json.at("text").get<std::string>(), "{plugin}",
                                   bundledFile("examples/plugin").string()),
                .source = before.source,
                .pipeline = before.pipeline,
                .preset = before.preset,
                .inputs = before.inputs,
                .finding = word("finding"),
                .step = word("step"),
                .op = word("op"),
                .view = word("view"),
                .graph = word("graph"),
                .loadsExample = json.value("examplePlugin", before.loadsExample)};
  if (json.contains("source") || json.contains("pipeline") || json.contains("preset"))
    std::tie(stop.pipeline, stop.preset, stop.inputs) =
        std::tuple(word("pipeline"), word("preset"), std::nullopt);
  if (json.contains("source"))
    stop.source = (folder / word("source")).lexically_normal();
  if (json.contains("inputs"))
    stop.inputs = json["inputs"].get<std::vector<std::string>>();
  if (stop.source.empty())
    throw UserError("its first stop has no source");
  requireOneOf(stop.view, tourViews, "view");
  requireOneOf(stop.graph, tourGraphs, "graph");
  return stop;
}

} // namespace

Tour readTour(const std::filesystem::path &file) {
  std::string text = readFile(file);
  try {
    const Json json = Json::parse(text);
    Tour tour{.name = file.stem(),
              .title = json.at("title"),
              .summary = json.value("summary", ""),
              .order = json.value("order", 1000)};
    for (const Json &stop : json.at("stops"))
      tour.stops.push_back(
          readStop(stop, tour.stops.empty() ? TourStop() : tour.stops.back(), file.parent_path()));
    if (tour.stops.empty())
      throw UserError("it has no stops");
    return tour;
  } catch (const std::exception &error) {
    throw UserError(concat("The tour '", file.string(), "' cannot be read: ", error.what(), '.'));
  }
}

TourPlace locateStop(const TourStop &stop, const Analysis &analysis, const Report &report) try {
  TourPlace found;
  if (!stop.finding.empty()) {
    auto finding = std::ranges::find(report.findings, stop.finding,
                                     [](const Finding &one) { return kindName(one.explanation.kind); });
    if (finding == report.findings.end())
      throw UserError(concat("The run has no finding of the kind '", stop.finding, "'."));
    found = {{finding->step, finding->op == none ? OpRef() : OpRef{finding->step, finding->op}},
             int(finding - report.findings.begin())};
  }
  if (!stop.step.empty())
    found.place = {analysis.trace().findStep(stop.step)};
  if (!stop.op.empty())
    found.place.op = {found.place.step, selectByIdOrName(analysis, found.place.step, stop.op)[0]};
  return found;
} catch (const UserError &error) {
  throw UserError(concat("The tour's stop '", stop.title, "' does not fit its trace. ", error.what()));
}

} // namespace lowerscope
