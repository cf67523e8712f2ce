#include "passes/patterns/PatternStepper.h"

#include "core/diff/Linking.h"
#include "core/examine/Examine.h"
#include "core/explain/Findings.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/source/PrintOptions.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"
#include "passes/driver/Tool.h"
#include "passes/replay/Rerunnable.h"

#include <algorithm>
#include <future>
#include <thread>

namespace lowerscope {
namespace {

using Clock = std::chrono::steady_clock;

class Stepper {
public:
  Stepper(const Analysis &analysis, const Step &step, const SteppingOptions &options, std::stop_token stop)
      : analysis(analysis), step(step), options(options), stop(std::move(stop)),
        stage(analysis.trace().recipe.stages[step.stage]), tool(probeTool(stage, this->stop)),
        before(analysis.plainSnapshot(step.before)), input(folder.add("step.mlir", before->text())),
        inside{.step = step.number} {}

  PassInside run() {
    if (!tool->runsPipelines())
      return giveUp(concat(stage.tool, " cannot run one pass by itself. Choose an opt tool with --tool."));
    if (!tool->has("log-actions-to"))
      return giveUp(
          concat(stage.tool,
                 " cannot tell which patterns it tries: it has no action log. MLIR 19 and later have one."));
    if (step.status == StepStatus::Interrupted)
      return giveUp("The pass did not end, and a tool that dies loses its action log.");
    if (!readLog())
      return std::move(inside);
    inside.attempts = log.visits.empty() ? 0 : log.visits.back().attemptsSoFar;
    auto lastPlain = std::ranges::find(log.visits | std::views::reverse, false, &Visit::isGreedy).base();
    steppable = {lastPlain, log.visits.end()};
    firstCount = lastPlain == log.visits.begin() ? 0 : std::prev(lastPlain)->attemptsSoFar;
    bool isRolledBack = step.status == StepStatus::Failed && !step.changed;
    addConversions(inside, log, *analysis.diff(step.number, stop), failingOp(), isRolledBack, options.only);
    if (std::any_of(log.visits.begin(), lastPlain, std::mem_fn(&Visit::isGreedy)))
      fallShort("The pass also rewrites greedily before a conversion. It cannot be stopped there, so those "
                "rewrites are not listed.");
    if (step.changed && (!steppable.empty() || (wording::logsGreedyDriver(logText) && firstCount == 0)))
      stepThrough();
    else if (step.changed && log.visits.empty())
      inside.notes.emplace_back("The pass changes the IR without patterns, so the tool cannot tell its "
                                "parts. The step's diff is all of it.");
    return std::move(inside);
  }

private:
  /// The IR after so many visits and all the folding that is then possible. Null if the tool died.
  using State = SnapshotPtr;

  void fallShort(std::string note) {
    inside.isComplete = false;
    inside.notes.push_back(std::move(note));
  }

  PassInside giveUp(std::string note) {
    fallShort(std::move(note));
    return std::move(inside);
  }

  ProcessResult runPass(std::vector<std::string> flags) const {
    if (step.passes().empty())
      throw UserError(concat(step.pass, " has no name to be run by."));
    flags.insert(flags.end(), {tool->pipelineFlag(stage, step.passes()), "--verify-each=false"});
    return runToEnd(
        tool->command(input, stage,
                      printFlags({.locations = true, .localScope = true, .oneThread = true}, flags)),
        stop, options.budget / 2);
  }

