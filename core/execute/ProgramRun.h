// Holds what one run of a program did: its outputs, or where and why it stopped.
#pragma once

#include "core/execute/ExecutionSpec.h"

namespace lowerscope {

/// Two integers that a failed assertion compared.
struct Compared {
  std::string predicate; ///< As in `arith.cmpi`.
  int64_t left = 0, right = 0;

  bool holds() const;
};

/// Which ways a condition went.
struct Branch {
  int line = 0, column = 0;
  std::string kind; ///< `condition`, `comparison`, `loop`, or such as `case 3`.
  bool wasFalse = false, wasTrue = false;
  double distance = 0; ///< Left minus right, where a comparison came nearest to a tie. Else endless.
};

/// Every evaluation of one value, or the first ones of many.
struct Watched {
  int width = 0; ///< Of an integer; 0 for a float.
  std::vector<std::vector<long double>> evaluations;
  std::vector<int64_t> times; ///< They order the evaluations of all values of a run.
};

/// One run of one step. Lines are in the step's text, and 0 where there is none.
struct ProgramRun {
  enum State { NotRun, Finished, Stopped } state = NotRun;
  enum Stop { Assertion, Check, Crash, Hang, Undefined, Memory } stop = Crash;
  std::string message;      ///< Why it did not run, or why it stopped.
  int line = 0, column = 0; ///< Of the op that stopped it.
  std::vector<Compared> compared;
  int allocatedAt = 0, freedAt = 0; ///< Of the memory that this op used.
  bool readsUnwritten = false;
  int unwrittenAt = 0, unwrittenFrom = 0; ///< The first such read, which a return is too, and its allocation.

  int poisonAt = 0;   ///< The first op that made poison, which the run has replaced with a wrong value.
  std::string poison; ///< What made it so, or empty.

  std::vector<Array> outputs;
  std::string printed;
  double seconds = 0;
  int64_t frees = 0;
  std::optional<int> freesArgumentAt;
  std::map<int, int64_t> leaks; ///< How many blocks, by the line that allocated them.
  std::vector<Branch> branches;
  std::map<int, Watched> watched;
};

/// The first output that is not as the trial expects.
std::optional<Mismatch> findMismatch(const ExecutionSpec &spec, const Trial &trial, const ProgramRun &run,
                                     double slack = 1);
/// The largest of any output.
double relativeError(const Trial &trial, const ProgramRun &run);
/// A trial that expects what a finished run gave.
Trial expecting(Inputs inputs, const ProgramRun &run, Route route);
/// Why it stopped, with the numbers that were compared.
std::string describeStop(const ProgramRun &run);

} // namespace lowerscope
