// Explains a cast that changes a size, the rank or the element type.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/Number.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Strides.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

struct Fault {
  std::string headline, advice;
};

std::optional<Fault> shapeFault(std::string_view name, const Type &from, const Type &to) {
  if (!from.ranked || !to.ranked)
    return std::nullopt;
  if (from.rank() != to.rank())
    return Fault{concat("This ", name, " goes from rank ", from.rank(), " to rank ", to.rank(),
                        "; a cast cannot change the rank."),
                 "To add or drop dimensions, use expand_shape, collapse_shape or a reshape."};
  for (int dim = 0; dim < from.rank(); ++dim)
    if (from.dims[dim].conflictsWith(to.dims[dim]))
      return Fault{concat("This ", name, " claims that dimension ", dim, " is ", to.dims[dim].size,
                          ", but it is ", from.dims[dim].size, '.'),
                   concat("A cast may only turn a size into ? or ? into a size, so dimension ", dim,
                          " of the result must be ", from.dims[dim].size,
                          " or ?. To change a size, slice, pad, broadcast or reshape.")};
  return std::nullopt;
}

std::optional<Explanation> explainCasts(const Snapshot &snapshot, OpId op) {
  const Op &cast = snapshot.ops[op];
  if (!isCast(cast) || cast.is(Trait::UncheckedCast) || cast.operands.size() != 1 || cast.results.size() != 1)
    return std::nullopt;
  Type from = parseType(snapshot.operands(op)[0].type), to = parseType(snapshot.results(op)[0].type);
  if (!from.isShaped() || !to.isShaped())
    return std::nullopt;

  std::optional<Fault> fault = shapeFault(cast.name, from, to);
  bool sharesElementTypes = !cast.is(Trait::SignlessCast) && !from.element.empty() && !to.element.empty();
  if (!fault && sharesElementTypes && from.element != to.element) {

    fault = {concat("This ", cast.name, " goes from ", from.element, " to ", to.element,
                    "; a cast cannot change the element type."),
             concat("Either the operand should have been computed in ", to.element,
                    ", or its elements must be converted", howToConvert(from, from.element, to.element),
                    " first.")};
  }

  if (!fault)
    return std::nullopt;
  return Explanation{.kind = FindingKind::Cast,
                     .headline = fault->headline,
                     .table = shapeTable({{"operand", from}, {"result", to, true}}),
                     .advice = fault->advice,
                     .operands = {0}};
}

const Registered<Explainer> explainer({"casts", explainCasts, Explainer::Shapes});

} // namespace
} // namespace lowerscope
