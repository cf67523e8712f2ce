#include "app/window/Settings.h"

#include "core/support/Text.h"
#include "views/common/Theme.h"

#include <QFileInfo>
#include <QSettings>
#include <QSplitter>

namespace lowerscope::settings {

constexpr int mostRecent = 10;

QStringList recentFiles() {
  return QSettings().value("recentFiles").toStringList();
}

void addRecentFile(const QString &path) {

  QString absolute = QFileInfo(path).absoluteFilePath();
  QStringList files = recentFiles();
  files.removeAll(absolute);
  files.prepend(absolute);
  QSettings().setValue("recentFiles", files.mid(0, mostRecent));
}

std::vector<Recipe> recentRecipes() {
  std::vector<Recipe> recipes;
  for (const QVariant &stored : QSettings().value("recentRecipes").toList()) {
    QVariantMap fields = stored.toMap();
    Recipe recipe{.input = fields["input"].toString().toStdString(),
                  .splitMarker = fields["splitMarker"].toString().toStdString(),
                  .chunk = fields["chunk"].toInt()};
    for (const QVariant &stage : fields["stages"].toList()) {
      QStringList words = stage.toStringList();
      Stage &read = recipe.stages.emplace_back(
          Stage{.tool = words.value(0).toStdString(), .pipeline = words.value(1).toStdString()});
      for (const QString &flag : words.mid(2))
        read.flags.push_back(flag.toStdString());
      for (const QString &entry : fields[QString("environment%1").arg(recipe.stages.size())].toStringList())
        read.environment.push_back(entry.toStdString());
    }
    if (!recipe.stages.empty())
      recipes.push_back(std::move(recipe));
  }
  return recipes;
}

void addRecentRecipe(const Recipe &recipe) {
  auto absolute = [](const std::string &path) { return QFileInfo(qstr(path)).absoluteFilePath(); };
  QVariantList stages;
  for (const Stage &stage : recipe.stages) {
    QStringList words{contains(stage.tool, "/") ? absolute(stage.tool) : qstr(stage.tool),
                      qstr(stage.pipeline)};
    for (const std::string &flag : stage.flags)
      words << qstr(flag);
    stages << QVariant(words);
  }
  QVariantMap fields{{"input", absolute(recipe.input)},
                     {"stages", stages},
                     {"splitMarker", qstr(recipe.splitMarker)},
                     {"chunk", recipe.chunk}};
  for (size_t i = 0; i < recipe.stages.size(); ++i) {
    QStringList entries;
    for (const std::string &entry : recipe.stages[i].environment)
      entries << qstr(entry);
    if (!entries.isEmpty())
      fields[QString("environment%1").arg(i + 1)] = entries;
  }
  QVariantList recipes = QSettings().value("recentRecipes").toList();
  recipes.removeAll(fields);
  recipes.prepend(fields);
  QSettings().setValue("recentRecipes", recipes.mid(0, mostRecent));
}

void saveLayout(const QWidget &window) {
  QSettings().setValue("layout/window", window.saveGeometry());
  for (const QSplitter *splitter : window.findChildren<QSplitter *>())
    if (!splitter->objectName().isEmpty() && splitter->sizes().value(0) > 0)
      QSettings().setValue("layout/" + splitter->objectName(), splitter->saveState());
}

void restoreLayout(QWidget &window) {
  window.restoreGeometry(QSettings().value("layout/window").toByteArray());
  for (QSplitter *splitter : window.findChildren<QSplitter *>())
    if (!splitter->objectName().isEmpty())
      splitter->restoreState(QSettings().value("layout/" + splitter->objectName()).toByteArray());
}

int textSize() {
  return std::clamp(QSettings().value("textSize", usualTextSize).toInt(), smallestTextSize, largestTextSize);
}

void setTextSize(int pixels) {
  QSettings().setValue("textSize", std::clamp(pixels, smallestTextSize, largestTextSize));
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
