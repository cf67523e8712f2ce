#pragma once

#include "core/explain/Findings.h"

namespace lowerscope {

/// Warnings for a run that ended well. Each check reads the text alone until it has a suspect, so most
/// healthy runs cost no replay.
std::vector<Finding> findSilentFaults(const Analysis &analysis, const std::stop_token &stop);

/// Those of them that need no finished run: impossible casts and bad indices, in the steps that ended well.
std::vector<Finding> findFaultyOps(const Analysis &analysis, const std::stop_token &stop);

} // namespace lowerscope
