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

/// The layout of a subview that keeps these dimensions. Nothing for a tensor, or a source whose own is
/// unknown.
std::optional<Strides> layoutOfView(const SliceOp &slice, const std::vector<int> &kept) {
  std::optional<Strides> whole = stridesOf(slice.whole);
  if (!whole)
    return std::nullopt;
  Strides view{.offset = whole->offset};
  for (int dim = 0; dim < slice.whole.rank(); ++dim)
    if (slice.offsets[dim] != 0)
      view.offset = plus(view.offset, times(slice.offsets[dim], whole->strides[dim]));
  for (int dim : kept)
    view.strides.push_back(times(whole->strides[dim], slice.strides[dim]));
  return view;
}

std::string typeOfPart(const SliceOp &slice, const std::vector<int> &kept) {
  Type part = slice.part;
  std::tie(part.element, part.memorySpace) = std::tie(slice.whole.element, slice.whole.memorySpace);
  std::vector<Dim> dims;
  dims.reserve(kept.size());
  for (int dim : kept)
    dims.push_back({slice.sizes[dim].value_or(Dim::dynamic)});
  std::optional<Strides> layout = layoutOfView(slice, kept);
  return !layout && part.container == Container::MemRef ? "" : withDims(part, dims, layout);
}

Explanation sizesFault(const SliceOp &slice, int misfit) {
  Explanation out =
      fault(slice,
            concat("The sizes are ", listText(slice.sizes), ", but the ",
                   slice.inserts ? "inserted value" : "result", " is ", spellType(slice.part.text), '.'),
            concat(slice.inserts
                       ? "The sizes of an insert_slice are those of the value that is inserted, not of the "
                         "destination, and nothing is cut to fit. "
                       : "The sizes are those of the result, not end positions. ",
                   "Only a size of 1 may be dropped, and a size is ? exactly if it is an operand."),
            misfit);
  std::vector<int> kept;
  int toDrop = slice.whole.rank() - slice.part.rank();
  for (int dim = 0; dim < slice.sizes.size(); ++dim)
    if (slice.sizes[dim] != 1 || toDrop-- <= 0)
      kept.push_back(dim);
  suggestType(out, "These sizes mean:", slice.part, typeOfPart(slice, kept));
  return out;
}

std::optional<Explanation> layoutFault(const SliceOp &slice, const std::vector<int> &kept) {
  std::optional<Strides> view = layoutOfView(slice, kept), stated = stridesOf(slice.part);
  if (!view || !stated)
    return std::nullopt;
  const Strides &right = *view;
  bool fits = right.offset == stated->offset;
  // Of several sizes of 1, any may be the one that was kept.
  for (size_t i = 0; i < kept.size(); ++i)
    fits &= slice.sizes[kept[i]] == 1 || right.strides[i] == stated->strides[i];
  if (fits)
    return std::nullopt;
  Explanation out =
      fault(slice, concat("This view has the layout ", right.text(), "; its type says ", stated->text(), '.'),
            "A subview moves no data. It keeps the source's strides, times its own, and starts at "
            "the element that its offsets name:");
  out.wrong = slice.part.text;
  out.right = typeOfPart(slice, kept);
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
