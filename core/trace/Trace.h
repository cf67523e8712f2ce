// Defines a recorded run: the whole module after each pass, with the diagnostics and how the run ended.
#pragma once

#include "core/ir/Snapshot.h"
#include "core/trace/Diagnostic.h"
#include "core/trace/FindingKind.h"
#include "core/trace/Pipeline.h"
#include "core/trace/Recipe.h"

#include <filesystem>
#include <map>

namespace lowerscope {

struct OpCounts {
  int total = 0;
  std::map<std::string, int> byDialect;
};

OpCounts countOps(const Snapshot &snapshot);

enum class StepStatus {
  Done,
  Failed,      ///< The pass or the verifier after it reported failure.
  Interrupted, ///< The tool died or was stopped during the pass.
};

/// A value of a transform script, and the payload ops that it holds.
struct Handle {
  std::string name;
  bool isResult = false;  ///< Its ops are then those of the step. An operand's are those of the step before.
  std::vector<int> lines; ///< Of each op in that step's text, or 0.
};

/// The op of a transform script that a child step stands for.
struct ScriptOp {
  SourcePoint where; ///< In the input or in a library. The line is 0 where a pass made the op.
  int line = 0;      ///< In the step that the script started from, or 0 for an op of a library.
  std::vector<Handle> handles;
};

/// The whole module after one pass. Steps are numbered in the order in which they ended, so child
/// steps come before their parent.
struct Step {
  int number = 0;
  int stage = 0;
  int parent = none;
  int before = none; ///< The step whose IR the pass started from.
  std::string pass = "input";
  std::string options;
  std::vector<Anchor> anchors; ///< The kinds of op that it ran on.
  StepStatus status = StepStatus::Done;
  bool changed = false;
  IrTextPtr ir; ///< Shared with the step before when nothing changed.
  OpCounts counts;
  bool isMissing = false; ///< Step 0 of a log that has no dump of the input. Its text is empty.

  /// By anchor, where the pass ran with other options on other ops. Otherwise empty.
  std::vector<std::string> optionsByAnchor;
  std::shared_ptr<const ScriptOp> script; ///< Null unless the step is one op of a script, which `pass` names.

  /// What to ask a tool for, to run this step by itself. Empty for a pass that has no name to be asked by.
  std::vector<PlannedPass> passes() const;
  /// False for a child step whose change has no pass to be asked for, such as one that its parent made.
  bool canRunAlone() const { return !changed || isInput() || parent == none || !passes().empty(); }
  /// Step 0, or the input of a later stage whose tool refused it.
  bool isInput() const { return pass == "input"; }
};

/// Something that the reader of a recording should know about the recording itself.
struct Notice {
  FindingKind kind = FindingKind::Notice;
  std::string headline, advice;
};

enum class Provenance {
  Live,  ///< Recorded by this process.
  Saved, ///< Recorded by Lowerscope, some time and somewhere else.
  Dumps, ///< Put together from a log or a dump folder.
};

enum class Ending {
  Running,
  Finished,
  Failed,
  BadInput, ///< The tool refused the input. Step 0 is the file as written.
  Crashed,
  TimedOut,
  Stopped,
  Mismatch, ///< The tool ended well, but the steps are not what it did.
};

/// How the detail of an ending starts where a log has dumps only before its passes. The last one's name
/// follows.
inline constexpr std::string_view withoutLastResult = "and the log does not show the result of ";

struct Execution;

struct Trace {
  Recipe recipe;
  std::vector<std::string> toolVersions; ///< By stage.
  IrTextPtr source;                      ///< The input as the user wrote it.
  std::vector<Step> steps;
  std::vector<PlannedPass> notRun;
  std::vector<Diagnostic> diagnostics;
  Ending ending = Ending::Running;
  std::string endingDetail; ///< The signal, the time limit or the exit status.
  std::string output;       ///< What the tools printed, without the dumps.

  std::vector<Notice> notices;
  Provenance provenance = Provenance::Live;
  std::string openedFrom; ///< The file of a trace that is not live.
  /// Whether the user lets the recipe's tools be run. A file's word is never enough.
  bool isTrusted = true;
  bool isComparison = false;        ///< Its steps are those of two runs, side by side.
  std::vector<std::string> leftOut; ///< The parts of the user's command that were not run.
  /// Of the input's data that no step holds. 0 where there is none, or it is not known.
  uint64_t weightsHash = 0;
  std::filesystem::file_time_type inputTime; ///< When the input was last written, as it was recorded.

  std::shared_ptr<const Execution> savedResults; ///< Null unless it was saved after its steps were run.

  /// The first step that did not end well, or none. An op of a script fails as the pass that ran it.
  int failedStep() const;

  /// Whether the tool was still at this step when it was stopped.
  bool hangsIn(int step) const {
    return steps[step].status != StepStatus::Done &&
           (ending == Ending::TimedOut ||
            (steps[step].status == StepStatus::Interrupted && ending != Ending::Crashed));
  }
  /// Takes a number, `failed`, `last`, a pass, or `pass#2` for its second run. Throws UserError.
  int findStep(std::string_view selector) const;

  /// The steps that lead from `from` to `to`, without `from` and without entering child steps
  /// needlessly. Empty if `to` does not descend from `from`.
  std::vector<int> route(int from, int to) const;

  /// The step itself, or the one at the top level that ran it.
  int outermost(int step) const;
  /// The step that goes on from `step` without entering child steps, or none.
  int next(int step) const;
};

using TracePtr = std::shared_ptr<const Trace>;

/// Step 0.
Step inputStep(IrTextPtr ir);

} // namespace lowerscope
