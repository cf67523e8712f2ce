// Explains a slice whose offsets, sizes, strides or layout do not fit its types.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/explain/SliceBounds.h"
#include "core/ir/Strides.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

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
  Explanation out = sliceFault(
      slice,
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
  Explanation out = sliceFault(
      slice, concat("This view has the layout ", right.text(), "; its type says ", stated->text(), '.'),
      "A subview moves no data. It keeps the source's strides, times its own, and starts at "
      "the element that its offsets name:");
  out.wrong = slice.part.text;
  out.right = typeOfPart(slice, kept);
  out.someVersionsAccept = true;
  return out;
}

std::optional<Explanation> explainSlices(const Snapshot &snapshot, OpId op) {
  std::optional<SliceOp> slice = readSliceOp(snapshot, op, false);
  if (!slice)
    return std::nullopt;
  for (auto [list, noun] :
       {std::pair(&slice->offsets, "offset"), {&slice->sizes, "size"}, {&slice->strides, "stride"}})
    if (list->size() != slice->whole.rank())
      return sliceFault(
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

const Registered<Explainer> explainer({"slices", explainSlices, Explainer::Shapes});

} // namespace
} // namespace lowerscope
