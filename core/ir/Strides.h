#pragma once

#include "core/ir/Constants.h"
#include "core/ir/Type.h"

namespace lowerscope {

/// Where a memref's elements lie. An entry that is known only at run time is empty.
struct Strides {
  MixedIntegers strides;
  std::optional<int64_t> offset = 0;

  std::string text() const;
  bool operator==(const Strides &) const = default;
};

/// Nothing for a layout that is neither the default nor `strided<...>`.
std::optional<Strides> stridesOf(const Type &memref);

/// Each gives nothing where an operand is unknown or the result overflows.
std::optional<int64_t> times(std::optional<int64_t> a, std::optional<int64_t> b);
std::optional<int64_t> plus(std::optional<int64_t> a, std::optional<int64_t> b);

} // namespace lowerscope
