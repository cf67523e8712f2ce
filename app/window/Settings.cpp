#include "app/window/Settings.h"

#include "core/support/Text.h"
#include "views/common/Theme.h"

#include <QFileInfo>
#include <QSettings>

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

void saveLayout(const QWidget &window, const Workspace &workspace) {
  QSettings().setValue("layout/window", window.saveGeometry());
  if (QByteArray docks = workspace.savedLayout(); !docks.isEmpty())
    QSettings().setValue("layout/docks", docks);
}

/// The first release kept the states of two splitters: a mark, a version, and the sizes.
static void takeSplitterSizes(const char *key, QList<int> &into) {
  QDataStream state(QSettings().value(key).toByteArray());
  state.setVersion(QDataStream::Qt_5_0);
  qint32 mark = 0, version = 0;
  QList<int> sizes;
  state >> mark >> version >> sizes;
  if (sizes.size() == into.size() &&
      std::ranges::all_of(sizes, [](int size) { return size > 0 && size < 1 << 20; }))
    into = sizes;
}

void restoreLayout(QWidget &window, Workspace &workspace) {
  window.restoreGeometry(QSettings().value("layout/window").toByteArray());
  if (QSettings().contains("layout/docks") || !QSettings().contains("layout/columns"))
    return workspace.restoreLayout(QSettings().value("layout/docks").toByteArray());
  Shares shares;
  takeSplitterSizes("layout/columns", shares.columns);
  takeSplitterSizes("layout/graphAndText", shares.middle);
  workspace.arrange(Arrangement::Failure, shares);
}

CodeView::Style textStyle() {
  QSettings saved;
  return {.arrangement = CodeView::Style::Arrangement(std::clamp<int>(
              saved.value("text/arrangement").toInt(), CodeView::Style::ByWidth, CodeView::Style::Unified)),
          .wraps = saved.value("text/wraps", true).toBool(),
          .folds = saved.value("text/folds", true).toBool(),
          .shortens = saved.value("text/shortens", false).toBool()};
}

void setTextStyle(const CodeView::Style &style) {
  QSettings saved;
  saved.setValue("text/arrangement", int(style.arrangement));
  saved.setValue("text/wraps", style.wraps);
  saved.setValue("text/folds", style.folds);
  saved.setValue("text/shortens", style.shortens);
}

QString graphLayout() {
  return QSettings().value("graphLayout").toString();
}

void setGraphLayout(const QString &name) {
  QSettings().setValue("graphLayout", name);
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
