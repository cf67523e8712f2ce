// The flags that say how far to look for findings, and which of them to reduce. `execute`, `reduce` and
// `export` share them. Each function throws UserError.
#pragma once

#include "app/cli/Subcommand.h"
#include "core/execute/ExecutionSpec.h"
#include "core/report/ReductionReport.h"

namespace lowerscope {

struct ExecutionOptions {
  ExecutionRequest request;
  bool isAsked = false; ///< Also where no flag names inputs.

  void addFlags(const FlagSet &flags);
  /// The same with `--execute`, for a command that does not run the program unless it is told to.
  void addOptionalFlags(const FlagSet &flags);
  std::vector<std::string> filesRead() const;
  /// What is found by examining the recording, and by running its steps where the flags ask for that.
  Report reportFor(const Invocation &call, const Analysis &analysis, bool isBrief = false) const;
};

struct ReductionOptions {
  int finding = 1;
  std::string test, target = "model";

  void addFlags(const FlagSet &flags);
  /// Null where the report has none.
  const Finding *chosenFinding(const Report &report) const;
  /// With progress on stderr.
  ReducedCase reduce(const Invocation &call, const Analysis &analysis, const Report &report) const;
};

/// Records the op that the selector names by itself: a row of `unsupported`, or else an op that lowers.
Analysis recordAlone(const Invocation &call, const Analysis &analysis, std::string_view selector);

/// Records the result of a reduction, as a file of this name.
Analysis recordReduced(const Invocation &call, const ReducedCase &reduced, const std::string &name);

void addFailOnFlag(const FlagSet &flags, std::string &failOn);
/// Prints the report as `command`, and returns the exit status that `--fail-on` asks for.
int printReport(const Invocation &call, std::string_view command, const Analysis &analysis, Report report,
                const std::string &failOn = "error");

} // namespace lowerscope
