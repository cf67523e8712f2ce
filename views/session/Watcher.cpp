#include "views/session/Watcher.h"

#include "core/source/CommandLine.h"
#include "passes/driver/Programs.h"

#include <QFileInfo>

namespace lowerscope {

Watcher::Watcher(Session &session) : QObject(&session), session(session) {
  connect(&timer, &QTimer::timeout, this, &Watcher::look);
  connect(&session, &Session::recipeChanged, this, &Watcher::chooseFiles);
}

void Watcher::setOn(bool isOn) {
  constexpr int milliseconds = 200;
  isOn ? timer.start(milliseconds) : timer.stop();
}

/// Also while off, so that a change since the run is noticed when it is turned on.
void Watcher::chooseFiles() {
  const Recipe &recipe = session.recipe();
  std::vector<std::string> files;
  if (!recipe.spool || recipe.hasUnsavedText)
    files.push_back(recipe.input);
  for (const Stage &stage : recipe.stages) {
    files.push_back(findProgram(stage.tool));
    for (const std::string &flag : stage.flags)
      if (flagName(flag).ends_with("-plugin"))
        files.push_back(flag.substr(flag.find('=') + 1));
  }
  ran.clear();
  for (const std::string &file : files)
    if (QFileInfo info(QString::fromStdString(file)); info.isFile() && session.recipeWasRun())
      ran[info.filePath()] = {info.metadataChangeTime(), info.size()};
}

void Watcher::look() {
  Stamps now;
  for (const auto &[file, stamp] : ran)
    if (QFileInfo info(file); info.size() > 0)
      now[file] = {info.metadataChangeTime(), info.size()};
  if (std::exchange(seen, now) == now && now.size() == ran.size() && std::exchange(ran, now) != now)
    emit changed();
}

} // namespace lowerscope
