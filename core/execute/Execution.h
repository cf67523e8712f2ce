#pragma once

#include "core/execute/Trial.h"

namespace lowerscope {

/// The ways to run a step. Those after the first are second opinions.
enum class Route { Plain, TorchToTosa, Iree };
std::string_view routeName(Route route);

/// Two integers that a failed assertion compared.
struct Compared {
  std::string predicate; ///< As in `arith.cmpi`.
  int64_t left = 0, right = 0;

  bool holds() const;
};

/// One run of one step.
struct ProgramRun {
  enum State { NotRun, Finished, Stopped } state = NotRun;
  enum Stop { Assertion, Check, Crash, Hang } stop = Crash;
  std::string message;      ///< Why it did not run, or why it stopped.
  int line = 0, column = 0; ///< Of the op that stopped it, in the step's text.
  std::vector<Compared> compared;
  std::vector<Array> outputs;
  std::string printed;
  double seconds = 0;
};

/// The first output that is not as the trial expects.
std::optional<Mismatch> findMismatch(const Trial &trial, const ProgramRun &run, double slack = 1);
/// The trial, expecting what a finished run gave.
Trial expecting(Trial trial, const ProgramRun &run);

enum class Verdict { NotRun, Agrees, Differs };
std::string_view verdictName(Verdict verdict);

struct StepResult {
  Verdict verdict = Verdict::NotRun;
  Route route = Route::Plain; ///< The one that the verdict rests on.
  ProgramRun plain, checked;  ///< Without and with run-time checks. Their outputs are not kept.
  std::shared_ptr<const Mismatch> mismatch;
  bool isConfirmed = false; ///< A second opinion found it wrong too.

  /// The symptom that a user would see if there is one, or else a failed check, or else null.
  const ProgramRun *stoppedRun() const;
  /// A few words on the verdict, or empty.
  std::string note() const;
};

struct Execution {
  Trial trial;           ///< It expects the reference's values.
  std::string reference; ///< Such as "--expect" or "step 0".
  /// The route by which the first step is right. It is not the plain one where that shares the bug.
  Route soundRoute = Route::Plain;
  std::vector<StepResult> steps;

  /// Such as "7 steps agree with step 0, 2 differ, 1 was not run."
  std::string summary() const;
};

} // namespace lowerscope
