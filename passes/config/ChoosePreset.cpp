#include "passes/config/ChoosePreset.h"

#include "core/compilers/Compilers.h"
#include "core/opinfo/Registry.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/config/Resources.h"
#include "passes/driver/Tool.h"

namespace lowerscope {

using Names = std::vector<std::string>;

static bool reads(const std::string &name, const Names &dialects) try {
  constexpr Seconds patience{10};
  ToolPtr tool = probeTool({.tool = name}, {}, patience);
  return tool->runsPipelines() &&
         std::ranges::all_of(dialects, [&](const std::string &one) { return tool->dialects.contains(one); });
} catch (const UserError &) {
  return false;
}

/// For a dialect that no preset is for: `plain` with any tool that has it.
static ChosenPreset withAnyTool(Preset plain, const Names &foreign, bool asked) {
  Names tools;
  for (const CompilerInfo &compiler : compilers())
    if (std::ranges::find_first_of(compiler.dialects, foreign) != compiler.dialects.end())
      std::ranges::copy(compiler.tools, std::back_inserter(tools));
  std::string needed = tools.empty() ? "" : tools[0];
  if (asked)
    std::ranges::move(installedTools(true), std::back_inserter(tools));
  auto found = std::ranges::find_if(tools, [&](const std::string &tool) { return reads(tool, foreign); });
  if (found != tools.end() || !needed.empty())
    plain.stage.tool = found != tools.end() ? *found : needed;
  // An unknown dialect may be a typing mistake, which the parser points to.
  if (found != tools.end() || (needed.empty() && !asked))
    return {std::move(plain)};
  return {std::move(plain), concat("This IR needs ", needed.empty() ? "an opt tool" : needed, " for ",
                                   join(foreign, ", "), ", and none that is installed has that.")};
}

ChosenPreset choosePreset(const Recipe &recipe, const InputFile &file, bool asked, bool isTrusted) {
  std::vector<Preset> presets = compilerPresets(isTrusted);
  std::erase_if(presets, [&](const Preset &one) { return !asked && !isUsersOwn(one.origin); });
  auto plain = std::ranges::find_if(
      presets, [](const Preset &one) { return one.dialects.empty() && one.marks.empty(); });
  if (plain == presets.end())
    throw UserError("No preset suits this input. Give a pipeline.");

  OpCounts counts = countInputOps(recipe, file);
  Names foreign;
  std::ranges::copy_if(counts.byDialect | std::views::keys, std::back_inserter(foreign),
                       std::not_fn(isUpstreamDialect));
  std::string bytes = file.source ? "" : stringsOfBytecode(recipe);
  // By an installed one that is for all its dialects, and for more of the input's.
  auto isBettered = [&](const Preset &preset) {
    return std::ranges::any_of(presets, [&](const Preset &other) {
      auto taken = [&](const Preset &one) {
        return std::ranges::count_if(
            foreign, [&](const std::string &name) { return std::ranges::count(one.dialects, name) > 0; });
      };
      return taken(other) > taken(preset) && !preset.dialects.empty() &&
             std::ranges::all_of(
                 preset.dialects,
                 [&](const std::string &name) { return std::ranges::count(other.dialects, name) > 0; }) &&
             !findProgram(other.stage.tool).empty();
    });
  };
  std::optional<ChosenPreset> lacking;
  for (const Preset &preset : presets) {
    bool isMarked = std::ranges::any_of(preset.marks, [&](const std::string &mark) {
      return contains(file.source ? file.source->text : bytes, mark);
    });
    auto suits = [&](const std::string &name) {
      return foreign.empty() ? counts.byDialect.contains(name) : std::ranges::count(foreign, name) > 0;
    };
    if (!isMarked && std::ranges::none_of(preset.dialects, suits))
      continue;
    if (isBettered(preset))
      continue;
    if (!findProgram(preset.stage.tool).empty())
      return {preset};
    if (!lacking && (!foreign.empty() || preset.marks.empty()))
      lacking = {preset, concat("This IR needs ", preset.stage.tool, ", which is not on PATH.")};
  }
  return lacking ? *lacking : foreign.empty() ? ChosenPreset{*plain} : withAnyTool(*plain, foreign, asked);
}

} // namespace lowerscope
