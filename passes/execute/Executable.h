// Compiles one step for running, no sooner and no more often than it is needed.
#pragma once

#include "passes/execute/Routes.h"
#include "passes/execute/Runner.h"

namespace lowerscope {

/// Some IR by one route, compiled with each instrumentation when that is first needed. It belongs to the
/// thread that made it, and what it is made from must outlive it.
class Executable {
public:
  Executable(const Routes &routes, const ExecutionSpec &spec, StepText text, Route route,
             std::stop_token stop);

  /// Starts the compiler, so that it works while the caller does something else.
  void prepare(Instrumentation instrumentation, const Inputs &inputs = {});
  ProgramRun run(Instrumentation instrumentation, const Inputs &inputs, const RunOptions &options);

  const ExecutionSpec &spec;
  const StepText text;
  const Route route;

private:
  struct Compiled {
    std::shared_ptr<const Lowered> lowered;
    std::unique_ptr<Runner> runner; ///< Null where the IR could not be lowered.
    /// A slow run is not made twice.
    std::optional<std::tuple<Inputs, int, uint64_t>> lastAsked;
    ProgramRun lastRun;
  };

  Compiled &compiled(Instrumentation instrumentation, const Inputs &inputs);

  const Routes &routes;
  std::stop_token stop;
  std::map<std::pair<Instrumentation, Shapes>, Compiled> all;
  std::optional<std::string> translation; ///< What MLIR 22 reads in place of the text.
};

} // namespace lowerscope
