// Runs both sides of a guilty step with their values watched, to find the op that went wrong.
#pragma once

#include "core/analysis/Analysis.h"
#include "core/execute/Execution.h"
#include "passes/execute/Routes.h"

namespace lowerscope {

/// Fills in the op that a step got wrong, and how that is known. It runs both sides of the step with their
/// values watched, the earlier one by `soundRoute`.
void findWrongOp(const Analysis &analysis, const Routes &routes, const ExecutionSpec &spec,
                 const Trial &trial, Route soundRoute, Diagnosis &diagnosis, const std::stop_token &stop);

struct Disagreement {
  OpId op = none;
  Mismatch values;
};

/// The first op of a step whose result by the reference lowering is not the one by the framework.
std::optional<Disagreement> findDisagreement(const Analysis &analysis, const Routes &routes,
                                             const ExecutionSpec &spec, const Trial &trial, int step,
                                             const std::stop_token &stop);

} // namespace lowerscope
