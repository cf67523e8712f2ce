// Builds and lays out graphs, and keeps the last few plain ones, so that a step's neighbours can be drawn
// ahead.
#pragma once

#include "core/analysis/Analysis.h"
#include "core/support/Memo.h"
#include "passes/graph/LayOut.h"

namespace lowerscope {

struct Drawing {
  Graph graph;
  GraphSlice slice;
  std::string notice; ///< Why dot did not lay it out.
};

/// For one analysis, and any number of threads.
class Drawings {
public:
  explicit Drawings(std::shared_ptr<const Analysis> analysis) : analysis(std::move(analysis)) {}

  std::shared_ptr<const Drawing> of(const StepDiff &diff, GraphOptions options, LayoutChoice engine,
                                    const std::stop_token &stop);
  /// The steps on either side that changed something, as they would be shown with nothing selected.
  void prepareAround(int step, const GraphOptions &options, LayoutChoice engine, const std::stop_token &stop);

  const std::shared_ptr<const Analysis> analysis;

private:
  Memo<std::tuple<int, int, int, OpId, GraphMode, ModelFolding, LayoutChoice>, Drawing> plain{
      5, [](const Drawing &) { return 1; }};
};

} // namespace lowerscope
