#include "views/session/Watcher.h"

#include "core/source/CommandLine.h"
#include "core/support/Text.h"
#include "passes/driver/Programs.h"

#include <QFileInfo>

namespace lowerscope {

Watcher::Watcher(Session &session) : QObject(&session), session(session) {
  connect(&timer, &QTimer::timeout, this, &Watcher::look);
  connect(&session.run, &RunModel::runStarted, this, &Watcher::noteRun);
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
