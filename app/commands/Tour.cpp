// `lowerscope tour` lists the tours, or walks one without the window.
#include "app/cli/Subcommand.h"
#include "core/report/TourReport.h"
#include "passes/tour/Tours.h"

namespace lowerscope {
namespace {

class TourCommand : public Subcommand {
  void addSharedFlags(const FlagSet &flags, SourceOptions &source) override {
    flags.addSwitch("--trust", source.trust,
                    "Let the pipelines of a .json file use paths, plugins and programs");
  }

  void addFlags(const FlagSet &flags) override { flags.add("NAME", &name, "", "A tour, or its .json file"); }

  int run(const Invocation &call) override {
    if (name.empty()) {
      TourList list = findTours();
      for (const std::string &problem : list.problems)
        std::cerr << problem << '\n';
      std::cout << (call.json ? toursJson(list.tours) : toursText(list.tours));
      return 0;
    }
    Tour tour = tourNamed(name, call.source.trust);
    std::vector<VisitedStop> visited;
    std::optional<std::pair<Analysis, Report>> shown;
    for (const TourStop &each : tour.stops) {
      if (!shown || !visited.back().stop.hasSameTrace(each))
        shown = traceOfStop(each, call.stop);
      visited.push_back({each, shown->first, locateStop(each, shown->first, shown->second).place});
    }
    std::cout << (call.json ? tourJson(tour, visited) : tourText(tour, visited));
    return 0;
  }

  std::string name;
};

const Registered<SubcommandEntry> command({.name = "tour",
                                           .place = 160,
                                           .summary = "List the guided tours, or check one and print it",
                                           .examples = "  lowerscope tour indexing-map",
                                           .make = makeSubcommand<TourCommand>});

} // namespace
} // namespace lowerscope
