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

/// With `throughConstants`, an operand that is a constant counts as if its number were written in its place.
std::optional<SliceOp> readSliceOp(const Snapshot &snapshot, OpId op, bool throughConstants);

} // namespace lowerscope
