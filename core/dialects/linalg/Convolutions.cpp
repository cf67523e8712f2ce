// Explains a named convolution or pooling whose input is too small for its result.
#include "core/dialects/linalg/LoopNest.h"
#include "core/explain/Explainers.h"
#include "core/explain/Windows.h"

namespace lowerscope {
namespace {

std::optional<Explanation> explainConvolution(const Snapshot &snapshot, OpId op) {
  std::optional<LoopNest> nest = readLoopNest(snapshot, op);
  if (!nest || nest->hasWrittenMaps || nest->operands.size() < 3 || !nest->isIndexed(0))
    return std::nullopt;
  std::vector<WindowDim> dims;
  for (int dim = 0; dim < nest->operands[0].rank(); ++dim) {
    // The index is `place * stride + offset * dilation`. The result gives the one loop, and the window the
    // other.
    WindowDim one{.dim = dim, .input = nest->operands[0].dims[dim]};
    for (int loop = 0; loop < nest->loops && !nest->maps[0].plainDim(dim); ++loop) {
      std::vector<int64_t> unit(nest->loops);
      unit[loop] = 1;
      int64_t factor = nest->maps[0].evaluate(dim, unit).value_or(0);
      if (std::optional<Dim> size = nest->sizeAlong(int(nest->operands.size()) - 1, loop); factor > 0 && size)
        std::tie(one.output, one.stride) = std::pair(*size, factor);
      else if (factor > 0)
        std::tie(one.window, one.dilation) = std::pair(nest->sizeAlong(1, loop).value_or(Dim()), factor);
    }
    dims.push_back(one);
  }
  std::optional<Explanation> fault = explainWindow(snapshot.ops[op].name, dims, WindowRule::AtMost);
  if (fault) // To linalg it is an index that leaves its operand.
    fault->kind = FindingKind::IndexingMap;
  return fault;
}

const Registered<Explainer> explainer({"linalg-convolutions", explainConvolution});

} // namespace
} // namespace lowerscope
