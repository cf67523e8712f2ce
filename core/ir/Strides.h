// Works out where a memref's elements lie. What is known only at run time stays unknown.
#pragma once

#include "core/ir/Constants.h"
#include "core/ir/Type.h"

namespace lowerscope {

/// Where a memref's elements lie. An entry that is known only at run time is empty.
struct Strides {
  MixedIntegers strides;
  std::optional<int64_t> offset = 0;

  /// Whether known entries differ, for a memref of this type. The stride of a size of 1 is never used.
  bool conflictsWith(const Strides &other, const Type &memref) const;
  std::string text() const;
};

/// Nothing for a layout that is neither the default nor `strided<...>`.
std::optional<Strides> stridesOf(const Type &memref);

/// Each gives nothing where an operand is unknown or the result overflows.
std::optional<int64_t> times(std::optional<int64_t> a, std::optional<int64_t> b);
std::optional<int64_t> plus(std::optional<int64_t> a, std::optional<int64_t> b);

} // namespace lowerscope