  bool readLog() {
    auto ask = [&](std::string_view flag) {
      ProcessResult result = runPass(printFlags({.generic = true, .assumesVerified = true},
                                                {concat("--", flag, "=-"), "-o", "/dev/null"}));
      logText = std::move(result.output);
      log = readActionLog(logText);
      return result;
    };
    // The log numbers a whole function's values for each op that it prints. A profile prints none.
    constexpr size_t mostNumbering = 50'000'000;
    if (tool->has("profile-actions-to") && options.only == none && !ask("profile-actions-to").timedOut &&
        log.visits.size() * before->ops.size() > mostNumbering &&
        std::ranges::all_of(log.visits, &Visit::isGreedy)) {
      inside.notes.emplace_back(
          "The step is too large for the action log, so each pattern's op is inferred from its diff.");
      return true;
    }
    ProcessResult result = ask("log-actions-to");
    if (result.timedOut)
      fallShort("The action log took too long, so only its start was read. Raise the time limit, or reduce "
                "the input.");
    else if (!wording::logsPass(logText))
      fallShort(
          concat(stage.tool, " did not run ", step.pass, " by itself: ", shorten(trim(result.errors), 300)));
    return wording::logsPass(logText);
  }

  OpId failingOp() const {
    if (step.status != StepStatus::Failed)
      return none;
    Report report = examineBriefly(analysis, stop);
    auto finding = std::ranges::find(report.findings, step.number, &Finding::step);
    return finding == report.findings.end() ? none : finding->op;
  }

  State stateAfter(size_t visits) const {
    int count = visits == 0 ? firstCount : steppable[visits - 1].attemptsSoFar;
    ProcessResult result =
        runPass({concat("--mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count=", count)});
    if (result.timedOut || !result.status.succeeded())
      return nullptr;
    LocationPool locations;
    return readIr(std::make_shared<const IrText>(normalizePrinted(result.output, locations)));
  }

  /// The printer falls back to generic form for IR that does not verify.
  bool isBroken(const State &state) const {
    return !state || (state->ops[0].isGeneric && !before->ops[0].isGeneric);
  }
  static bool differ(const State &a, const State &b) { return a && b ? a->text() != b->text() : a != b; }

  OpId locatedOp(const SourcePoint &where) const { return before->opAt(where.line, where.column); }

  /// For a rewrite whose op the log does not name: the first op that changed and is no mere helper.
  static OpId likelyRoot(const StepDiff &diff, bool mustBeAlone) {
    std::vector<OpId> ops;
    for (const OpChange &change : diff.changes)
      if (!change.before.empty() && !isConstant(diff.before->ops[change.before[0]]) &&
          (!mustBeAlone || change.status != ChangeStatus::Changed))
        ops.push_back(change.before[0]);
    if (ops.empty() || (mustBeAlone && ops.size() > 1))
      return none;
    return std::ranges::min(ops, {}, [&](OpId op) { return std::pair(isCast(diff.before->ops[op]), op); });
  }

  Rewrite describe(const Visit *visit, const State &earlier, const State &later) const {
    Rewrite rewrite{.pattern = std::string(visit ? visit->patterns.back() : foldingEntry)};
    if (visit) {
      rewrite.op = locatedOp(visit->where());
      rewrite.opName = visit->opName();
    }
    rewrite.breaks = !isBroken(earlier) && isBroken(later);
    if (!earlier || !later)
      return rewrite;
    StepDiff diff = diffSteps(0, earlier, 1, later,
                              std::make_shared<const Lineage>(linkSteps(*earlier, *later, nullptr, stop)));
    quoteChanges(rewrite, diff);
    if (OpId root = rewrite.opName.empty() ? likelyRoot(diff, !visit) : none; root != none) {
      std::vector<SourcePoint> points = pointsIn(earlier->ops[root].location);
      rewrite.op = !visit ? root : points.empty() ? none : locatedOp(points[0]);
      rewrite.opName = earlier->ops[root].name;
    }
    return rewrite;
  }

