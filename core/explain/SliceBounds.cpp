#include "core/explain/SliceBounds.h"

#include "core/ir/Strides.h"
#include "core/support/Text.h"

namespace lowerscope {

Explanation sliceFault(const SliceOp &slice, std::string headline, std::string advice, int faultyDim) {
  Explanation out{.kind = FindingKind::Slice,
                  .headline = std::move(headline),
                  .advice = std::move(advice),
                  .operands = {0}};
  out.table.header = {"dim", slice.inserts ? "into" : "source", "offset", "size", "stride"};
  for (int dim = 0; dim < std::max<int>(slice.whole.rank(), slice.sizes.size()); ++dim) {
    TableRow row{{concat(dim), dim < slice.whole.rank() ? slice.whole.dims[dim].text() : "·"},
                 dim == faultyDim};
    for (const MixedIntegers *list : {&slice.offsets, &slice.sizes, &slice.strides}) {
      std::optional<int64_t> entry = dim < list->size() ? (*list)[dim] : std::nullopt;
      row.cells.push_back(entry ? concat(*entry) : dim < list->size() ? "?" : "·");
    }
    out.table.rows.push_back(std::move(row));
  }
  return out;
}

std::optional<Explanation> explainSliceBounds(const SliceOp &slice) {
  size_t rank =
      std::min({slice.whole.dims.size(), slice.offsets.size(), slice.sizes.size(), slice.strides.size()});
  for (int dim = 0; dim < rank; ++dim) {
    std::optional<int64_t> offset = slice.offsets[dim], size = slice.sizes[dim],
                           room = slice.whole.dims[dim].known();
    if (size == 0)
      continue;
    if (int64_t least = std::min(offset.value_or(0), size.value_or(0)); least < 0)
      return sliceFault(
          slice,
          concat("The ", offset == least ? "offset" : "size", " in dimension ", dim, " is ", least, '.'),
          "Offsets and sizes are never negative, and do not count from the end as in Python. Add the "
          "dimension's size first.",
          dim);
    std::optional<int64_t> last = plus(offset, times(plus(size, -1), slice.strides[dim]));
    if (last && room && *last >= *room)
      return sliceFault(
          slice,
          concat("The slice reaches index ", *last, " of dimension ", dim, ", which has size ", *room, '.'),
          "The last index is offset + (size − 1) × stride. Nothing is clamped, so lower one of the "
          "three, or pad first.",
          dim);
  }
  return std::nullopt;
}

} // namespace lowerscope
