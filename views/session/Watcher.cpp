#include "views/session/Watcher.h"

#include "core/source/CommandLine.h"
#include "core/source/Compilations.h"
#include "core/support/Text.h"
#include "passes/driver/Libraries.h"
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
  noteLibraries();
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
  for (const Stage &stage : recipe.stages)
    std::ranges::move(namedFilesOf(stage), std::back_inserter(files));
  Stamps &stamps = ran[recipe.input] = {};
  for (const std::string &file : files)
    if (QString path = QString::fromStdString(file); !path.isEmpty())
      stamps[path] = stampOf(path);
  began = QDateTime::currentDateTime();
  noteLibraries();
}

void Watcher::noteLibraries() {
  if (!isOn() || !session.run.recipeWasRun() || session.run.recipe().isProgram)
    return;
  listing->start(
      [stages = session.run.recipe().stages](const std::stop_token &stop) {
        std::vector<std::string> files;
        for (const Stage &stage : stages)
          std::ranges::move(programFilesOf(stage, stop), std::back_inserter(files));
        return files;
      },
      [this, input = session.run.recipe().input](const std::vector<std::string> &files) {
        // One that was written since the run began counts as changed.
        for (const std::string &file : files)
          if (Stamp stamp = stampOf(QString::fromStdString(file)); stamp.size > 0)
            ran[input].try_emplace(QString::fromStdString(file),
                                   began.isValid() && stamp.time > began ? Stamp() : stamp);
      });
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
  if (std::exchange(seen, now) != now || now.size() != then.size() || now == then)
    return;
  bool isRebuilt = std::ranges::any_of(now, [&](const auto &entry) {
    return entry.second != then[entry.first] && entry.first.toStdString() != session.run.recipe().input &&
           !entry.first.endsWith(".py");
  });
  then = now;
  emit changed(isRebuilt);
}

} // namespace lowerscope
