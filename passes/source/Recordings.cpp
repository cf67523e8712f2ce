#include "passes/source/Recordings.h"

#include "core/opinfo/Registry.h"
#include "core/source/CommandLine.h"
#include "core/source/InputFile.h"
#include "core/source/LogImport.h"
#include "core/source/Reach.h"
#include "core/source/SourceKind.h"
#include "core/store/SavedTrace.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/replay/ToolReplayer.h"
#include "passes/driver/Tool.h"

namespace lowerscope {

void replaceTool(Recipe &recipe, const std::string &tool) {
  std::string replaced = recipe.stages[0].tool;
  recipe.hasOtherTool = !tool.empty() && tool != replaced;
  for (Stage &stage : recipe.stages)
    if (!tool.empty() && stage.tool == replaced)
      stage.tool = tool;
}

Analysis openRecording(const Recipe &source, const Trust &trust, const std::stop_token &stop) {
  SavedTrace opened = kindOfSource(source) == SourceKind::SavedTrace
                          ? loadTrace(source.inputPath(), source.input)
                          : SavedTrace{importDumps(source, stop)};
  opened.trace.openedFrom = source.input;
  // Two traces may be open at once, and then both need theirs.
  std::vector<DataFile> files = std::move(opened.dialectFiles);
  for (const DialectInfo *dialect : describedDialects())
    for (DataFile &earlier : userDialectFiles(dialect->name))
      if (earlier.origin == DataOrigin::SavedTrace &&
          std::ranges::count(files, earlier.text, &DataFile::text) == 0)
        files.insert(files.begin(), std::move(earlier));
  useDialectFiles(DataOrigin::SavedTrace, std::move(files));
  return withTrust({std::make_shared<const Trace>(std::move(opened.trace)), std::move(opened.replayer)},
                   trust, stop);
}

Analysis withTrust(const Analysis &opened, const Trust &trust, const std::stop_token &stop) {
  auto trace = std::make_shared<Trace>(opened.trace());
  replaceTool(trace->recipe, trust.tool);
  if (!trust.given && !trust.tool.empty())
    requireTrust(concat("Besides its tool, '", trace->openedFrom, '\''),
                 reachOfRecording(*trace, trust.tool));
  trace->isTrusted = (trust.given || !trust.tool.empty()) && !trace->recipe.stages[0].tool.empty();
  if (trace->provenance != Provenance::Dumps || trust.tool.empty())
    return opened.withTrace(std::move(trace));
  trace->toolVersions[0] = probeTool(trust.tool, stop)->version;
  return {std::move(trace), toolReplayer()};
}

Recipe recipeToRerun(const Trace &trace) {
  if (!trace.source)
    throw UserError("Dumps do not say how they were made, so they cannot be run again. Open the input, or "
                    "paste the command.");
  Recipe recipe = trace.recipe;
  if (std::error_code unreadable; std::filesystem::is_regular_file(recipe.input, unreadable)) {
    try {
      if (IrTextPtr now = readInputFile(recipe).source; !now || now->text == trace.source->text)
        return recipe;
    } catch (const UserError &) {
      recipe.spool = nullptr; // Whatever has that name here is not the input.
    }
  }
  return recipeOfText(trace.source->text, recipe.stages, recipe.input);
}

void requireRerunnable(const Trace &trace, int step, std::string_view why) {
  if (trace.isComparison)
    throw UserError(concat(why, ", and this is a comparison of two runs. Go back to the run first."));
  if (!trace.isTrusted)
    throw UserError(
        trace.recipe.stages[0].tool.empty()
            ? concat(why, ", and dumps do not name their tool. Name it with --tool, or in the window.")
            : concat(why,
                     ", and this trace was recorded elsewhere. To allow its command, add --trust; to use "
                     "your own tool, --tool. The command is: ",
                     spellCommand(trace.recipe)));
  if (step > 0 && trace.steps[trace.steps[step].before].isMissing)
    throw UserError(
        "The log lacks the IR before this step. Run the compiler with --mlir-print-ir-before-all too.");
}

} // namespace lowerscope
