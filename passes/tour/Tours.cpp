#include "passes/tour/Tours.h"

#include "core/compilers/Compilers.h"
#include "core/examine/Examine.h"
#include "core/source/InputFile.h"
#include "core/source/Reach.h"
#include "core/source/SourceKind.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/config/Resources.h"
#include "passes/config/UserConfig.h"
#include "passes/driver/Recorder.h"
#include "passes/replay/ToolReplayer.h"
#include "passes/source/Recordings.h"

#include <QDir>

namespace lowerscope {

TourList findTours() {
  TourList list;
  QStringList folders = qEnvironmentVariable("LOWERSCOPE_TOURS").split(':', Qt::SkipEmptyParts);
  folders << (userFolder() / "tours").c_str() << bundledFile("tours").c_str();
  for (const QString &folder : folders) {
    for (const QFileInfo &file : QDir(folder).entryInfoList({"*.json"}, QDir::Files)) {
      try {
        if (Tour tour = readTour(file.filesystemAbsoluteFilePath());
            std::ranges::count(list.tours, tour.name, &Tour::name) == 0)
          list.tours.push_back(std::move(tour));
      } catch (const UserError &error) {
        list.problems.emplace_back(error.what());
      }
    }
  }
  std::ranges::stable_sort(list.tours, {}, &Tour::order);
  return list;
}

Tour tourNamed(const std::string &name, bool isTrusted) {
  if (name.ends_with(".json")) {
    Tour tour = readTour(std::filesystem::absolute(name));
    for (const TourStop &stop : tour.stops)
      if (!isTrusted && !stop.pipeline.empty())
        requireTrust(concat("The tour '", name, '\''),
                     reachOf({.pipeline = stop.pipeline}, isListed(stop.pipeline, &CompilerInfo::scriptPasses)
                                                              ? readInputFile({.input = stop.source}).source
                                                              : nullptr));
    return tour;
  }
  TourList list = findTours();
  if (auto found = std::ranges::find(list.tours, name, &Tour::name); found != list.tours.end())
    return *found;
  throw UserError(concat("There is no tour '", name,
                         "'. Choose one of: ", join(list.tours | std::views::transform(&Tour::name), ", "),
                         '.', list.problems.empty() ? "" : " ", join(list.problems, " ")));
}

static Analysis analysisOf(const TourStop &stop, const std::stop_token &token) {
  readUserFiles({stop.source});
  Recipe recipe{.input = stop.source,
                .stages = {{.pipeline = stop.preset.empty() ? stop.pipeline
                                                            : presetNamed(stop.preset).stage.pipeline}}};
  if (stop.loadsExample)
    recipe.stages[0].flags = {
        "--load-pass-plugin=" +
        bundledFile("../../lib/lowerscope/example-plugin.so").lexically_normal().string()};
  if (kindOfSource(recipe) != SourceKind::Input)
    return openRecording(recipe, {}, token);
  if (recipe.stages[0].pipeline.empty())
    return {std::make_shared<const Trace>(traceOfFile(recipe)), nullptr};
  return {std::make_shared<const Trace>(record(recipe, {}, token)), toolReplayer()};
}

std::pair<Analysis, Report> traceOfStop(const TourStop &stop, const std::stop_token &token) {
  Analysis analysis = analysisOf(stop, token);
  throwIfStopped(token);
  Report report = examine(analysis, token);
  if (stop.inputs) {
    ExecutionRequest request{.inputs = *stop.inputs};
    for (std::string &input : request.inputs)
      if (input.ends_with(".npy"))
        input = stop.source.parent_path() / input;
    report = execute(analysis, std::move(report), request, {}, token);
  }
  return {analysis, report};
}

} // namespace lowerscope
