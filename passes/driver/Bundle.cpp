#include "passes/driver/Bundle.h"

#include "core/source/InputFile.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "passes/driver/UserShelf.h"

#include <algorithm>

namespace lowerscope {

template <typename Item>
static const Item &named(const std::vector<Item> &items, std::string_view name, std::string_view kind) {
  if (auto found = std::ranges::find(items, name, &Item::name); found != items.end())
    return *found;
  throw UserError(concat("There is no ", kind, " '", name,
                         "'. Choose one of: ", join(items | std::views::transform(&Item::name), ", "), '.'));
}

std::filesystem::path bundledFile(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/lowerscope" /
         name;
}

const std::vector<Preset> &bundledPresets() {
  static const std::vector<Preset> presets = parsePresets(readFile(bundledFile("presets.json")));
  return presets;
}

const std::vector<Example> &bundledExamples() {
  static const std::vector<Example> examples = parseExamples(readFile(bundledFile("examples.json")));
  return examples;
}

Preset presetNamed(std::string_view name) {
  std::vector<Preset> presets = bundledPresets();
  if (std::ranges::count(presets, name, &Preset::name) == 0)
    std::ranges::move(userShelf().presets, std::back_inserter(presets));
  return named(presets, name, "preset");
}

const Preset &presetFor(const OpCounts &input) {
  const Preset *preset = suggestPreset(bundledPresets(), input);
  if (!preset)
    throw UserError("No preset suits this input. Give a pipeline.");
  return *preset;
}

Recipe exampleRecipe(std::string_view name) {
  const Example &example = named(bundledExamples(), name, "example");
  std::string input = bundledFile(concat("examples/", name, ".mlir"));
  return {input,
          {example.pipeline.empty() ? presetFor(traceOfFile({input}).steps[0].counts).stage
                                    : Stage{.pipeline = example.pipeline}}};
}

} // namespace lowerscope
