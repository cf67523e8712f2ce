// Checks what a whole compiler makes. Its module is run against the reference, and a wrong result is narrowed
// to a phase, a dispatch and a pass, as far as its steps can be run.
#pragma once

#include "passes/execute/Execute.h"
#include "passes/execute/Search.h"

namespace lowerscope {

/// Whether the trace is of such a compiler, which ended well and may be run again.
bool makesModule(const Trace &trace);

/// Throws UserError where the module or the reference cannot be run.
Execution checkModule(const Analysis &analysis, const ExecutionRequest &request,
                      const ExecuteProgress &onProgress, const std::stop_token &stop);

/// Runs what another compiler made on one trial, and allows for that compiler's own rounding. `reference` may
/// be null, and `whole` receives the run.
StepResult judgeCompiled(Executable &program, Trial &trial, Oracle *reference, ProgramRun *whole = nullptr);

/// Runs steps of a list, whose first is right, until a right one and a wrong one have none between them that
/// can be run. Gives those two, with none for the second if the last that runs is right.
std::pair<int, int> bisectSteps(std::vector<int> steps, const std::function<Verdict(int step)> &evaluate);

} // namespace lowerscope
