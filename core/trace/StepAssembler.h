#pragma once

#include "core/trace/AnchorFinder.h"
#include "core/trace/Trace.h"

namespace lowerscope {

/// Turns the dumps of one stage, in the order in which a single thread printed them, into steps of
/// the whole module, and appends these to a trace as soon as they are complete.
///
/// A pass manager runs all its passes on one function before the next, so the dumps of one step are
/// scattered. They are gathered in slots, one for each pass, and spliced in slot by slot.
class StepAssembler {
public:
  /// `base` is the module that the stage starts from. The trace has at least step 0.
  StepAssembler(Trace &trace, int stage, IrTextPtr base);

  /// The passes that are expected. They supply options, and those left over did not run.
  void plan(std::vector<PlannedPass> passes);

  /// A dump before a pass is needed only to tell nesting and which pass is running.
  void add(const Dump &dump);
  void add(Diagnostic diagnostic);

  /// Passes that are still running become interrupted steps.
  void finish();

  /// The innermost pass that has started and not ended, or empty.
  std::string_view runningPass() const;
  int runningDepth() const { return running.size(); }

private:
  /// One run of a pass on one op.
  struct Run {
    std::string pass, options;
    IrTextPtr ir; ///< After the pass; for an interrupted one, enough to tell which op it ran on.
    StepStatus status = StepStatus::Done;
    Outline::Path path;
    Anchor anchor;
    std::vector<Diagnostic> diagnostics;
    std::vector<Run> children;
  };
  struct Slot {
    std::vector<Run> runs;
  };
  /// Sibling slots, and for each op the last slot that it went through.
  struct Level {
    std::vector<Slot> passes;
    std::map<Outline::Path, int> reached;
    int published = 0;
    int place(Run run);
  };

  void finishRun(Run run);
  void publishThrough(int lastSlot);
  int publish(Slot &slot, int before);
  void matchPlan(Step &step);

  Trace &trace;
  int stage;
  LocationPool locations;
  AnchorFinder finder;
  Outline published;
  Level top;
  std::vector<Run> running;
  std::vector<Diagnostic> unplaced;
  bool sawFailure = false;
};

} // namespace lowerscope
