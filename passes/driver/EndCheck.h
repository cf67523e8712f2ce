// Holds a recording against what the tool itself gave, so that `ok` is never said of steps that differ from
// it.
#pragma once

#include "core/trace/Trace.h"
#include "passes/driver/Tool.h"

namespace lowerscope {

/// Holds the steps of a stage whose tool exited with 0 against the result that it printed in the same run.
/// Returns Finished, or Mismatch with the difference in `endingDetail`. The stage started from `base`.
Ending checkEnd(Trace &trace, size_t firstStep, const IrTextPtr &base,
                const std::optional<std::string> &result);

/// Whether the recording gives the stage's pipeline a wrapper that the user's command lacks, or drops one.
bool isRewrapped(const Tool &tool, const Stage &stage);

/// The recording leaves some flags out, and wraps the pipeline as the tool needs. Where that may be all that
/// let it end well, the stage runs once as it was typed. Returns why that run fails, or nothing.
std::optional<std::string> failureAsTyped(const Tool &tool, const Stage &stage, const std::string &input,
                                          const std::stop_token &stop);

} // namespace lowerscope
