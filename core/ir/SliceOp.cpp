#include "core/ir/SliceOp.h"

#include "core/ir/Scan.h"
#include "core/support/Registered.h"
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

std::optional<SliceOp> readSliceOp(const Snapshot &snapshot, OpId op, bool throughConstants) {
  bool inserts = snapshot.ops[op].is(Trait::InsertSlice);
  if (!inserts && !snapshot.ops[op].is(Trait::Slice))
    return std::nullopt;
  if (const SliceReader *own = Registered<SliceReader>::find(snapshot.ops[op].name))
    return own->read(snapshot, op);
  std::span<const Operand> operands = snapshot.operands(op);
  std::vector<MixedIntegers> lists = listsOf(snapshot, op);
  size_t next = inserts ? 2 : 1;
  if (lists.size() != 3 || operands.size() < next || (!inserts && snapshot.results(op).empty()))
    return std::nullopt;
  for (MixedIntegers &list : lists)
    for (std::optional<int64_t> &entry : list)
      if (throughConstants && !entry && next < operands.size())
        entry = constantInteger(snapshot, operands[next++].value);
  SliceOp slice{.whole = parseType(operands[inserts ? 1 : 0].type),
                .part = parseType(inserts ? operands[0].type : snapshot.results(op)[0].type),
                .inserts = inserts,
                .offsets = lists[0],
                .sizes = lists[1],
                .strides = lists[2]};
  return slice.whole.ranked && slice.part.ranked ? std::optional(slice) : std::nullopt;
}

} // namespace lowerscope
