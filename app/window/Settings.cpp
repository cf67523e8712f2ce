#include "app/window/Settings.h"

#include <QFileInfo>
#include <QSettings>

namespace lowerscope::settings {

QStringList recentFiles() {
  return QSettings().value("recentFiles").toStringList();
}

void addRecentFile(const QString &path) {
  constexpr int mostFiles = 10;
  QString absolute = QFileInfo(path).absoluteFilePath();
  QStringList files = recentFiles();
  files.removeAll(absolute);
  files.prepend(absolute);
  QSettings().setValue("recentFiles", files.mid(0, mostFiles));
}

QStringList sourceRoots() {
  return QSettings().value("sourceRoots").toStringList();
}

void setSourceRoots(const QStringList &folders) {
  QSettings().setValue("sourceRoots", folders);
}

QString editor() {
  return QSettings().value("editor").toString();
}

void setEditor(const QString &command) {
  QSettings().setValue("editor", command);
}

QString theme() {
  return QSettings().value("theme").toString();
}

void setTheme(const QString &name) {
  QSettings().setValue("theme", name);
}

} // namespace lowerscope::settings
