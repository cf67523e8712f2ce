#include "core/explain/Explanation.h"

#include "core/explain/Explainers.h"

#include <array>

namespace lowerscope {

std::optional<Explanation> explainInvalidOp(const Snapshot &snapshot, OpId op) {
  constexpr std::array explainers{
      explainIndexingMaps, explainCasts,      explainNumberCasts, explainReassociation, explainReshapes,
      explainSlices,       explainBroadcasts, explainProducts,    explainElementTypes,  explainReturns,
      explainYields,       explainCalls,      explainBranches,    explainDominance};
  for (auto explainer : explainers)
    if (std::optional<Explanation> explanation = explainer(snapshot, op))
      return explanation;
  return std::nullopt;
}

} // namespace lowerscope
