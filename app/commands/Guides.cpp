#include "app/commands/Guides.h"

#include "app/commands/Progress.h"
#include "app/commands/Source.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "core/trace/PassList.h"
#include "passes/analysis/Recordings.h"
#include "passes/docs/Handbooks.h"
#include "passes/driver/Bundle.h"
#include "passes/driver/Tool.h"
#include "passes/guide/Pipelines.h"
#include "passes/guide/Tours.h"

#include <iostream>

namespace lowerscope {

std::string tellDocs(const Options &options, const std::stop_token &stop) {
  Handbook book = handbookFor({options.tool.empty() ? std::string(embeddedTool) : options.tool},
                              {options.sourceRoots.begin(), options.sourceRoots.end()}, stop);
  std::optional<Doc> op = book.op(options.query), doc = op ? op : book.pass(options.query);
  if (!doc)
    throw UserError(concat("There are no docs of '", options.query,
                           "'. For a pass of another compiler add --tool, and for its ops --source-root with "
                           "the folder of its .td files."));
  return options.json ? docJson(*doc, op.has_value()) : docText(*doc);
}

static std::string tellExpansion(const Options &options, const Stage &stage, const std::stop_token &stop) {
  ToolPtr tool = probeTool(stage, stop);
  PassList list;
  for (const PlannedPass &pass : nestedPasses(stage, stop))
    for (const PlannedPass &inner :
         tool->pipelines.contains(pass.name) ? expandPipeline(stage, pass, stop) : std::vector{pass})
      list.entries.push_back({inner});
  if (list.entries.empty())
    throw UserError("Say what to expand, with --pipeline or --preset.");
  std::string pipeline = tool->spell(list.text());
  return options.json ? expansionJson(pipeline) : pipeline + '\n';
}

static std::string tellChanging(const Options &options, const std::stop_token &stop) {
  Analysis analysis = loadSource(options, stop);
  const Trace &trace = analysis.trace();
  const Step &step = trace.steps[trace.findStep(options.step.empty() ? "last" : options.step)];
  requireRerunnable(trace, 0, "To try passes is to run the compiler");
  ProgressLine progress;
  int count = 0;
  std::vector<PassEffect> effects = findChangingPasses(
      step.ir->text, trace.recipe.stages[step.stage],
      [&](int tried, int total, const PassEffect *) {
        progress.show(concat("tried ", count = tried, " of ", total));
      },
      stop);
  return options.json ? effectsJson(effects, count, step.number) : effectsText(effects, count);
}

std::string tellPasses(const Options &options, const std::stop_token &stop) {
  if (!options.sources.empty() || !options.example.empty() || options.commandLine || options.commandWords)
    return options.expand ? tellExpansion(options, recipeFrom(options, sourceFrom(options)).stages[0], stop)
                          : tellChanging(options, stop);
  Stage stage = options.preset.empty() ? Stage{.pipeline = options.pipeline.value_or("")}
                                       : presetNamed(options.preset).stage;
  if (!options.tool.empty())
    stage.tool = options.tool;
  if (options.expand)
    return tellExpansion(options, stage, stop);
  if (options.pipeline || !options.step.empty())
    throw UserError("Give an input to try the passes on, or add --expand.");
  ToolPtr tool = probeTool(stage, stop);
  return options.json ? passesJson(tool->docs) : passesText(tool->docs);
}

std::string tellTour(const Options &options, const std::stop_token &stop) {
  if (options.tour.empty()) {
    TourList list = findTours();
    for (const std::string &problem : list.problems)
      std::cerr << problem << '\n';
    return options.json ? toursJson(list.tours) : toursText(list.tours);
  }
  Tour tour = tourNamed(options.tour, options.trust);
  std::vector<VisitedStop> visited;
  std::optional<std::pair<Analysis, Report>> shown;
  for (const TourStop &each : tour.stops) {
    if (!shown || !visited.back().stop.hasSameTrace(each))
      shown = traceOfStop(each, stop);
    visited.push_back({each, shown->first, locateStop(each, shown->first, shown->second).place});
  }
  return options.json ? tourJson(tour, visited) : tourText(tour, visited);
}

} // namespace lowerscope