  void stepThrough() {
    std::future<State> whole = std::async(std::launch::async, [&] { return stateAfter(steppable.size()); });
    State first = stateAfter(0), last = whole.get();
    if (!first)
      return fallShort("The pass fails when it is stopped early, so its rewrites cannot be told apart.");
    if (inside.isComplete && last && last->text() != step.ir->text && !isBroken(last))
      inside.notes.emplace_back("Run by itself, the pass gives other IR than it did in the pipeline. These "
                                "are the rewrites of that run.");
    if (firstCount == 0 && differ(before, first) && options.only == none) {
      add(describe(nullptr, before, first));
      inside.notes.push_back(concat("The tool does not report folds. ", foldingEntry,
                                    " is all that the pass does with no pattern at all, and each rewrite "
                                    "includes the folds that it makes possible."));
    }
    if (options.only != none) {
      for (size_t i = 0; i < steppable.size(); ++i)
        if (locatedOp(steppable[i].where()) == options.only && !isOutOfTime())
          search(i, stateAfter(i), i + 1, stateAfter(i + 1));
      return;
    }
    std::optional<Rewrite> breaking =
        isBroken(last) && !isBroken(first) ? std::optional(findBreaking(first, last)) : std::nullopt;
    search(0, first, steppable.size(), last);
    if (breaking && !sawBreak)
      add(std::move(*breaking));
    if (sawBreak && !isBroken(last))
      inside.notes.emplace_back("A later rewrite mends the IR, so the step itself verifies.");
  }

  Rewrite findBreaking(State valid, State broken) const {
    size_t low = 0, high = steppable.size();
    while (high - low > 1) {
      size_t middle = (low + high) / 2;
      State state = stateAfter(middle);
      (isBroken(state) ? high : low) = middle;
      (isBroken(state) ? broken : valid) = state;
    }
    return describe(&steppable[low], valid, broken);
  }

  /// Lists the rewrites between two states, in order.
  void search(size_t low, State earlier, size_t high, const State &later) {
    if (!differ(earlier, later) || isOutOfTime())
      return;
    if (high - low == 1)
      return add(describe(&steppable[low], earlier, later));
    size_t parts = std::min<size_t>(high - low, std::clamp(std::thread::hardware_concurrency(), 1U, 8U) + 1);
    auto cut = [&](size_t part) { return low + (high - low) * part / parts; };
    std::vector<std::future<State>> states;
    for (size_t part = 1; part < parts; ++part)
      states.push_back(std::async(std::launch::async, [&, part] { return stateAfter(cut(part)); }));
    for (size_t part = 0; part < parts; ++part) {
      State next = part + 1 < parts ? states[part].get() : later;
      search(cut(part), std::exchange(earlier, next), cut(part + 1), next);
    }
  }

  bool isOutOfTime() {
    if (!ranOut && Clock::now() - start > options.budget) {
      ranOut = true;
      fallShort(concat(
          "The time limit was reached after ", counted(inside.rewrites.size(), "rewrite"),
          ", since each costs a few runs of the pass. Raise it, ask for one op, or reduce the input."));
    }
    return ranOut;
  }

  void add(Rewrite rewrite) {
    rewrite.breaks = rewrite.breaks && !std::exchange(sawBreak, true);
    inside.rewrites.push_back(std::move(rewrite));
    if (options.onProgress)
      options.onProgress(inside);
  }

  const Analysis &analysis;
  const Step &step;
  const SteppingOptions &options;
  std::stop_token stop;
  const Stage &stage;
  ToolPtr tool;
  SnapshotPtr before;
  TempFolder folder;
  std::string input;
  PassInside inside;
  Clock::time_point start = Clock::now();

  std::string logText;
  ActionLog log;
  std::span<const Visit> steppable; ///< The greedy visits after the last conversion.
  int firstCount = 0;               ///< The attempts before those.
  bool sawBreak = false, ranOut = false;
};

} // namespace

PassInside lookInside(const Analysis &analysis, int step, const SteppingOptions &options,
                      const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  if (trace.steps[step].isInput())
    throw UserError(
        concat("Step ", step, " is an input, so there is no pass to look inside. Choose another step."));
  requireRerunnable(trace, step, "To list its patterns, the pass is run again");
  return Stepper(analysis, trace.steps[step], options, stop).run();
}

} // namespace lowerscope
