#include "core/ir/SliceOp.h"

#include "core/ir/Scan.h"
#include "core/support/Text.h"

#include <limits>

namespace lowerscope {

/// The three lists, with a gap for each entry that is an operand.
static std::vector<MixedIntegers> listsOf(const Snapshot &snapshot, OpId op) {
  std::vector<MixedIntegers> lists;
  for (std::string_view name : {"static_offsets", "static_sizes", "static_strides"}) {
    std::string text = snapshot.attribute(op, name).value_or("");
    std::optional<Integers> numbers = parseIntegers(text);
    if (!numbers)
      break;
    // MLIR 15 has plain arrays here, and its own mark for a dynamic size.
    int64_t gap = name == "static_sizes" && text.starts_with('[') ? -1 : std::numeric_limits<int64_t>::min();
    lists.emplace_back();
    for (int64_t number : *numbers)
      lists.back().push_back(number == gap ? std::nullopt : std::optional(number));
  }
  if (!lists.empty())
    return lists;
  std::string own = snapshot.ownText(op);
  for (size_t open = own.find('['), end; open < own.find(':') && (end = skipBrackets(own, open)) != npos;
       open = own.find('[', end)) {
    lists.emplace_back();
    for (std::string_view entry : splitTopLevel(std::string_view(own).substr(open + 1, end - open - 2)))
      lists.back().push_back(parseInteger(entry));
  }
  return lists;
}

/// TOSA has no strides, and lets the sizes and the result's type each know more than the other.
static std::optional<SliceOp> readTosaSlice(const Snapshot &snapshot, OpId op) {
  std::span<const Operand> operands = snapshot.operands(op);
  if (operands.size() != 3 || snapshot.results(op).empty())
    return std::nullopt;
  std::optional<MixedIntegers> starts = constantList(snapshot, operands[1].value),
                               sizes = constantList(snapshot, operands[2].value);
  SliceOp slice{parseType(operands[0].type), parseType(snapshot.results(op)[0].type)};
  if (!starts || !sizes || !slice.whole.ranked || !slice.part.ranked)
    return std::nullopt;
  slice.offsets = *starts;
  slice.sizes = *sizes;
  slice.strides.assign(slice.whole.rank(), 1);
  for (int dim = 0; dim < slice.part.rank() && dim < slice.sizes.size(); ++dim) {
    if (slice.sizes[dim].value_or(-1) == -1)
      slice.sizes[dim] = slice.part.dims[dim].known();
    else if (!slice.part.dims[dim].isStatic())
      slice.part.dims[dim].size = slice.sizes[dim].value_or(Dim::dynamic);
  }
  return slice;
}

std::optional<SliceOp> readSliceOp(const Snapshot &snapshot, OpId op, bool throughConstants) {
  std::string_view name = snapshot.ops[op].name;
  if (name == "tosa.slice")
    return readTosaSlice(snapshot, op);
  bool inserts = name == "tensor.insert_slice" || name == "tensor.parallel_insert_slice";
  if (!inserts && name != "tensor.extract_slice" && name != "memref.subview")
    return std::nullopt;
  std::span<const Operand> operands = snapshot.operands(op);
  std::vector<MixedIntegers> lists = listsOf(snapshot, op);
  size_t next = inserts ? 2 : 1;
  if (lists.size() != 3 || operands.size() < next || (!inserts && snapshot.results(op).empty()))
    return std::nullopt;
  for (MixedIntegers &list : lists)
    for (std::optional<int64_t> &entry : list)
      if (throughConstants && !entry && next < operands.size())
        entry = constantInteger(snapshot, operands[next++].value);
  SliceOp slice{parseType(operands[inserts ? 1 : 0].type),
                parseType(inserts ? operands[0].type : snapshot.results(op)[0].type),
                inserts,
                lists[0],
                lists[1],
                lists[2]};
  return slice.whole.ranked && slice.part.ranked ? std::optional(slice) : std::nullopt;
}

} // namespace lowerscope
