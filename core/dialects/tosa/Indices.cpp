// The indices of TOSA's slices and gathers, for the checks of their bounds.
#include "core/explain/Accesses.h"
#include "core/ir/SliceOp.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// TOSA has no strides, and lets the sizes and the result's type each know more than the other.
std::optional<SliceOp> readSlice(const Snapshot &snapshot, OpId op) {
  std::span<const Operand> operands = snapshot.operands(op);
  if (operands.size() != 3 || snapshot.results(op).empty())
    return std::nullopt;
  std::optional<MixedIntegers> starts = constantList(snapshot, operands[1].value),
                               sizes = constantList(snapshot, operands[2].value);
  SliceOp slice{.whole = parseType(operands[0].type), .part = parseType(snapshot.results(op)[0].type)};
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

std::vector<Access> readAccesses(const Snapshot &snapshot, OpId op) {
  return isOneOf(snapshot.ops[op].mnemonic(), {"gather", "scatter"}) ? gatherAccess(snapshot, op, 1, 1, false)
                                                                     : std::vector<Access>();
}

const Registered<SliceReader> slice({"tosa.slice", readSlice});
const Registered<AccessReader> accesses({"tosa", readAccesses});

} // namespace
} // namespace lowerscope
