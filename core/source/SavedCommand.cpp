#include "core/source/SavedCommand.h"

#include "core/compilers/Compilers.h"
#include "core/source/CommandLine.h"
#include "core/source/Reach.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

namespace lowerscope {

namespace fs = std::filesystem;

static Recipe readSavedCommand(const fs::path &commandFile, const std::vector<std::string> &names,
                               const std::string &asked, bool isTrusted) {
  Recipe recipe = parseCommand(readText(commandFile));
  std::error_code missing;
  auto kept = std::ranges::find_if(names | std::views::drop(1), [&](const std::string &name) {
    return fs::is_regular_file(commandFile.parent_path() / name, missing);
  });
  if (!asked.empty())
    recipe.input = asked;
  else if (kept != names.end() && (kept == names.begin() + 1 || !fs::is_regular_file(recipe.input, missing)))
    recipe.input = commandFile.parent_path() / *kept;
  for (Stage &stage : recipe.stages) {
    std::erase_if(stage.flags, observesRun);
    if (isTrusted && fs::exists(stage.tool, missing))
      continue;
    Reach reach = reachOf(stage, nullptr);
    if (compilerOfDriver(stage.tool))
      stage.tool = fs::path(stage.tool).filename();
    else
      reach.push_back(stage.tool);
    if (!isTrusted)
      requireTrust(concat("The command in '", commandFile.string(), '\''), reach);
  }
  return recipe;
}

std::optional<Recipe> savedCommandAt(const std::string &path, bool isTrusted) {
  std::error_code missing;
  bool isFolder = fs::is_directory(path, missing);
  fs::path folder = isFolder ? fs::path(path) : fs::path(path).parent_path();
  std::string name = fs::path(path).filename();
  for (const CompilerInfo &compiler : compilers()) {
    const std::vector<std::string> &names = compiler.commandFiles;
    if (!names.empty() && (isFolder || std::ranges::count(names, name) > 0) &&
        fs::is_regular_file(folder / names[0], missing))
      return readSavedCommand(folder / names[0], names, isFolder || name == names[0] ? "" : path, isTrusted);
  }
  return std::nullopt;
}

} // namespace lowerscope
