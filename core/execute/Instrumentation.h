// Names what can be compiled into a step for a run. `lowerscope-run` shares this file, so it depends on
// nothing else.
#pragma once

#include <string_view>

namespace lowerscope {

/// What is compiled into a step. `lowerscope-run` shares this file.
enum class Instrumentation {
  None,
  Checks, ///< Bounds, sizes, divisors and memory.
  /// Those, and all else that leaves a value undefined; and which way each condition went. A pass may make
  /// poison that nothing uses, so this is for a reference alone.
  Strict,
  Wide, ///< Floats are f64, and can be given the noise that rounding to their own type would cause.
};

/// Ops of `lowerscope-run`, which other tools carry along as unregistered ones. The first returns its
/// operand, and hides from folds where that came from. The second reports its operand under its attribute
/// `number`.
inline constexpr std::string_view opaqueOp = "lowerscope.opaque", watchOp = "lowerscope.watch";

} // namespace lowerscope
