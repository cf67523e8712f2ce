#include "passes/driver/Programs.h"

#include "core/compilers/Compilers.h"
#include "core/support/Text.h"
#include "core/trace/Recipe.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>
#include <set>

namespace lowerscope {
namespace {

QString ownFolder() {
  return QString::fromStdString(std::filesystem::read_symlink("/proc/self/exe").parent_path());
}

QStringList listIn(const char *variable) {
  return qEnvironmentVariable(variable).split(':', Qt::SkipEmptyParts);
}

QStringList subfolders(const QStringList &folders, const QStringList &names) {
  QStringList found;
  for (const QString &folder : folders)
    for (const QString &name : QDir(folder).entryList(names, QDir::Dirs | QDir::NoDotAndDotDot))
      found << folder + '/' + name;
  return found;
}

QStringList environments() {
  return listIn("VIRTUAL_ENV") + listIn("CONDA_PREFIX");
}

/// Where wheels keep their compilers, such as `torch_mlir/_mlir_libs` and `iree/compiler/_mlir_libs`.
QStringList packageFolders() {
  QStringList wheels;
  for (const std::string &pattern : allOf(&CompilerInfo::wheels))
    wheels << QString::fromStdString(pattern);
  QStringList packages = subfolders(
      subfolders(subfolders(subfolders(environments(), {"lib"}), {"python3*"}), {"site-packages"}) +
          listIn("PYTHONPATH"),
      wheels);
  return subfolders(packages + subfolders(packages, {"compiler"}), {"_mlir_libs", "_runtime_libs", "bin"}) +
         packages;
}

} // namespace

std::string findProgram(const std::string &name) {
  QString wanted = QString::fromStdString(name);
  if (contains(name, "/"))
    return QStandardPaths::findExecutable(QFileInfo(wanted).absoluteFilePath()).toStdString();
  QStringList folders, scripts = subfolders(environments(), {"bin"}), packages = packageFolders();
  if (name == embeddedTool)
    folders << ownFolder();
  // A wheel's script only starts its program: slowly, and hiding the signal that ends it.
  for (const QString &folder : listIn("PATH"))
    folders += scripts.contains(folder) ? packages + QStringList(folder) : QStringList(folder);
  return QStandardPaths::findExecutable(wanted, folders + packages + scripts + QStringList(ownFolder()))
      .toStdString();
}

std::vector<std::string> installedTools(bool ofAnyName) {
  std::set<std::string> names;
  for (const QString &folder :
       listIn("PATH") + packageFolders() + subfolders(environments(), {"bin"}) + QStringList(ownFolder()))
    for (const QString &name : QDir(folder).entryList({"*-opt", "*-opt-*"}, QDir::Files | QDir::Executable))
      if (ofAnyName || isListed(name.toStdString(), &CompilerInfo::offeredTools))
        names.insert(name.toStdString());
  std::vector<std::string> tools{std::string(embeddedTool)};
  tools.insert(tools.end(), names.begin(), names.end());
  return tools;
}

} // namespace lowerscope
