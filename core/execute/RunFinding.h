#pragma once

#include "core/execute/Execution.h"
#include "core/explain/Findings.h"

namespace lowerscope {

/// All that is known of a wrong result beside the runs themselves.
struct Diagnosis {
  int step = 0;              ///< The first that is wrong.
  std::optional<int> guilty; ///< 0 for the input. Absent where blame is unknown.
  std::string reason;        ///< Why the blame lies there, or why it is unknown.
  OpRef op; ///< For wrong values: the first op whose value differs, on either side of the step.
  std::string opReason;
};

/// Such as "the result differs in 2 of 6 values".
std::string describeMismatch(const Mismatch &mismatch);

/// The op at which a run of this step stopped, or none.
OpId stoppingOp(const Analysis &analysis, int step, const ProgramRun &run);

Finding describeWrongRun(const Analysis &analysis, const Execution &execution, const Diagnosis &diagnosis,
                         const std::stop_token &stop);

} // namespace lowerscope
