// Finds the first dispatch of a wrong module that is wrong on its own inputs, and the pass that makes it so.
#pragma once

#include "core/analysis/Analysis.h"
#include "core/execute/Execution.h"
#include "passes/execute/Routes.h"

namespace lowerscope {

/// `input` is the whole input with the user's compiler, and the execution's trial shows the fault. The steps
/// that are run get their results. The diagnosis says how far it got.
Diagnosis checkDispatches(const Analysis &analysis, const Routes &routes, StepText input,
                          Execution &execution, const std::stop_token &stop);

} // namespace lowerscope
