#include "passes/reduce/Reduce.h"

#include "core/analysis/Ancestry.h"
#include "core/edit/Functions.h"

#include "core/compilers/Compilers.h"
#include "core/dialects/hal/Executables.h"
#include "core/dispatch/FunctionLines.h"
#include "core/ir/Reader.h"
#include "core/reduce/CrashBlame.h"
#include "core/source/PrintOptions.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"
#include "core/trace/Wording.h"
#include "passes/driver/PlainRun.h"
#include "passes/driver/Recorder.h"
#include "passes/driver/Tool.h"
#include "passes/replay/ReplayPoint.h"
#include "passes/replay/Rerunnable.h"
#include "passes/reproducer/Judge.h"
#include "passes/reproducer/Reproduce.h"

namespace lowerscope {
namespace {

class Reducing {
public:
  Reducing(const Analysis &analysis, const Report &report, const Finding *finding,
           const ReduceOptions &options, std::stop_token stop)
      : analysis(analysis), trace(analysis.trace()), finding(finding), options(options),
        stop(std::move(stop)), judge(finding ? judgeOf(analysis, report, *finding, options.passTimeout)
                                             : scriptJudge(options.script)) {}

  ReducedCase run() {
    if (options.toDispatch)
      return extractDispatch();
    Candidate first = begin();
    ReducerSetup setup{.test = [&](const Candidate &candidate,
                                   const std::string &text) { return judge->test(candidate, text, stop); },
                       .onProgress = options.onProgress,
                       .focus = focus(),
                       .keepsPipeline = !finding || isWholeCompiler};
    ReducedCase result{.opsBefore = trace.steps[0].counts.total, .passesBefore = passesOf(trace)};
    Reduced reduced;
    do {
      reduced = reduce(first, setup, stop);
      result.attempts += reduced.attempts;
      result.isMinimal = reduced.isMinimal;
      finish(reduced.best, result);
    } while (!result.reproducer.verified && !stop.stop_requested() && judge->slowDown());
    result.passesAfter = isWholeCompiler ? result.passesBefore : countPasses(reduced.best);
    if (finding)
      result.finding = withCrashBlame(reduced.best.module);
    return result;
  }

private:
  static int passesOf(const Trace &run) {
    return run.notRun.size() + std::ranges::count_if(run.steps, [](const Step &step) {
             return !step.isInput() && step.parent == none;
           });
  }

  /// Passes that stay as flags or as named pipelines are known only to the tool.
  int countPasses(const Candidate &best) const {
    if (!start.isWholeInput || !finding || stop.stop_requested() ||
        finding->explanation.kind == FindingKind::Hang)
      return best.countPasses();
    return passesOf(record(recipeOfText(best.module.text(), stagesOf(best.stages)),
                           {.passTimeout = options.passTimeout}, {}));
  }

  /// The latest start that shows the finding, with as little beside its ops as that takes.
  Candidate begin() {

    std::vector<ReplayPoint> starts =
        finding ? replayPointsOf(trace, *finding, stop) : std::vector<ReplayPoint>();
    if (!finding)
      starts.push_back(wholeRun(trace, stop).value_or(ReplayPoint{.stages = {{trace.recipe.stages[0]}}}));
    // Step 0 is the same input, in which the ops under suspicion can be found.
    if (isWholeCompiler && !starts.empty())
      starts.insert(starts.begin(), {.stages = starts.back().stages});
    for (bool isHeavy : {false, true})
      for (const ReplayPoint &place : starts) {
        start = place;
        std::optional<std::string> text = isHeavy ? textWithWeights(trace, start) : textOf(trace, start);
        std::optional<Candidate> candidate = text ? candidateOf(*text) : std::nullopt;
        if (candidate && judge->learn(*candidate, candidate->module.text(), stop))
          return std::move(*candidate);
        if (candidate && start.isWholeInput && contains(*text, "loc(")) {
          candidate->module.keepsLocations = true;
          if (judge->learn(*candidate, candidate->module.text(), stop))
            return std::move(*candidate);
        }
      }
    throw UserError(
        finding ? "The finding did not show again when its passes were run by themselves, so there is "
                  "nothing to keep. If it comes and goes, give a script that tests for it with --test."
                : "The script must exit with 0 for the whole input, in generic form, and does not.");
  }

