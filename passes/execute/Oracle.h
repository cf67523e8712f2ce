// Says what an input should give, and judges a step by that. An input on which the program is undefined
// proves nothing, and is dropped.
#pragma once

#include "core/execute/Execution.h"
#include "passes/execute/Executable.h"

namespace lowerscope {

/// The program that says what is right: whether an input is defined, what it gives, and how far rounding may
/// take that.
class Oracle {
public:
  explicit Oracle(Executable &program) : program(program) {}

  /// It stops where the program is undefined, as far as the checks can tell. `trial` is filled if it does
  /// not.
  ProgramRun run(const Inputs &inputs, double seconds, Trial &trial);
  /// Fills in the trial's leeways for rounding, unless that was done. A rough measure is quick, and never
  /// allows more than a full one.
  void measure(Trial &trial, Trial::Measured how = Trial::Fully);

  Executable &program;
  /// It falls to what can be compiled.
  Instrumentation checks = Instrumentation::Strict;
};

/// Runs a program on each trial until one fails or `mayGoOn` says no. With `reference`, a float may differ as
/// far as that says rounding goes. `whole` receives the last run without checks, with its outputs.
struct Judging {
  Instrumentation checks = Instrumentation::Checks;
  std::function<Oracle *(const Trial &)> referenceOf;
  std::function<bool(const StepResult &)> mayGoOn;
  ProgramRun *whole = nullptr;
};
StepResult judge(Executable &program, std::span<Trial> trials, const Judging &how = {});

} // namespace lowerscope
