#include "core/pipeline/PassList.h"

#include "core/ir/Scan.h"
#include "core/support/Sequence.h"
#include "core/support/Text.h"

#include <map>
#include <ranges>

namespace lowerscope {

void PassList::follow(const std::vector<PlannedPass> &passes) {
  std::vector<uint64_t> had, has;
  std::map<int, std::vector<Entry>> offBefore; // By how many that are on come first.
  for (const Entry &entry : entries) {
    if (entry.isOn)
      had.push_back(hashText(entry.pass.name));
    else
      offBefore[had.size()].push_back(entry);
  }
  has.reserve(passes.size());
  for (const PlannedPass &pass : passes)
    has.push_back(hashText(pass.name));
  std::map<int, int> gaps;
  if (had.empty() && has.empty())
    gaps[0] = 0;
  for (auto [old, fresh] : alignSequences(had, has)) {
    gaps.emplace(old, fresh);
    gaps[old + 1] = fresh + 1;
  }
  entries.clear();
  for (const PlannedPass &pass : passes)
    entries.push_back({pass});
  for (const auto &[place, off] : std::views::reverse(offBefore))
    if (auto gap = gaps.find(place); gap != gaps.end())
      entries.insert(entries.begin() + gap->second, off.begin(), off.end());
}

std::string PassList::text() const {
  std::vector<PlannedPass> passes;
  for (const Entry &entry : entries)
    if (entry.isOn)
      passes.push_back(entry.pass);
  std::string wrapped = pipelineOf(passes), bare = spellPipeline(wrapped, false);
  return spellPipeline(bare, true) == wrapped ? bare : wrapped;
}

PipelineWord lastWordOf(std::string_view pipeline) {
  size_t open = npos;
  for (int at = 0, depth = 0; at < pipeline.size(); ++at) {
    if (pipeline[at] == '{' && depth == 0)
      open = at;
    depth = std::max(0, depth + (pipeline[at] == '{') - (pipeline[at] == '}'));
    if (depth == 0)
      open = npos;
  }
  auto startOfWord = [&](size_t end) { return pipeline.substr(0, end).find_last_of(",(){}= \t\n") + 1; };
  PipelineWord word{startOfWord(pipeline.size())};
  if (open == npos)
    return word;
  word.pass = pipeline.substr(startOfWord(open), open - startOfWord(open));
  if (size_t equals = word.start - 1; pipeline[equals] == '=')
    word.option = pipeline.substr(startOfWord(equals), equals - startOfWord(equals));
  return word;
}

std::string withoutDefaults(std::string_view options, std::string_view defaults) {
  std::vector<std::string_view> kept = splitTopLevel(options, ' '), usual = splitTopLevel(defaults, ' ');
  std::erase_if(
      kept, [&](std::string_view option) { return option.empty() || std::ranges::count(usual, option) > 0; });
  return join(kept, " ");
}

} // namespace lowerscope
