#pragma once

#include "core/values/Array.h"

namespace lowerscope {

/// As in numpy's `allclose`: |actual - expected| <= absolute + relative * |expected|. What is not given
/// follows from the element type.
struct Tolerance {
  std::optional<double> relative, absolute;
  double slack = 1; ///< Widens both, for floats from two compilers that each round in their own way.
};

struct Mismatch {
  std::string what; ///< Such as "result 0".
  Array expected, actual;
  /// Where the shapes are equal: how many elements differ, and which by flat index.
  int64_t count = 0, first = 0, worst = 0;
  double relative = 0, absolute = 0; ///< The tolerance that held.

  bool isOfShape() const { return expected.shape != actual.shape; }
  /// The error in units of the tolerance, so that up to 1 is close. A NaN is close to a NaN alone.
  long double excess(int64_t index) const;
};

std::optional<Mismatch> findMismatch(std::string what, const Array &expected, const Array &actual,
                                     Tolerance tolerance);

/// What a program printed: its numbers, and all else with the numbers and addresses left out.
struct Printout {
  Array numbers;
  std::string words;

  static Printout of(std::string_view text);
};

/// The errors of an array as a small picture. Its columns are the last dimension, and its rows all others.
struct HeatMap {
  static constexpr int levels = 5;
  int rows = 0, columns = 0;
  std::vector<int> cells; ///< 0 is close, and each level above is a larger share of the worst error.
  std::string caption;

  static HeatMap of(const Mismatch &mismatch);
  static std::string_view glyph(int level);
};

} // namespace lowerscope
