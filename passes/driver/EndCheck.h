#pragma once

#include "core/trace/Trace.h"

namespace lowerscope {

/// Holds the steps of a stage whose tool exited with 0 against the result that it printed in the same run.
/// Returns Finished, or Mismatch with the difference in `endingDetail`. The stage started from `base`.
Ending checkEnd(Trace &trace, size_t firstStep, const IrTextPtr &base,
                const std::optional<std::string> &result);

} // namespace lowerscope
