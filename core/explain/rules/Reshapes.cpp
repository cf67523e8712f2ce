// Explains a reshape whose new shape does not fit its source or its result.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Strides.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

std::optional<Explanation> explainReshapes(const Snapshot &snapshot, OpId op) {
  if (!isReshape(snapshot.ops[op]))
    return std::nullopt;
  Type from = parseType(snapshot.operands(op)[0].type), to = parseType(snapshot.results(op)[0].type);
  std::optional<MixedIntegers> target = targetShapeOf(snapshot, op);
  auto fault = [&](std::string headline, std::string advice, int operand) {
    return Explanation{.kind = FindingKind::Reshape,
                       .headline = std::move(headline),
                       .table = shapeTable({{"source", from}, {"result", to, true}}),
                       .advice = std::move(advice),
                       .operands = {std::min(operand, snapshot.ops[op].operands.size() - 1)}};
  };

  if (target) {
    std::string named = "The new shape " + listText(*target);
    if (int unknown = std::ranges::count(*target, -1); unknown > 1)
      return fault(
          concat(named, " leaves ", unknown, " sizes to be inferred; only one can be."),
          "-1 stands for the element count divided by all other sizes. Make all but one of these sizes "
          "static, or use a reshape that takes its sizes at run time, as the tensor dialect's does.",
          1);
    if (to.ranked && target->size() != to.rank())
      return fault(
          concat(named, " has ", counted(target->size(), "size"), "; the result has rank ", to.rank(), '.'),
          "The new shape gives one size for each dimension of the result.", 1);
    for (int dim = 0; dim < to.rank(); ++dim)
      if (int64_t size = (*target)[dim].value_or(-1); size >= 0 && to.dims[dim].conflictsWith({size}))
        return fault(concat(named, " gives dimension ", dim, " the size ", size, "; in the result it is ",
                            to.dims[dim].size, '.'),
                     "The new shape and the result's type must agree.", 1);
  }

  std::optional<int64_t> has = from.ranked && to.ranked ? elementCount(from.dims) : std::nullopt, fixed = 1;
  bool hasOpenSize = false;
  for (int dim = 0; dim < to.rank(); ++dim) {
    int64_t size = to.dims[dim].isStatic() || !target ? to.dims[dim].size : (*target)[dim].value_or(-1);
    hasOpenSize |= size < 0;
    fixed = times(fixed, size < 0 ? 1 : size);
  }
  if (!has || !fixed || *has == *fixed || (hasOpenSize && (*fixed == 0 || *has % *fixed == 0)))
    return std::nullopt;
  return fault(concat("The source has ", counted(*has, "element"), "; the result has ",
                      hasOpenSize ? "a multiple of " : "", *fixed, '.'),
               "A reshape keeps the number of elements. To drop or add some, slice, pad or broadcast.", 0);
}

const Registered<Explainer> explainer({"reshapes", explainReshapes, Explainer::Shapes});

} // namespace
} // namespace lowerscope
