#include "views/session/InputHints.h"

#include "core/source/CommandLine.h"
#include "core/source/Directives.h"
#include "core/source/InputFile.h"
#include "core/support/Text.h"

namespace lowerscope {

InputHints inputHintsOf(const Recipe &recipe) {
  InputFile file = readInputFile({.input = recipe.input, .spool = recipe.spool});
  const IrTextPtr &whole = file.source;
  if (!whole)
    return {};
  InputHints hints{.runLines = findRunLines(whole->text, recipe.input)};
  if (file.embeddedPipeline)
    hints.reach = hints.pipelineReach = reachOf(*file.embeddedPipeline, whole);
  bool isSplit = !recipe.splitMarker.empty() || recipe.chunk != 0;
  for (const RunLine &line : hints.runLines) {
    if (!line.refusal.empty())
      continue;
    Recipe named = parseCommand(line.command);
    isSplit |= !named.splitMarker.empty();
    std::ranges::move(reachOfRunLine(named, whole, ""), std::back_inserter(hints.reach));
  }
  // A rule of dashes in a comment splits a file too, but nobody means it to unless they ask for chunks.
  isSplit |= std::ranges::count(splitLines(whole->text), usualSplitMarker, trim) > 0;
  if (std::vector<Chunk> chunks =
          splitIntoChunks(whole->text, recipe.splitMarker.empty() ? usualSplitMarker : recipe.splitMarker);
      isSplit && chunks.size() > 1)
    for (const Chunk &chunk : chunks)
      hints.chunkTitles.push_back(chunk.title);
  return hints;
}

} // namespace lowerscope
