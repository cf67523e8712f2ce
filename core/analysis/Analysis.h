// Works out snapshots, links and diffs from a trace when they are first asked for, and caches them within a
// bound.
#pragma once

#include "core/analysis/Replayer.h"
#include "core/diff/StepDiff.h"

namespace lowerscope {

/// Stands for the input file of a log, which does not hold it. Its lines are those of step 0.
inline constexpr std::string_view firstDump = "<step 0>";

/// An op of the user's input file.
struct InputOp {
  std::string name;
  SourcePoint where;
  std::vector<SourcePoint> stack; ///< The frames in its location, innermost first.
  OpId op = none; ///< In step 0. None where a log lacks that, and `where` is then the op's own location.

  bool isSameAs(const InputOp &other) const { return op == other.op && where == other.where; }
};

/// What a replay showed of a step that failed.
struct ReplayedFailure {
  IrTextPtr located; ///< The step's text with locations in the step before. Null if the replay differed.
  std::vector<Diagnostic> diagnostics;
};

/// A trace, and all that is worked out from it on demand. Copies are cheap and share their caches.
/// Calls block, may run the compiler, throw Cancelled when stopped, and are safe from any thread.
class Analysis {
public:
  /// Without a replayer, types are those that the text shows and all links are inferred.
  Analysis(TracePtr trace, std::shared_ptr<const Replayer> replayer);

  /// For a later state of the same recording. What was worked out stays.
  Analysis withTrace(TracePtr later) const;

  const Trace &trace() const { return *current; }
  const TracePtr &tracePtr() const { return current; }
  const Replayer *replayerOrNull() const { return replayer.get(); }

  /// As read from the text alone, which is quick. Ids are the same as in `snapshot`.
  SnapshotPtr plainSnapshot(int step) const;
  /// With the types, attributes and operand order of the tool's generic form.
  SnapshotPtr snapshot(int step, const std::stop_token &stop) const;

  /// To show the step with. It may be null.
  AliasNamesPtr aliasNames(int step, const std::stop_token &stop) const;

  /// Whether a step's links can come from running its pass again. If not, they come from locations.
  bool canReplay(int step, const std::stop_token &stop) const;

  /// From the step that this one started from.
  LineagePtr lineage(int step, const std::stop_token &stop) const;
  /// Between any two steps, in either order.
  LineagePtr lineage(int from, int to, const std::stop_token &stop) const;

  StepDiffPtr diff(int from, int to, const std::stop_token &stop) const;
  /// Against the step that this one started from. Without one, it is compared with itself.
  StepDiffPtr diff(int step, const std::stop_token &stop) const;

  std::shared_ptr<const ReplayedFailure> replayedFailure(int step, const std::stop_token &stop) const;

  /// As the replayer tells it.
  std::shared_ptr<const OpNames> opsWithConversionPatterns(int step, const std::stop_token &stop) const;
  /// By step, the answers to that so far.
  std::map<int, OpNames> knownConversionPatterns() const;
  /// As the replayer tells it, for an op of the step before.
  Decline decline(int step, OpId op, bool varies, const std::stop_token &stop) const;
  /// By op, the answers to that so far.
  std::map<OpId, Decline> knownDeclines(int step) const;
  /// Of the input's data that no step holds. 0 where there is none, and nothing where it is not known.
  std::optional<uint64_t> weightsHash(const std::stop_token &stop) const;

  /// Where an op of step 0 stands in the user's file. Nothing for an op that the file leaves implicit.
  std::optional<InputOp> inputOp(OpId op) const;

  /// The ops of the input that a location names, where no other op of it has theirs. The chief one is first.
  /// A log that lacks its input has only the location, and there an op called `name` is preferred.
  std::vector<InputOp> inputOpsAt(std::string_view location, std::string_view name = {}) const;

  /// The model's call stack for a location, innermost first.
  std::vector<SourcePoint> framesAt(std::string_view location) const;

private:
  struct Caches;
  ReplayedFailure replay(int step, const std::stop_token &stop) const;

  TracePtr current;
  std::shared_ptr<const Replayer> replayer;
  std::shared_ptr<Caches> caches;
};

} // namespace lowerscope
