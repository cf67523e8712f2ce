#include "passes/config/UserConfig.h"

#include "core/compilers/Compilers.h"
#include "core/opinfo/Registry.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/config/Resources.h"

#include <QStandardPaths>

namespace lowerscope {

static std::filesystem::path configFile() {
  return userFolder() / "presets.json";
}

std::filesystem::path userFolder() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString() +
         "/lowerscope";
}

std::optional<std::filesystem::path> projectFolderOf(const std::filesystem::path &file) {
  std::error_code unreadable;
  for (std::filesystem::path above = std::filesystem::absolute(file, unreadable).lexically_normal();
       above.has_relative_path(); above = above.parent_path())
    if (std::filesystem::is_directory(above / ".lowerscope", unreadable))
      return above / ".lowerscope";
  return std::nullopt;
}

static void useFilesIn(const std::vector<std::filesystem::path> &folders, DataOrigin origin) {
  std::vector<DataFile> dialects, compilers;
  for (const std::filesystem::path &folder : folders)
    for (DataFile &file : readDataFiles(folder, origin)) {
      bool isCompiler = folder.filename() == "compilers" ||
                        (folder.filename() != "dialects" && DataNode::parse(file).find("compiler"));
      (isCompiler ? compilers : dialects).push_back(std::move(file));
    }
  useDialectFiles(origin, std::move(dialects));
  useCompilerFiles(origin, compilers);
}

void readUserFiles(const std::vector<std::string> &inputs) {
  useFilesIn({userFolder() / "dialects", userFolder() / "compilers"}, DataOrigin::Settings);
  std::vector<std::filesystem::path> folders;
  auto addProjectOf = [&](const std::string &file) {
    if (std::optional<std::filesystem::path> project = projectFolderOf(file);
        project && std::ranges::count(folders, *project) == 0)
      folders.insert(folders.end(), {*project, *project / "dialects", *project / "compilers"});
  };
  addProjectOf(".");
  std::ranges::for_each(inputs, addProjectOf);
  useFilesIn(folders, DataOrigin::Project);
}

UserConfig userConfig() try {
  std::error_code unreadable;
  return std::filesystem::exists(configFile(), unreadable) ? parseUserConfig(readFile(configFile()))
                                                           : UserConfig();
} catch (const UserError &error) {
  throw UserError(concat("Mend or remove '", configFile().string(), "'. ", error.what()));
}

void changeUserConfig(const std::function<void(UserConfig &)> &change) {
  UserConfig config = userConfig();
  change(config);
  std::error_code saidByTheWrite;
  std::filesystem::create_directories(userFolder(), saidByTheWrite);
  writeFile(configFile(), printUserConfig(config));
}

void savePreset(const std::string &name, const Stage &stage) {
  if (name.empty() || name == "auto" ||
      (std::ranges::count(compilerPresets(), name, &Preset::name) > 0 &&
       std::ranges::count(userConfig().presets, name, &Preset::name) == 0))
    throw UserError(concat("A preset of your own cannot be called '", name, "'. Choose another name."));
  changeUserConfig([&](UserConfig &config) {
    if (auto same = std::ranges::find(config.presets, name, &Preset::name); same != config.presets.end())
      same->stage = stage;
    else
      config.presets.push_back({.name = name, .title = name, .stage = stage});
  });
}

} // namespace lowerscope
