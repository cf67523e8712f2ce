// Searches for a change to the pipeline that repairs a failure. It reports only one that it has run.
#pragma once

#include "core/explain/Findings.h"
#include "passes/driver/Process.h"

namespace lowerscope {

struct RepairSearch {
  std::optional<Fix> fix;
  Recipe repaired; ///< With the fix, if there is one.
  int tried = 0, proposed = 0;

  /// One sentence on a search that found nothing.
  std::string describeFailure() const;
};

/// Whether a missing or misplaced pass could be behind it: a pass that failed, or ops that were left.
bool mayBeRepaired(const Trace &trace, const Finding &finding);

/// Tries one insertion or move after another until the pipeline succeeds with no live op left behind, and
/// then records the whole of it to be sure. Throws UserError where the tools cannot or may not be run.
RepairSearch searchRepair(const Analysis &analysis, const Finding &finding, Seconds budget,
                          const std::stop_token &stop);

} // namespace lowerscope