  /// It is kept whole: without its bindings and its export it would fail too, but be no dispatch.
  ReducedCase extractDispatch() {
    std::vector<Dispatch> dispatches = locateDispatches(trace, stop);
    const Dispatch *failing = finding && mayBeReducedToDispatch(trace, *finding)
                                  ? dispatchAt(dispatches, finding->step, finding->line)
                                  : nullptr;
    std::optional<std::string> text = failing ? hal::executableSourceOf(analysis, *failing) : std::nullopt;
    std::optional<ReplayPoint> whole = wholeRun(trace, stop);
    if (!text || !whole)
      throw UserError(
          "The finding does not show in the code generation of a dispatch. Reduce the model instead.");
    start = *whole;
    std::ranges::copy(routeNamed("ireeKernel"), std::back_inserter(start.stages[0].stage.flags));
    std::optional<Candidate> candidate = candidateOf(*text);
    if (!candidate || !judge->learn(*candidate, candidate->module.text(), stop))
      throw UserError(concat('@', failing->name,
                             " does not fail so when it is compiled by itself. Reduce the model instead."));
    ReducedCase result{.opsBefore =
                           trace.steps[trace.steps[trace.outermost(finding->step)].before].counts.total,
                       .passesBefore = passesOf(trace)};
    result.passesAfter = result.passesBefore;
    result.attempts = 1;
    result.dispatch = failing->name;
    result.finding = *finding;
    finish(*candidate, result);
    return result;
  }

  std::optional<Candidate> candidateOf(const std::string &text) const {
    std::optional<std::string> generic =
        reprint(text, start.stages[0].stage, printFlags({.generic = true, .locations = true}), stop);
    if (!generic)
      return std::nullopt;
    // The user's own locations hide those that the parser would give.
    return Candidate{
        readMutableModule(*generic, start.isWholeInput ? nullptr : analysis.plainSnapshot(start.step).get()),
        start.stages,
        finding && !wording::speaksOfCheck(finding->message) &&
            (finding->severity != Severity::Error || finding->isOfRun() ||
             isOneOf(finding->explanation.kind,
                     {FindingKind::Unconverted, FindingKind::Legalize, FindingKind::Materialization}))};
  }

  std::set<OpId> focus() const {
    if (!finding || start.isWholeInput)
      return {};
    std::vector<OpRef> suspects{{finding->step, finding->op}, finding->cause ? finding->cause->op : OpRef()};
    std::ranges::transform(finding->related, std::back_inserter(suspects), &Mention::op);
    std::set<OpId> ops;
    for (OpRef suspect : suspects)
      ops.insert(suspect ? followOp(analysis, suspect, start.step, stop) : none);
    ops.erase(none);
    return ops;
  }

  /// The original's message has the original's sizes and names.
  void quoteOwnError(Reproducer &reproducer, const std::stop_token &patience) const {
    if (!reproducer.expected.starts_with("error: ") || std::ranges::none_of(reproducer.expected, isDigit))
      return;
    std::vector<Diagnostic> said =
        diagnosticsIn(runPlainly(reproducer.ir, reproducer.stages, options.passTimeout, patience).errors);
    if (auto error = std::ranges::find(said, Severity::Error, &Diagnostic::severity); error != said.end())
      reproducer.expected = "error: " + stripLocations(error->message);
  }

  /// Custom form reads better, but an op's parser may not take what its printer gives.
  void finish(const Candidate &best, ReducedCase &result) const {
    std::string generic = best.module.text();
    std::vector<std::string> flags = printFlags({.locations = best.module.keepsLocations});
    std::string custom = reprint(generic, best.stages[0].stage, flags, {}).value_or(generic);
    result.opsAfter = countOps(*readIr(verbatim(custom))).total;
    Reproducer &reproducer = result.reproducer =
        describeRun(trace, finding ? finding->step : 0, finding, stagesOf(best.stages), {});
    reproducer.note = result.isMinimal ? describeReduction(result.opsBefore, result.opsAfter)
                      : result.dispatch.empty()
                          ? ""
                          : "One dispatch of a model, as it was before code generation.";
    if (!finding)
      reproducer.expected = "the script accepts it";
    else if (finding->isOfRun()) // Its headline has the lines and values of the original.
      reproducer.expected = finding->message.empty() ? "the program gives other values than those below"
                                                     : "the program stops: " + finding->message;
    // After a stop there is time for one quick run, but not to wait for a hang.
    bool waits = !stop.stop_requested() || !finding || finding->explanation.kind != FindingKind::Hang;
    std::stop_token patience = stop.stop_requested() ? std::stop_token() : stop;
    reproducer.ir = leastRevealing(custom, [](const std::string &) { return true; }).ir;
    reproducer.wasRun = waits;
    try {
      std::string comments = judge->commentsFor(best, patience);
      auto fileOf = [&](const std::string &ir) { return concat(comments, trim(ir), '\n'); };
      reproducer.ir = fileOf(reproducer.ir);
      for (const std::string &form : {custom, generic}) {
        Redacted found = leastRevealing(form, [&](const std::string &ir) {
          Reproducer tried = reproducer;
          tried.ir = fileOf(ir);
          return waits && judge->confirm(best, reproducerText(tried, "input.mlir"), patience);
        });
        if (!found.holds)
          continue;
        std::tie(reproducer.ir, reproducer.verified) = std::pair(fileOf(found.ir), true);
        reproducer.keep(found.kept);
        return quoteOwnError(reproducer, patience);
      }
    } catch (const Cancelled &) {
      reproducer.wasRun = false;
    }
  }

