// Judges a trace that has ended, and gathers its findings into a report. The window and every command get
// theirs from here.
#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// Judges a trace that has ended, and adds the results that were saved with it.
Report examine(const Analysis &analysis, const std::stop_token &stop);
Report examineWithoutResults(const Analysis &analysis, const std::stop_token &stop);
/// The same findings and causes, without asking why patterns declined. For a caller that only judges.
Report examineBriefly(const Analysis &analysis, const std::stop_token &stop);

} // namespace lowerscope
