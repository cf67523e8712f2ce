#include "passes/analysis/Recordings.h"

#include "core/source/InputFile.h"
#include "core/source/LogImport.h"
#include "core/source/SourceKind.h"
#include "core/store/SavedTrace.h"
#include "core/support/Error.h"
#include "passes/analysis/ToolReplayer.h"
#include "passes/driver/Tool.h"

namespace lowerscope {

void replaceTool(Recipe &recipe, const std::string &tool) {
  std::string replaced = recipe.stages[0].tool;
  for (Stage &stage : recipe.stages)
    if (!tool.empty() && stage.tool == replaced)
      stage.tool = tool;
}

Analysis openRecording(const Recipe &source, const Trust &trust, const std::stop_token &stop) {
  SavedTrace opened = kindOfSource(source) == SourceKind::SavedTrace
                          ? loadTrace(source.inputPath(), source.input)
                          : SavedTrace{importDumps(source, stop)};
  Trace &trace = opened.trace;
  replaceTool(trace.recipe, trust.tool);
  trace.openedFrom = source.input;
  trace.isTrusted = (trust.given || !trust.tool.empty()) && !trace.recipe.stages[0].tool.empty();
  if (trace.provenance == Provenance::Dumps && !trust.tool.empty()) {
    trace.toolVersions[0] = probeTool(trust.tool, stop)->version;
    opened.replayer = toolReplayer();
  }
  return {std::make_shared<const Trace>(std::move(trace)), std::move(opened.replayer)};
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
  recipe.spool = std::make_shared<const TempFolder>();
  recipe.spool->add("input", trace.source->text);
  recipe.splitMarker.clear();
  recipe.chunk = 0;
  return recipe;
}

} // namespace lowerscope
