// Keeps what the window remembers between runs. Later releases must go on reading these keys.
#pragma once

#include "core/trace/Recipe.h"

#include <QStringList>

class QWidget;

namespace lowerscope::settings {

QStringList recentFiles();
void addRecentFile(const QString &path);

/// What the user has run, the latest first.
std::vector<Recipe> recentRecipes();
void addRecentRecipe(const Recipe &recipe);

/// The window's place and size, and the shares of its splitters that have a name.
void saveLayout(const QWidget &window);
void restoreLayout(QWidget &window);

/// In pixels.
int textSize();
void setTextSize(int pixels);

/// "light", "dark", or empty to follow the desktop.
QString theme();
void setTheme(const QString &name);

QStringList sourceRoots();
void setSourceRoots(const QStringList &folders);

/// See `startEditor`. Empty for the program that the desktop chooses.
QString editor();
void setEditor(const QString &command);

} // namespace lowerscope::settings
