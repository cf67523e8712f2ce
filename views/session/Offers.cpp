#include "views/session/Offers.h"

#include "core/source/CommandLine.h"
#include "core/source/Directives.h"
#include "core/source/InputFile.h"
#include "core/support/Text.h"

namespace lowerscope {

Offers offersOf(const Recipe &recipe) {
  InputFile file = readInputFile({.input = recipe.input, .spool = recipe.spool});
  const IrTextPtr &whole = file.source;
  if (!whole)
    return {};
  Offers offers{findRunLines(whole->text, recipe.input)};
  if (file.embeddedPipeline)
    offers.reach = offers.pipelineReach = reachOf(*file.embeddedPipeline, whole);
  bool isSplit = !recipe.splitMarker.empty() || recipe.chunk != 0;
  for (const RunLine &line : offers.runLines) {
    if (!line.refusal.empty())
      continue;
    Recipe named = parseCommand(line.command);
    isSplit |= !named.splitMarker.empty();
    std::ranges::move(reachOfRunLine(named, whole, ""), std::back_inserter(offers.reach));
  }
  // A rule of dashes in a comment splits a file too, but nobody means it to unless they ask for chunks.
  isSplit |= std::ranges::count(splitLines(whole->text), usualSplitMarker, trim) > 0;
  if (std::vector<Chunk> chunks =
          splitIntoChunks(whole->text, recipe.splitMarker.empty() ? usualSplitMarker : recipe.splitMarker);
      isSplit && chunks.size() > 1)
    for (const Chunk &chunk : chunks)
      offers.chunkTitles.push_back(chunk.title);
  return offers;
}

} // namespace lowerscope
