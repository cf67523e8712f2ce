// Sets the sizes beyond which Lowerscope refuses an input. docs/commands.md states these figures to users.
#pragma once

#include <cstddef>

namespace lowerscope::limits {

/// Regions within regions, pass managers within pass managers, passes run by passes.
inline constexpr int nesting = 256;

/// One step's text, without weights. Positions in it are ints.
inline constexpr size_t stepBytes = size_t(1) << 30;

/// One input or result of a program that is run.
inline constexpr size_t arrayBytes = size_t(4) << 30;
inline constexpr int steps = 100'000;

/// What the window's editor takes. Qt lays out a whole line for each key, and a whole file when it is opened.
inline constexpr size_t editedBytes = size_t(16) << 20, editedLineBytes = size_t(256) << 10;

} // namespace lowerscope::limits
