#pragma once

#include "core/execute/Execution.h"
#include "passes/driver/Process.h"

namespace lowerscope {

/// For compiling one step, by any tool.
inline constexpr Seconds loweringLimit{600};
/// How the reason starts where the embedded runner cannot parse the IR.
inline constexpr std::string_view unreadable = "MLIR 22 cannot read it";

/// In `lowerscope-run`, under the trial's limits. Throws UserError if that is missing.
ProgramRun runEmbedded(std::string_view ir, const Trial &trial, bool withChecks, const std::stop_token &stop);

bool hasIree();
ProgramRun runWithIree(std::string_view ir, const Trial &trial, const std::stop_token &stop);

/// The first error that a tool printed, or else how it ended.
std::string firstComplaint(const ProcessResult &result);

} // namespace lowerscope
