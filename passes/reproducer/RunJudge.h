// Judges whether a candidate still gives a wrong result, by running it.
#pragma once

#include "core/explain/Findings.h"
#include "passes/reproducer/Judge.h"

namespace lowerscope {

/// Judges by running the program: for a miscompile or a run-time error. The analysis must outlive it.
std::unique_ptr<Judge> runJudge(const Analysis &analysis, const Report &report, const Finding &finding);

} // namespace lowerscope
