// Gives an empty window somewhere to start.
#pragma once

#include "core/trace/Recipe.h"

#include <QScrollArea>

namespace lowerscope {

/// What an empty window shows: the tours, the examples, and what was open before.
class WelcomePage : public QScrollArea {
  Q_OBJECT
public:
  WelcomePage(const std::vector<Recipe> &recentRecipes, const QStringList &recentFiles);

signals:
  void exampleChosen(const QString &name);
  void tourChosen(const QString &name);
  void recipeChosen(const lowerscope::Recipe &recipe);
  void fileChosen(const QString &path);
  void browseRequested();
};

} // namespace lowerscope
