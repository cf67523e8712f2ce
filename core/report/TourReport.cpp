#include "core/report/TourReport.h"

#include "core/report/JsonParts.h"
#include "core/report/TextParts.h"
#include "core/support/Text.h"

namespace lowerscope {

std::string toursText(const std::vector<Tour> &tours) {
  Rows rows;
  for (const Tour &tour : tours)
    rows.push_back({tour.name, tour.title});
  return columns(rows, "");
}

std::string toursJson(const std::vector<Tour> &tours) {
  Json list = Json::array();
  for (const Tour &tour : tours)
    list.push_back({{"name", tour.name}, {"title", tour.title}, {"summary", tour.summary}});
  return document("tour", {{"tours", list}});
}

std::string tourText(const Tour &tour, const std::vector<VisitedStop> &stops) {
  std::string out = tour.title + '\n';
  for (int number = 0; const auto &[stop, analysis, place] : stops) {
    out += concat('\n', ++number, ". ", stop.title, " (step ", place.step, ", ",
                  analysis.trace().steps[place.step].pass, ")\n", stop.text, '\n');
    if (SnapshotPtr snapshot = analysis.plainSnapshot(place.step); place.op) {
      std::string_view text = snapshot->text(snapshot->ops[place.op.op].span);
      out += concat("    ", shorten(trim(takeLine(text)), 200), '\n');
    }
  }
  return out;
}

std::string tourJson(const Tour &tour, const std::vector<VisitedStop> &stops) {
  Json list = Json::array();
  for (const auto &[stop, analysis, place] : stops)
    list.push_back({{"title", stop.title},
                    {"text", stop.text},
                    {"step", place.step},
                    {"pass", analysis.trace().steps[place.step].pass},
                    {"op", opJson(*analysis.plainSnapshot(place.step), place.step, place.op.op)}});
  return document("tour", {{"name", tour.name}, {"title", tour.title}, {"stops", list}});
}

} // namespace lowerscope
