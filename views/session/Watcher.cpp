#include "views/session/Watcher.h"

#include "core/source/CommandLine.h"
#include "core/source/Compilations.h"
#include "core/support/Text.h"
#include "passes/driver/Programs.h"

#include <QFileInfo>

namespace lowerscope {

Watcher::Watcher(Session &session) : QObject(&session), session(session) {
  connect(&timer, &QTimer::timeout, this, &Watcher::look);
  connect(&session.run, &RunModel::runStarted, this, &Watcher::noteRun);
  connect(&session.run, &RunModel::recipeChanged, this, &Watcher::noteProgram);
}

void Watcher::setOn(bool isOn) {
  constexpr int milliseconds = 200;
  isOn ? timer.start(milliseconds) : timer.stop();
}

Watcher::Stamp Watcher::stampOf(const QString &file) {
  QFileInfo info(file);
  return {info.metadataChangeTime(), info.size()};
}

/// Also while off, so that a change since the run is noticed when it is turned on.
void Watcher::noteRun() {
  const Recipe &recipe = session.run.recipe();
  std::vector<std::string> files;
  if (recipe.isProgram) {
    // The files that it turned out to be made of stay, also if it now fails before it has imported them.
    for (auto &[file, stamp] : ran[recipe.input])
      stamp = recipe.compilations ? stamp : stampOf(file);
    for (const std::string &word : recipe.stages[0].flags)
      if (QFileInfo file(QString::fromStdString(word)); file.isFile() && file.suffix() == "py")
        ran[recipe.input].try_emplace(file.absoluteFilePath(), stampOf(file.absoluteFilePath()));
    return;
  }
  if (!recipe.spool || recipe.hasUnsavedText)
    files.push_back(recipe.input);
  for (const Stage &stage : recipe.stages) {
    files.push_back(contains(stage.tool, "/") ? stage.tool : findProgram(stage.tool));
    for (const std::string &flag : stage.flags)
      if (flagName(flag).ends_with("-plugin"))
        files.push_back(flag.substr(flag.find('=') + 1));
  }
  Stamps &stamps = ran[recipe.input] = {};
  for (const std::string &file : files)
    if (QString path = QString::fromStdString(file); !path.isEmpty())
      stamps[path] = stampOf(path);
}

void Watcher::noteProgram() {
  const Recipe &recipe = session.run.recipe();
  if (!isAsCaught(recipe))
    return;
  std::vector<std::string> files = recipe.compilations->files;
  std::ranges::transform(recipe.stages, std::back_inserter(files), &Stage::tool);
  for (const std::string &file : files)
    if (QString path = QString::fromStdString(file); path.startsWith('/') && stampOf(path).size > 0)
      ran[recipe.input].try_emplace(path, stampOf(path));
}

void Watcher::look() {
  if (!session.run.recipeWasRun())
    return;
  Stamps now, &then = ran[session.run.recipe().input];
  for (const auto &[file, stamp] : then)
    if (Stamp fresh = stampOf(file); fresh.size > 0)
      now[file] = fresh;
  if (std::exchange(seen, now) == now && now.size() == then.size() && std::exchange(then, now) != now)
    emit changed();
}

} // namespace lowerscope
