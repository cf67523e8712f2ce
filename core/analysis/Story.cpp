#include "core/analysis/Story.h"

#include <algorithm>
#include <set>

namespace lowerscope {

Story beginStory(const Analysis &analysis, int step, std::vector<OpId> ops, const std::stop_token &stop) {
  History history = historyOf(analysis, step, ops, stop);
  return {step, std::move(ops), std::move(history)};
}

void addTypes(Story &story, const Analysis &analysis, int value, const std::stop_token &stop) {
  story.types = typeHistoryOf(analysis, {story.step, story.ops[0]}, value, stop);
  std::set<std::string> told;
  auto tell = [&](int step, OpId op) {
    for (CastChain &chain : castChainsAt(*analysis.snapshot(step, stop), op)) {
      bool changesShape = std::ranges::any_of(chain.casts, [](const Cast &cast) {
        return diffTypes(cast.from, cast.to).verdict > TypeVerdict::Converted;
      });
      if ((step == story.step || changesShape) && told.insert(chain.text).second)
        story.casts.push_back({step, std::move(chain)});
    }
  };
  tell(story.step, story.ops[0]);
  for (const HistoryEntry &entry : story.history.steps)
    if (entry.touched && entry.principal != none)
      tell(entry.step, entry.principal);
}

} // namespace lowerscope
