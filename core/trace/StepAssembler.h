// Assembles the dumps of single ops into steps of the whole module.
#pragma once

#include "core/trace/AnchorFinder.h"
#include "core/trace/OpCounter.h"
#include "core/trace/Trace.h"

namespace lowerscope {

/// Turns the dumps of one stage, in the order in which they were printed, into steps of
/// the whole module, and appends these to a trace as soon as they are complete.
///
/// A pass manager runs all its passes on one function before the next, so the dumps of one step are
/// scattered. They are gathered in slots, one for each pass, and spliced in slot by slot.
class StepAssembler {
public:
  enum class Publish {
    Early,          ///< Once a pass has reached the last function. That needs one thread and a whole base.
    AtModulePasses, ///< Once a pass on the whole module shows that those before it have ended.
  };
  /// `base` is the module that the stage starts from. The trace has at least step 0.
  StepAssembler(Trace &trace, int stage, IrTextPtr base, Publish when = Publish::Early);

  /// The passes that are expected. They supply options, and those left over did not run.
  /// With `areNested`, their anchors are those that the tool uses.
  void plan(std::vector<PlannedPass> passes, bool areNested = false);

  /// A dump before a pass tells nesting and which pass is running, for which its first line will do. Where
  /// the pass is a child, all of the dump tells its work from its parent's.
  void add(const Dump &dump);
  /// With the op that it shows in place of its body.
  void add(const Dump &dump, IrTextPtr op);
  /// The dump after the running pass, where a change may be its parent's. A change then goes by the parent's
  /// name, which is true of the work of both.
  void addShared(const Dump &dump);
  /// Makes a step of whatever the op shows that the dumps so far do not.
  void addIfChanged(std::string pass, const IrTextPtr &op);
  void add(Diagnostic diagnostic);

  /// Passes that are still running become interrupted steps.
  void finish();

  /// The innermost pass that has started and not ended, or empty.
  std::string_view runningPass() const;
  int runningDepth() const { return running.size(); }
  /// Whether passes ran on two functions at once.
  bool sawInterleaving() const { return isInterleaved; }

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
    OpHeading op;
    bool isShared = false;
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

  bool isShownAt(const Outline::Path &path, const IrTextPtr &op);
  void creditParent(const OpHeading &op, const IrTextPtr &start);
  void finishRun(Run run);
  void publishThrough(int lastSlot);
  int publish(Slot &slot, int before);
  void matchPlan(Step &step);

  Trace &trace;
  int stage;
  LocationPool locations;
  AnchorFinder finder;
  Outline published;
  IrTextPtr rendered;       ///< The step that `published` still reads as, or null.
  AliasNamesPtr aliasNames; ///< The latest that a dump had.
  OpCounter counter;
  int diagnosticsSeen = 0;
  Level top;
  std::vector<PlannedPass> nested; ///< The plan, if its anchors are known.
  std::vector<Run> running;
  std::vector<Diagnostic> unplaced;
  Publish when;
  bool sawFailure = false, isInterleaved = false;
};

} // namespace lowerscope
