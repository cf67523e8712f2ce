// Keeps what the window remembers between runs. Later releases must go on reading these keys.
#pragma once

#include "core/trace/Recipe.h"
#include "views/text/CodeView.h"
#include "views/workspace/Workspace.h"

#include <QStringList>

namespace lowerscope::settings {

QStringList recentFiles();
void addRecentFile(const QString &path);

/// What the user has run, the latest first.
std::vector<Recipe> recentRecipes();
void addRecentRecipe(const Recipe &recipe);

/// The window's place and size, and those of its views.
void saveLayout(const QWidget &window, const Workspace &workspace);
void restoreLayout(QWidget &window, Workspace &workspace);

CodeView::Style textStyle();
void setTextStyle(const CodeView::Style &style);

/// As `--layout` names it, or empty.
QString graphLayout();
void setGraphLayout(const QString &name);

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
