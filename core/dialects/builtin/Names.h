// The names of the builtin dialect that MLIR's own syntax relies on: the implicit top op, and the ops that
// are printed without their dialect.
#pragma once

#include <string_view>

namespace lowerscope::builtin {

inline constexpr std::string_view dialect = "builtin";
inline constexpr std::string_view moduleOp = "builtin.module";
inline constexpr std::string_view unrealizedCastOp = "builtin.unrealized_conversion_cast";

} // namespace lowerscope::builtin
