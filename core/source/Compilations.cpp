#include "core/source/Compilations.h"

#include "core/source/CommandLine.h"
#include "core/source/PrintOptions.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

#include <nlohmann/json.hpp>

#include <set>

namespace fs = std::filesystem;

namespace lowerscope {

std::string_view Compilation::outcome() const {
  return ending == Ending::Finished  ? "ok"
         : ending == Ending::Failed  ? "error"
         : ending == Ending::Crashed ? "crash"
                                     : "incomplete";
}

bool Compilation::isOnlyInput() const {
  return !isDumped && stages.size() == 1 && stages[0].pipeline.empty() && stages[0].flags.empty();
}

int Compilations::choose(int run) const {
  if (run > all.size())
    throw UserError(concat("There is no run ", run, ": ",
                           program.tool.empty() ? "the log holds " : "the program made ",
                           counted(all.size(), "compilation"), '.'));
  auto interest = [](const Compilation &one) {
    bool failed = one.ending != Ending::Finished;
    return std::tuple(failed, failed || !one.isOnlyInput(), failed ? 0 : one.size);
  };
  return run > 0 ? run - 1 : std::ranges::max_element(all, {}, interest) - all.begin();
}

const Compilation *compilationOf(const Recipe &recipe) {
  const Compilations *all = recipe.compilations.get();
  return all && !recipe.isProgram && !all->program.tool.empty() ? &all->all[all->choose(recipe.run)]
                                                                : nullptr;
}

bool isAsCaught(const Recipe &recipe) {
  const Compilation *caught = compilationOf(recipe);
  return caught && (caught->isDumped || caught->stages == recipe.stages);
}

Recipe programOf(const Recipe &recipe) {
  return {
      .input = recipe.input, .stages = {recipe.compilations->program}, .isProgram = true, .run = recipe.run};
}

static Compilation readCompilation(const fs::path &folder) {
  nlohmann::json told = nlohmann::json::parse(readFile(folder / "run.json"));
  bool isDumped = fs::exists(folder / "dumps");
  Compilation caught{.title = told.at("title"),
                     .ending = told.at("state") == "finished" ? Ending::Finished
                               : told.at("state") == "failed" ? Ending::Failed
                                                              : Ending::Running,
                     .file = folder / (isDumped ? "dumps" : "input"),
                     .isDumped = isDumped,
                     .refusal = told.at("refusal"),
                     .examples = told.at("examples"),
                     .python = told.at("python")};
  std::error_code missing;
  caught.size = fs::file_size(caught.file, missing);
  for (const nlohmann::json &words : told.at("stages")) {
    // In the program no stage lost its locations on the way to the next.
    if (!caught.stages.empty())
      caught.stages.back().flags = printFlags({.locations = true}, caught.stages.back().flags);
    Recipe command = recipeOfWords(words);
    caught.stages.push_back(command.stages[0]);
    caught.splitMarker = command.splitMarker;
  }
  return caught;
}

void readCaught(const fs::path &folder, Compilations &into) {
  std::set<std::string> files(into.files.begin(), into.files.end());
  for (const fs::path &entry : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (std::string list = entry.extension() == ".files" ? readFile(entry) : ""; !list.empty())
      for (std::string_view file : splitAtAny(list, {"\0", 1}))
        files.emplace(file);
    else if (std::error_code notAFolder; fs::exists(entry / "run.json", notAFolder))
      into.all.push_back(readCompilation(entry));
  }
  into.files.assign(files.begin(), files.end());
}

} // namespace lowerscope
