// Holds the result of a reduction, and words it as text and as JSON.
#pragma once

#include "core/explain/Findings.h"
#include "core/reproducer/Reproducer.h"

namespace lowerscope {

struct ReducedCase {
  Reproducer reproducer;
  int opsBefore = 0, opsAfter = 0, passesBefore = 0, passesAfter = 0, attempts = 0;
  bool isMinimal = false;
  /// In the original recording. A crash or a hang now has the ops that remain as its cause.
  std::optional<Finding> finding;
  std::string dispatch; ///< The one that was taken out whole, or empty.
};

/// Such as "671 ops and 18 passes became 2 ops and 1 pass, in 40 attempts."
std::string describeShrinking(const ReducedCase &reduced);

std::string reductionText(const Analysis &analysis, const ReducedCase &reduced, std::string_view output);
std::string reductionJson(const Analysis &analysis, const ReducedCase &reduced, std::string_view output);

} // namespace lowerscope
