#pragma once

#include <QStringList>

/// What is remembered between runs. Later releases must go on reading these keys.
namespace lowerscope::settings {

QStringList recentFiles();
void addRecentFile(const QString &path);

/// "light", "dark", or empty to follow the desktop.
QString theme();
void setTheme(const QString &name);

QStringList sourceRoots();
void setSourceRoots(const QStringList &folders);

/// See `startEditor`. Empty for the program that the desktop chooses.
QString editor();
void setEditor(const QString &command);

} // namespace lowerscope::settings
