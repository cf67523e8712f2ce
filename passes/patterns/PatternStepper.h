// Finds the rewrites inside one pass, by running it again and stopping it early.
#pragma once

#include "core/patterns/PassInside.h"
#include "passes/driver/Process.h"

#include <functional>

namespace lowerscope {

struct SteppingOptions {
  OpId only = none; ///< Just what was tried on this op of the step before.
  Seconds budget{
      60}; ///< After it, the list ends with a note. The rewrite that breaks the IR is sought first.
  std::function<void(const PassInside &)> onProgress;
};

/// Runs the step's pass again under the tool's action log, and then stopped after chosen attempts by a
/// debug counter. Throws UserError where there is no pass, or the user has not allowed the tool to run.
PassInside lookInside(const Analysis &analysis, int step, const SteppingOptions &options,
                      const std::stop_token &stop);

} // namespace lowerscope
