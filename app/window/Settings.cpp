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

QString theme() {
  return QSettings().value("theme").toString();
}

void setTheme(const QString &name) {
  QSettings().setValue("theme", name);
}

} // namespace lowerscope::settings
