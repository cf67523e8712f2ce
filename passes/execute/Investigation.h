// Holds the state of one `execute`. Only the files of this folder use it.
#pragma once

#include "passes/execute/Execute.h"
#include "passes/execute/Search.h"

namespace lowerscope {

/// One `execute`. Execute.cpp runs the steps, ChooseReference.cpp and AskFramework.cpp decide what is right,
/// and Conclude.cpp says what follows from the verdicts.
class Investigation {
public:
  Investigation(const Analysis &analysis, const ExecutionRequest &request, const ExecuteProgress &onProgress,
                std::stop_token stop);
  Execution run();

private:
  using Clock = std::chrono::steady_clock;

  Executable &programOf(int step, Route route = Route::Plain);
  /// The first step by that route.
  Oracle &referenceBy(Route route);
  StepResult judgeStep(int step, Route route, std::span<Trial> some, Judging how = {});
  void note(int step, StepResult result);
  Verdict evaluate(int step, bool asksOpinion, std::optional<Seconds> limit = {});
  void bisect();
  void isolate(int step);
  void markTheRest();
  void markLeaks();
  double secondsLeft() const { return execution.spec.limits.budget - Seconds(Clock::now() - began).count(); }

  void findReference();
  bool standIn();
  void takeSample();
  void tryStaticCopies();
  void askOpinions();
  void askFramework();
  bool frameworkConfirms(const Trial &trial);
  bool blameByFramework(int step);
  bool adoptOpinion(Route route, const ProgramRun &theirs);

  Verdict verdictOf(int step) const { return execution.steps[step].verdict; }
  bool stopsByItself(int step, const StepResult &result) const;
  bool stopsByItself(int step, const ProgramRun &run) const;
  int firstWrong() const;
  int lastThatRan() const;
  bool endsRightAfter(int step) const;
  bool isBaseless() const;
  void conclude();
  void diagnose(int step);
  void describeCoverage();
  void addDoubts();
  void doubtEmptyOutputs();

  const Analysis &analysis;
  const Trace &trace;
  const ExecuteProgress &onProgress;
  std::stop_token stop;
  Clock::time_point began = Clock::now();
  std::vector<int> chain; ///< The steps that have IR of their own.
  Execution execution;
  Routes routes;
  std::map<std::pair<int, Route>, Executable> programs;
  std::map<Route, Oracle> references;

  Sample sample;
  std::vector<Trial> trials;
  std::vector<bool> tried;
  /// By step and trial, the runs with checks: for what they freed and leaked.
  std::map<int, std::vector<ProgramRun>> memoryUse;
  int first = 0, wrongFrom = 0, isolated = none;
  double stepCost = 0;     ///< What the reference took to compile and to run once.
  std::string inputReason; ///< Empty unless the input is known to be at fault.
  std::vector<std::string> silentOpinions;
  std::string dissent;  ///< What another route gives for the reference, where no step explains it.
  bool isGiven = false; ///< The user said what is right.
  bool routeHasTheFault = false;
  bool isFrameworkAsked = false;  ///< And it answered.
  bool isUnspecified = false;     ///< It says that more than one result is right, so other routes may differ.
  std::string unaskedOfFramework; ///< What it was not asked about, or could not run.
};

} // namespace lowerscope
