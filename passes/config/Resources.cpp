#include "passes/config/Resources.h"

#include "core/compilers/Compilers.h"
#include "core/ir/Scan.h"
#include "core/source/InputFile.h"
#include "core/source/Reach.h"
#include "core/source/ToolFlags.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "passes/config/ChoosePreset.h"
#include "passes/config/UserConfig.h"

#include <algorithm>

namespace lowerscope {

template <typename Item>
static const Item &named(const std::vector<Item> &items, std::string_view name, std::string_view kind) {
  if (auto found = std::ranges::find(items, name, &Item::name); found != items.end())
    return *found;
  throw UserError(concat("There is no ", kind, " '", name,
                         "'. Choose one of: ", join(items | std::views::transform(&Item::name), ", "), '.'));
}

static Reach reachOfPreset(const Preset &preset) {
  return isUsersOwn(preset.origin) ? Reach() : reachOfRunLine({.stages = {preset.stage}}, nullptr, "");
}

std::vector<Preset> compilerPresets(bool isTrusted) {
  std::vector<Preset> all, presets;
  for (const CompilerInfo &compiler : compilers())
    std::ranges::copy(compiler.presets, std::back_inserter(all));
  std::ranges::copy_if(all, std::back_inserter(presets), [&](const Preset &preset) {
    return (isTrusted || reachOfPreset(preset).empty()) &&
           std::ranges::none_of(all, [&](const Preset &other) {
             return other.name == preset.name && other.origin < preset.origin;
           });
  });
  return presets;
}

const std::vector<Example> &bundledExamples() {
  static const std::vector<Example> examples = parseExamples(readFile(bundledFile("examples.json")));
  return examples;
}

Preset presetNamed(std::string_view name, bool isTrusted) {
  std::vector<Preset> presets = compilerPresets(true);
  // One that the user saved keeps its meaning when a later release or a project has one of that name.
  std::vector<Preset> saved;
  try {
    saved = userConfig().presets;
  } catch (const UserError &) {
    if (std::ranges::count(presets, name, &Preset::name) == 0)
      throw;
  }
  presets.insert(std::ranges::count(saved, name, &Preset::name) > 0 ? presets.begin() : presets.end(),
                 saved.begin(), saved.end());
  const Preset &found = named(presets, name, "preset");
  if (!isTrusted)
    requireTrust(concat("The project's preset '", name, '\''), reachOfPreset(found));
  return found;
}

std::string optToolOf(const Stage &stage) {
  const CompilerInfo *compiler = compilerOfDriver(stage.tool);
  return compiler ? compiler->tools[0] : stage.tool;
}

Stage stageOfReproducer(const Stage &embedded, const Stage &suited) {
  Stage stage = embedded;
  stage.tool = optToolOf(suited);
  std::vector<PlannedPass> passes = listPrintedPasses(embedded.pipeline);
  for (const CompilerInfo &compiler : compilers()) {
    if (!isUsersOwn(compiler.origin) || compiler.presets.empty() ||
        std::ranges::none_of(
            passes, [&](const PlannedPass &pass) { return matchesAny(pass.name, compiler.adaptors); }))
      continue;
    stage = compiler.presets[0].stage;
    for (const PlannedPass &pass : passes)
      for (std::string_view option : splitTopLevel(pass.options, ' '))
        if (auto flag = compiler.reproducerFlags.find(std::string(option.substr(0, option.find('='))));
            flag != compiler.reproducerFlags.end())
          stage.flags = {concat(flag->second, '=', unwrap(flagValue(option), '{'))};
  }
  return stage;
}

Recipe exampleRecipe(std::string_view name) {
  const Example &example = named(bundledExamples(), name, "example");
  std::string input = bundledFile(concat("examples/", name, ".mlir"));
  return {.input = input,
          .stages = {example.pipeline.empty()
                         ? choosePreset({.input = input}, readInputFile({.input = input})).preset.stage
                         : Stage{.pipeline = example.pipeline}}};
}

} // namespace lowerscope
