// Writes a finding and its reproducer as Markdown for a bug tracker, without weights or paths.
#pragma once

#include "core/explain/Findings.h"
#include "core/reproducer/Reproducer.h"

namespace lowerscope {

/// Markdown for a bug tracker. Its first line is the title. `finding` may be null.
std::string issueText(const Trace &trace, const Finding *finding, const Reproducer &reproducer);

} // namespace lowerscope
