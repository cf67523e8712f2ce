// Reduces the errors of an array to a small picture.
#pragma once

#include "core/values/Closeness.h"

namespace lowerscope {

/// The errors of an array as a picture. Its columns are the last dimension, and its rows all others.
struct HeatMap {
  static constexpr int levels = 5;
  int rows = 0, columns = 0;
  std::vector<int> cells; ///< 0 is close, and each level above is a larger share of the worst error.
  std::string caption;

  /// The usual size suits a terminal.
  static HeatMap of(const Mismatch &mismatch, int64_t mostRows = 12, int64_t mostColumns = 24);
  static std::string_view glyph(int level);
};

} // namespace lowerscope