  Finding withCrashBlame(const MutableModule &module) const {
    Finding blamed = *finding;
    if (start.isWholeInput || !isOneOf(blamed.explanation.kind, {FindingKind::Crash, FindingKind::Hang}) ||
        stop.stop_requested())
      return blamed;
    std::vector<OpId> ops;
    walk(module.root, [&](const MutableOp &op) { ops.push_back(op.source); });
    std::erase(ops, none);
    blameCrashOnRemainingOps(blamed, analysis, start.step, ops, {});
    return blamed;
  }

  const Analysis &analysis;
  const Trace &trace;
  const Finding *finding;
  const ReduceOptions &options;
  std::stop_token stop;
  std::unique_ptr<Judge> judge;
  bool isWholeCompiler = !probeTool(trace.recipe.stages[0], stop)->runsPipelines();
  ReplayPoint start;
};

} // namespace

Recipe recipeOf(const ReducedCase &reduced, const std::string &name) {
  return recipeOfText(reproducerText(reduced.reproducer, name), reduced.reproducer.stages, name);
}

std::optional<Seconds> passTimeoutFor(const ReducedCase &reduced, std::optional<Seconds> usersLimit) {
  return reduced.finding && reduced.finding->explanation.kind == FindingKind::Hang
             ? usersLimit.value_or(usualHangLimit)
             : usersLimit;
}

bool mayBeReduced(const Trace &trace, const Finding &finding) {
  return trace.steps[0].status == StepStatus::Done &&
         !isOneOf(finding.explanation.kind,
                  {FindingKind::NoPassRan, FindingKind::NotRun, FindingKind::RouteDiffers,
                   FindingKind::Divergence, FindingKind::RecordingDiffers}) &&
         std::ranges::count(trace.notices, finding.explanation.kind, &Notice::kind) == 0;
}

bool mayBeReducedToDispatch(const Trace &trace, const Finding &finding) {
  return compilerOfDriver(trace.recipe.stages[0].tool) && mayBeReduced(trace, finding) &&
         trace.steps[finding.step].status != StepStatus::Done &&
         std::ranges::any_of(
             findFunctionLines(*trace.steps[finding.step].ir), [&](const FunctionLines &function) {
               return !function.kernelModule.empty() && finding.line >= function.lines.begin &&
                      finding.line < function.lines.end;
             });
}

bool mayBeExported(const Trace &trace, const Finding &finding) {
  return (finding.severity == Severity::Error && finding.explanation.kind != FindingKind::RecordingDiffers) ||
         mayBeReduced(trace, finding);
}

ReducedCase reduceFinding(const Analysis &analysis, const Report &report, const Finding *finding,
                          const ReduceOptions &options, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  if (trace.steps[0].status != StepStatus::Done)
    throw UserError(
        "The tool refuses the input itself. Only IR that verifies can be reduced: correct it first.");
  if (!options.script.empty())
    finding = nullptr;
  else if (!finding || !mayBeReduced(trace, *finding))
    throw UserError(
        "Nothing failed and nothing is suspicious, so there is nothing to reduce. For a hang, give "
        "--pass-timeout, and for a wrong result, --execute. For anything else that should be kept, give a "
        "script with --test.");
  requireRerunnable(trace, finding ? finding->step : 0, "Reducing runs the compiler many times");
  if (!trace.source && !probeTool(trace.recipe.stages[0], stop)->runsPipelines())
    throw UserError(concat(trace.recipe.stages[0].tool,
                           " cannot run one pass by itself, and dumps hold neither its input nor its flags. "
                           "Give its command, or an opt tool with --tool."));
  return Reducing(analysis, report, finding, options, stop).run();
}

} // namespace lowerscope
