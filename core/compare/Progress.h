// Follows one op that did not lower from one rebuild of the compiler to the next.
#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// The name of the op that the report's first finding blames a pass for. Empty if there is none.
std::string opToMend(const Analysis &analysis, const Report &report);

/// Whether it lowers, verifies and gives the right values, as far as this run shows. One sentence.
std::string describeProgress(std::string_view op, const Analysis &analysis, const Report &report);

} // namespace lowerscope
