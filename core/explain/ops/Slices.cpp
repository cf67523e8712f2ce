#include "core/explain/Explainers.h"
#include "core/explain/Parts.h"
#include "core/ir/Strides.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

Explanation fault(const SliceOp &slice, std::string headline, std::string advice, int faultyDim = none) {
  Explanation out{
      .kind = "slice", .headline = std::move(headline), .advice = std::move(advice), .operands = {0}};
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

/// For each dimension of the part, its dimension of the whole. It ends early where the sizes do not fit, and
/// `misfit` is then the first size that is neither the part's next nor a 1 that may be dropped.
std::vector<int> keptDims(const SliceOp &slice, int &misfit) {
  std::vector<int> kept;
  for (int dim = 0; dim < slice.sizes.size() && misfit == none; ++dim) {
    if (kept.size() < slice.part.rank() && slice.part.dims[kept.size()].known() == slice.sizes[dim])
      kept.push_back(dim);
    else if (slice.sizes[dim] != 1)
      misfit = dim;
  }
  return kept;
}

Explanation sizesFault(const SliceOp &slice, int misfit) {
  Explanation out = fault(
      slice,
      concat("The sizes are ", listText(slice.sizes), ", but the ",
             slice.inserts ? "inserted value" : "result", " is ", spellType(slice.part.text), '.'),
      concat(
          slice.inserts ? "The sizes of an insert_slice are those of the value that is inserted, not of the "
                          "destination, and nothing is cut to fit. "
                        : "The sizes are those of the result, not end positions. ",
          "Only a size of 1 may be dropped, and a size is ? exactly if it is an operand. These sizes mean:"),
      misfit);
  std::vector<Dim> dims;
  int toDrop = slice.whole.rank() - slice.part.rank();
  for (std::optional<int64_t> size : slice.sizes)
    if (size != 1 || toDrop-- <= 0)
      dims.push_back({size.value_or(Dim::dynamic)});
  out.wrong = slice.part.text;
  out.right = withDims(slice.part, dims);
  return out;
}

std::optional<Explanation> layoutFault(const SliceOp &slice, const std::vector<int> &kept) {
  std::optional<Strides> whole = stridesOf(slice.whole), stated = stridesOf(slice.part);
  if (!whole || !stated)
    return std::nullopt;
  Strides right{.offset = whole->offset};
  for (int dim = 0; dim < slice.whole.rank(); ++dim)
    if (slice.offsets[dim] != 0)
      right.offset = plus(right.offset, times(slice.offsets[dim], whole->strides[dim]));
  bool fits = right.offset == stated->offset;
  for (int dim : kept) {
    right.strides.push_back(times(whole->strides[dim], slice.strides[dim]));
    // Of several sizes of 1, any may be the one that was kept.
    fits &= slice.sizes[dim] == 1 || right.strides.back() == stated->strides[right.strides.size() - 1];
  }
  if (fits)
    return std::nullopt;
  Explanation out =
      fault(slice, concat("This view has the layout ", right.text(), "; its type says ", stated->text(), '.'),
            "A subview moves no data. It keeps the source's strides, times its own, and starts at "
            "the element that its offsets name:");
  out.wrong = slice.part.text;
  out.right = withDims(slice.part, slice.part.dims);
  out.right.insert(
      out.right.size() - 1,
      concat(", ", right.text(), slice.part.memorySpace.empty() ? "" : ", ", slice.part.memorySpace));
  out.someVersionsAccept = true;
  return out;
}

} // namespace

std::optional<Explanation> explainSliceBounds(const SliceOp &slice) {
  size_t rank =
      std::min({slice.whole.dims.size(), slice.offsets.size(), slice.sizes.size(), slice.strides.size()});
  for (int dim = 0; dim < rank; ++dim) {
    std::optional<int64_t> offset = slice.offsets[dim], size = slice.sizes[dim],
                           room = slice.whole.dims[dim].known();
    if (size == 0)
      continue;
    if (int64_t least = std::min(offset.value_or(0), size.value_or(0)); least < 0)
      return fault(
          slice,
          concat("The ", offset == least ? "offset" : "size", " in dimension ", dim, " is ", least, '.'),
          "Offsets and sizes are never negative, and do not count from the end as in Python. Add the "
          "dimension's size first.",
          dim);
    std::optional<int64_t> last = plus(offset, times(plus(size, -1), slice.strides[dim]));
    if (last && room && *last >= *room)
      return fault(
          slice,
          concat("The slice reaches index ", *last, " of dimension ", dim, ", which has size ", *room, '.'),
          "The last index is offset + (size − 1) × stride. Nothing is clamped, so lower one of the "
          "three, or pad first.",
          dim);
  }
  return std::nullopt;
}

std::optional<Explanation> explainSlices(const Snapshot &snapshot, OpId op) {
  std::optional<SliceOp> slice = readSliceOp(snapshot, op, false);
  if (!slice)
    return std::nullopt;
  for (auto [list, noun] :
       {std::pair(&slice->offsets, "offset"), {&slice->sizes, "size"}, {&slice->strides, "stride"}})
    if (list->size() != slice->whole.rank())
      return fault(
          *slice,
          concat("The slice has ", counted(list->size(), noun), "; the ",
                 slice->inserts ? "destination" : "source", " has rank ", slice->whole.rank(), '.'),
          "Every dimension needs an offset, a size and a stride, also one that is dropped or taken whole.");
  if (std::ranges::any_of(slice->sizes, [](std::optional<int64_t> size) { return size.value_or(0) < 0; }))
    return explainSliceBounds(*slice);
  int misfit = none;
  std::vector<int> kept = keptDims(*slice, misfit);
  if (misfit != none || kept.size() < slice->part.rank())
    return sizesFault(*slice, misfit);
  if (std::optional<Explanation> outside = explainSliceBounds(*slice))
    return outside;
  return layoutFault(*slice, kept);
}

} // namespace lowerscope
