#include "views/graph/Drawings.h"

#include "core/graph/Focus.h"
#include "core/support/Error.h"

namespace lowerscope {

std::shared_ptr<const Drawing> Drawings::of(const StepDiff &diff, GraphOptions options, LayoutChoice engine,
                                            const std::stop_token &stop) {
  auto draw = [&] {
    auto drawing =
        std::make_shared<Drawing>(Drawing{.graph = buildGraph(diff, groupedByModel(options, *analysis))});
    throwIfStopped(stop);
    drawing->slice = sliceOf(drawing->graph);
    drawing->notice = layOut(drawing->slice, engine, stop);
    return drawing;
  };
  if (!options.toggled.empty() || !options.toggledParts.empty() || options.failing ||
      !options.roles.empty() || options.focus.kind != FocusKind::None)
    return draw();
  OpRef selected = std::exchange(options.selected, {});
  std::shared_ptr<const Drawing> known = plain.get(
      {diff.from, diff.to, options.function.step, options.function.op, options.mode, options.folding, engine},
      draw);
  options.selected = selected;
  return known->graph.isInHiddenCopy(selected) ? draw() : known;
}

void Drawings::prepareAround(int step, const GraphOptions &options, LayoutChoice engine,
                             const std::stop_token &stop) {
  const std::vector<Step> &all = analysis->trace().steps;
  for (int direction : {1, -1}) {
    int other = step + direction;
    while (other > 0 && other < all.size() && (!all[other].changed || all[other].parent != all[step].parent))
      other += direction;
    if (other < 0 || other >= all.size())
      continue;
    StepDiffPtr diff = analysis->diff(other, stop);
    of(*diff,
       {.mode = options.mode,
        .function = chooseFunction(*diff, {}, analysis->plainSnapshot(0).get()),
        .folding = options.folding},
       engine, stop);
  }
}

} // namespace lowerscope
