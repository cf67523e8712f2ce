// Decides whether two arrays agree, and describes where they do not.
#pragma once

#include "core/values/Array.h"

#include <span>

namespace lowerscope {

/// As in numpy's `allclose`: |actual - expected| <= absolute + relative * |expected|. Where neither is given,
/// the leeway rules.
struct Tolerance {
  std::optional<double> relative, absolute;
  double slack = 1; ///< Widens both, for floats from two compilers that each round in their own way.
};

/// What is known of how far a right result may lie from an expected one. Each list is by element, or empty.
struct Leeway {
  std::vector<bool> isUndefined;
  std::vector<double> rounding; ///< Endless where rounding could make the element anything.
  /// The expected values are those of the run that was measured, so `rounding` is all that they allow.
  bool isTight = false;
  bool keepsZeroSigns = false;

  /// From a run in the program's own types, the same in wider floats, and more of those with noise in the
  /// place of rounding.
  void measure(const Array &own, const Array &wide, std::span<const Array> noisy);
};

struct Mismatch {
  std::string what; ///< Such as "result 0".
  Array expected, actual;
  /// Where the shapes are equal: how many elements differ, and which by flat index.
  int64_t count = 0, first = 0, worst = 0;
  std::vector<bool> isWrong;
  double relative = 0, absolute = 0; ///< The tolerance that held at the first.
  bool isMeasured = false;           ///< That came from the reference's own error.

  bool isOfShape() const { return expected.shape != actual.shape; }
  /// Endless between a number and a NaN or an infinity.
  long double errorAt(int64_t index) const;
};

std::optional<Mismatch> findMismatch(std::string what, const Array &expected, const Array &actual,
                                     Tolerance tolerance, const Leeway &leeway = {});

/// The largest error as a share of the largest expected value. Endless for another shape.
double relativeError(const Array &expected, const Array &actual, const Leeway &leeway = {});

/// What a program printed: its numbers, and all else with the numbers and addresses left out.
struct Printout {
  Array numbers;
  std::string words;
  std::vector<bool> isWhole; ///< By number, as it was spelled.

  static Printout of(std::string_view text);
};

std::optional<Mismatch> findMismatch(const Printout &expected, const Printout &actual, Tolerance tolerance,
                                     Leeway leeway = {});

} // namespace lowerscope
