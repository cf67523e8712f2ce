// Declares what runs a compiled step. The program always runs in a process of its own, since it may crash.
#pragma once

#include "core/execute/Instrumentation.h"
#include "core/execute/ProgramRun.h"
#include "core/trace/Recipe.h"
#include "passes/driver/Process.h"

namespace lowerscope {

/// For compiling one step, by any tool.
inline constexpr Seconds loweringLimit{600};
/// How the reason starts where the embedded runner cannot parse the IR.
inline constexpr std::string_view unreadable = "MLIR 22 cannot read it";

struct RunOptions {
  double seconds = 0;
  int fill = 0x5a;        ///< What fresh memory holds.
  uint64_t noiseSeed = 0; ///< For wide floats. 0 makes no noise.
  bool regroups = false;  ///< Any sum gets noise, as one that a pass may regroup does.

  bool operator==(const RunOptions &) const = default;
};

/// Some IR that is compiled once, and run any number of times. It belongs to the thread that made it.
class Runner {
public:
  Runner() = default;
  Runner(const Runner &) = delete;
  Runner &operator=(const Runner &) = delete;
  virtual ~Runner() = default;

  /// Waits for the compiler. Empty if the IR can be run, and otherwise why not.
  virtual std::string refusal() = 0;
  virtual ProgramRun run(const Inputs &inputs, const RunOptions &options) = 0;
};

/// In `lowerscope-run`, which compiles while the caller goes on. Throws UserError if that is missing.
std::unique_ptr<Runner> embeddedRunner(std::string_view ir, const ExecutionSpec &spec,
                                       Instrumentation instrumentation, const std::string &weightsFolder,
                                       const std::stop_token &stop);

bool hasIree();
/// Empty if IREE's runtime is installed, and otherwise its name.
std::string missingIreeRuntime();
/// With `compiler`, that compiles in place of the plain command for a CPU. If it has the dispatches traced,
/// that is what a run prints.
std::unique_ptr<Runner> ireeRunner(std::string_view ir, const Signature &signature,
                                   const std::optional<Stage> &compiler, const std::stop_token &stop);

ProgramRun hangAfter(double seconds);
/// The first error that a tool printed, or else how it ended.
std::string firstComplaint(const ProcessResult &result);

} // namespace lowerscope
