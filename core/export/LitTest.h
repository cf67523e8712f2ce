// Writes a reproducer as a lit test, with checks that fail until the fault is mended.
#pragma once

#include "core/explain/Findings.h"
#include "core/reproducer/Reproducer.h"

namespace lowerscope {

/// What FileCheck is to look for, as directives without their prefix, such as `-NOT: tosa.select`.
using Checks = std::vector<std::string>;

/// Checks that hold once the finding's fault is mended, however that is done.
Checks checksAgainst(const Analysis &analysis, const Finding &finding, const Reproducer &reproducer);
/// Checks that hold once no op of this name is left. It may be empty.
Checks checksAgainst(std::string_view unwanted, const Reproducer &reproducer);
/// Checks for this very IR: a label for each function, and a capture for each value that is named after it.
Checks checksFor(std::string_view ir);

struct LitTest {
  std::string text;
  std::string prefix; ///< `CHECK`, unless the IR has that word.
};

/// `secondsAllowed` bounds a run that would hang the suite; 0 is no bound.
LitTest litTest(const Reproducer &reproducer, const Checks &checks, int secondsAllowed);

} // namespace lowerscope
