#include "passes/source/Recordings.h"

#include "core/compilers/Compilers.h"
#include "core/opinfo/Registry.h"
#include "core/source/LogImport.h"
#include "core/source/Reach.h"
#include "core/source/SourceKind.h"
#include "core/store/SavedTrace.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/Tool.h"
#include "passes/replay/ToolReplayer.h"

namespace lowerscope {

void replaceTool(Recipe &recipe, const std::string &tool) {
  std::string replaced = recipe.stages[0].tool;
  if (!tool.empty())
    recipe.missingTool.clear();
  recipe.hasOtherTool = !tool.empty() && tool != replaced;
  for (Stage &stage : recipe.stages)
    if (!tool.empty() && stage.tool == replaced) {
      stage.tool = tool;
      if (const CompilerInfo *compiler = compilerOfDriver(replaced); compiler && !compilerOfDriver(tool))
        std::ranges::copy(compiler->readerFlags, std::back_inserter(stage.flags));
    }
}

Analysis openRecording(const Recipe &source, const Trust &trust, const std::stop_token &stop) {
  SavedTrace opened = kindOfSource(source) == SourceKind::SavedTrace
                          ? loadTrace(source.inputPath(), source.input, toolReplayer())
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

} // namespace lowerscope
