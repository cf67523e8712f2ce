// Reads the offsets, sizes and strides of an op that OpInfo calls a slice.
#pragma once

#include "core/ir/Constants.h"
#include "core/ir/Type.h"

namespace lowerscope {

/// An `extract_slice`, `insert_slice`, `subview` or `tosa.slice`. Its types point into the snapshot.
struct SliceOp {
  Type whole, part;
  bool inserts = false;
  MixedIntegers offsets, sizes, strides;
};

/// For a slice that does not have MLIR's usual offsets, sizes and strides. Register one under the op's name.
struct SliceReader {
  std::string_view name;
  std::optional<SliceOp> (*read)(const Snapshot &snapshot, OpId op);
};

/// With `throughConstants`, an operand that is a constant counts as if its number were written in its place.
std::optional<SliceOp> readSliceOp(const Snapshot &snapshot, OpId op, bool throughConstants);

} // namespace lowerscope
