// Tries one step's pass on one op of the step before: where it stands, alone, and in other forms.
#pragma once

#include "passes/probe/ProbeRunner.h"

namespace lowerscope {

/// The trace must outlive it. Each function throws UserError where the tool cannot run the pass by itself.
class PassProbe {
public:
  PassProbe(const Trace &trace, const Step &step, OpId op, std::stop_token stop);

  Decline decline(bool varies) const;
  /// Nothing for an op that means nothing by itself.
  std::optional<Probe> alone() const;
  /// By their numbers, what the pass makes of those that it turns into other ops. One that is only folded
  /// away says nothing of its patterns, and does not count. `names` has the op of each.
  std::map<int, std::string> lower(const std::vector<Probe> &probes,
                                   const std::vector<std::string> &names) const;
  /// Those that the pass tries on ops of this name in some IR, in order. `place` limits that to
  /// `line:column`.
  std::vector<std::string> patternsOn(std::string_view ir, std::string_view name,
                                      const std::string &place = {}, std::string *errors = nullptr) const;

  const Op &subject() const { return before->ops[op]; }

private:
  std::string findOtherPass(const Probe &probe) const;

  const Trace &trace;
  const Step &step;
  SnapshotPtr before;
  OpId op;
  std::stop_token stop;
  Stage stage; ///< With the one pass.
  ToolPtr tool;
};

} // namespace lowerscope
