#pragma once

#include "core/execute/RunFinding.h"
#include "passes/execute/Routes.h"

namespace lowerscope {

/// Fills in the op whose value a step is the first to get wrong, and how that is known. It runs both sides of
/// the step with their values exposed, the earlier one by `soundRoute`, and pairs the values by lineage.
void findWrongOp(const Analysis &analysis, const Routes &routes, const Trial &trial, Route soundRoute,
                 Diagnosis &diagnosis, const std::stop_token &stop);

} // namespace lowerscope
