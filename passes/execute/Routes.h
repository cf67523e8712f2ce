#pragma once

#include "core/execute/Execution.h"
#include "passes/driver/Process.h"

namespace lowerscope {

/// Runs IR by any route, with the tools that a recording allows.
class Routes {
public:
  Routes(const Trace &trace, std::stop_token stop);

  /// A step's text with its weights, which dumps leave out. The lines stay as they are.
  std::string textOf(int step) const;

  /// The second opinions that are installed and make sense for this IR, the quickest first.
  std::vector<Route> opinionsOn(std::string_view ir) const;
  /// Whether a fault that this route shows too cannot be that of a pass which it shares with the plain one.
  static bool isIndependent(Route route, std::string_view ir);
  /// Whether the plain route has this pass.
  static bool needs(std::string_view pass);

  /// Judges the runs with and without checks by the trial. `stage` is the one whose tool can read the IR.
  /// `outputs` receives the run without checks, whole.
  StepResult run(const std::string &ir, const Stage &stage, Route route, const Trial &trial,
                 ProgramRun *whole = nullptr, bool withChecks = true) const;

private:
  /// IR that the embedded runner can read, or why there is none.
  std::pair<std::string, std::string> leaveTorch(const std::string &ir, Route route) const;
  std::optional<std::string> inGenericForm(const std::string &ir, const Stage &stage) const;

  const Trace &trace;
  std::stop_token stop;
  Stage torch; ///< Its tool is empty where there is none.
};

} // namespace lowerscope
