#include "core/explain/Explainers.h"

namespace lowerscope {

std::optional<Explanation> explainInvalidOp(const Snapshot &snapshot, OpId op) {
  std::vector<Explainer> explainers = Registered<Explainer>::all();
  std::ranges::stable_sort(explainers, {}, &Explainer::turn);
  for (const Explainer &explainer : explainers)
    if (std::optional<Explanation> explanation = explainer.explain(snapshot, op))
      return explanation;
  return std::nullopt;
}

} // namespace lowerscope
