// Holds the result of running a trace's steps. It is plain data, so a saved trace can keep it.
#pragma once

#include "core/execute/ProgramRun.h"
#include "core/explain/Explanation.h"

namespace lowerscope {

enum class Verdict { NotRun, Agrees, Differs };
std::string_view verdictName(Verdict verdict);

struct StepResult {
  Verdict verdict = Verdict::NotRun;
  Route route = Route::Plain; ///< The one that the verdict rests on.
  /// Without and with run-time checks, on the last trial. Their outputs are not kept.
  ProgramRun plain, checked;
  std::shared_ptr<const Mismatch> mismatch;
  bool isConfirmed = false;        ///< A cross-check found it wrong too.
  bool dependsOnUnwritten = false; ///< Its result changes with what fresh memory holds.
  int trials = 0;                  ///< It was run on the first so many, and only the last may have failed.
  double error = 0;                ///< The largest relative one.

  /// The symptom that a user would see if there is one, or else a failed check, or else null.
  const ProgramRun *stoppedRun() const;
  /// A few words on the verdict, or empty.
  std::string note() const;
};

struct OpError {
  OpId op = none; ///< In the step before the guilty one.
  double error = 0;
};

/// All that is known of a wrong result beside the runs themselves.
struct Diagnosis {
  int step = 0;              ///< The first that is wrong.
  std::optional<int> guilty; ///< 0 for the input. Absent where blame is unknown.
  std::string reason;        ///< Why the blame lies there, or why it is unknown.
  OpRef op;                  ///< For wrong values: the op that the pass got wrong.
  std::string opReason;
  Table forms;
  std::vector<OpError>
      errors; ///< Of the values that are on both sides of the pass, in the order of the text.
};

/// A warning of what could not be checked, or not be believed.
struct Doubt {
  int step = 0, line = 0;
  FindingKind kind = FindingKind::Notice;
  std::string headline, advice;
  bool leavesIncomplete = false;
};

/// What the verdicts rest on.
struct Coverage {
  int trials = 0, shapes = 0, discarded = 0;
  bool hasChecks = true;
  bool hasSeededWeights = false;
  std::vector<std::string> unchecked; ///< What else a fault could hide in.
  std::vector<std::string> untaken;   ///< Such as "the false side of scf.if on line 4".
};

struct Execution {
  ExecutionSpec spec;
  Trial trial;           ///< The one that shows the fault, or else the first.
  std::string reference; ///< Such as "step 0".
  /// The route by which the first step is right. It is not the plain one where that shares the bug.
  Route soundRoute = Route::Plain;
  std::vector<StepResult> steps;
  Coverage coverage;
  std::optional<Diagnosis> diagnosis;
  std::vector<Doubt> doubts;

  /// Such as "Ran @f on 300 inputs: 7 steps agree with step 0, 2 differ, 1 was not run."
  std::string summary() const;
};

} // namespace lowerscope
