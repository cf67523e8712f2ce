#include "core/analysis/OpHistory.h"

#include <algorithm>
#include <set>

namespace lowerscope {

OpHistory beginHistory(const Analysis &analysis, int step, std::vector<OpId> ops,
                       const std::stop_token &stop) {
  Ancestry ancestry = ancestryOf(analysis, step, ops, stop);
  return {.step = step, .ops = std::move(ops), .ancestry = std::move(ancestry)};
}

void addTypes(OpHistory &history, const Analysis &analysis, int value, const std::stop_token &stop) {
  history.types = typeHistoryOf(analysis, {history.step, history.ops[0]}, value, stop);
  std::set<std::string> told;
  auto tell = [&](int step, OpId op) {
    for (CastChain &chain : castChainsAt(*analysis.snapshot(step, stop), op)) {
      bool changesShape = std::ranges::any_of(chain.casts, [](const Cast &cast) {
        return diffTypes(cast.from, cast.to).verdict > TypeVerdict::Converted;
      });
      if ((step == history.step || changesShape) && told.insert(chain.text).second)
        history.casts.push_back({step, std::move(chain)});
    }
  };
  tell(history.step, history.ops[0]);
  for (const AncestryEntry &entry : history.ancestry.steps)
    if (entry.touched && entry.principal != none)
      tell(entry.step, entry.principal);
}

} // namespace lowerscope
