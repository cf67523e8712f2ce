// Reads the integers that attributes and constant operands hold. Each answer is empty where the IR does not
// say.
#pragma once

#include "core/ir/Snapshot.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace lowerscope {

using Integers = std::vector<int64_t>;
/// A list in which some entries are known only at run time.
using MixedIntegers = std::vector<std::optional<int64_t>>;

/// The numbers in `array<i64: 1, 0>`, `[1, 0]` or `dense<[[1], [0]]> : ...`. A splat is repeated only as
/// far as a shape could be long.
std::optional<Integers> parseIntegers(std::string_view attribute);
std::optional<Integers> integersAttribute(const Snapshot &snapshot, OpId op, std::string_view name);

/// The value that an integer was made from, through casts and changes of width.
ValueId behindIntegerCasts(const Snapshot &snapshot, ValueId value);
std::optional<int64_t> constantInteger(const Snapshot &snapshot, ValueId value);
/// The entries of a constant tensor, or of a list that an op puts together.
std::optional<MixedIntegers> constantList(const Snapshot &snapshot, ValueId value);
/// The sizes that a reshape asks for, where -1 is to be inferred.
std::optional<MixedIntegers> targetShapeOf(const Snapshot &snapshot, OpId reshape);

/// Such as `[1, ?, 4]`.
std::string listText(const MixedIntegers &list);

} // namespace lowerscope
