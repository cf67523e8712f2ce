#pragma once

#include <QStringList>

/// What is remembered between runs. Later releases must go on reading these keys.
namespace lowerscope::settings {

QStringList recentFiles();
void addRecentFile(const QString &path);

/// "light", "dark", or empty to follow the desktop.
QString theme();
void setTheme(const QString &name);

} // namespace lowerscope::settings
