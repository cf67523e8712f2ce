#include "core/explain/Explainers.h"
#include "core/explain/Parts.h"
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

std::optional<Fault> layoutFault(const Type &from, const Type &to) {
  if (from.memorySpace != to.memorySpace)
    return Fault{"This memref.cast changes the memory space.",
                 "Use memref.memory_space_cast, or copy the data."};
  if (!from.ranked && !to.ranked)
    return Fault{"This memref.cast has no rank on either side.", "Use the operand as it is."};
  std::optional<Strides> has = stridesOf(from), wants = stridesOf(to);
  if (!has || !wants || !has->conflictsWith(*wants, from))
    return std::nullopt;
  return Fault{concat("This memref.cast claims the layout ", wants->text(), ", but it is ", has->text(), '.'),
               "A cast moves no data: it may only turn a stride or offset into ? or back. Copy into a new "
               "buffer, or keep the layout in the result's type."};
}

} // namespace

std::optional<Explanation> explainCasts(const Snapshot &snapshot, OpId op) {
  const Op &cast = snapshot.ops[op];
  if (!isCast(cast) || cast.dialect() == "builtin" || cast.operands.size() != 1 || cast.results.size() != 1)
    return std::nullopt;
  Type from = parseType(snapshot.operands(op)[0].type), to = parseType(snapshot.results(op)[0].type);
  if (!from.isShaped() || !to.isShaped())
    return std::nullopt;

  std::optional<Fault> fault = shapeFault(cast.name, from, to);
  // torch spells signs and quantized types in its own way.
  bool sharesElementTypes = cast.dialect() != "torch_c" && !from.element.empty() && !to.element.empty();
  if (!fault && sharesElementTypes && from.element != to.element) {

    fault = {concat("This ", cast.name, " goes from ", from.element, " to ", to.element,
                    "; a cast cannot change the element type."),
             concat("Either the operand should have been computed in ", to.element,
                    ", or its elements must be converted", howToConvert(from, from.element, to.element),
                    " first.")};
  }
  if (!fault && cast.name == "memref.cast")
    fault = layoutFault(from, to);
  if (!fault)
    return std::nullopt;
  return Explanation{.kind = "cast",
                     .headline = fault->headline,
                     .table = shapeTable({{"operand", from}, {"result", to, true}}),
                     .advice = fault->advice,
                     .operands = {0}};
}

} // namespace lowerscope
