#include "passes/reproducer/Reproduce.h"

#include "core/edit/Weights.h"
#include "core/ir/SameIr.h"
#include "core/reduce/CrashBlame.h"
#include "core/source/PrintOptions.h"
#include "core/support/Error.h"
#include "core/support/Paths.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"
#include "passes/driver/PlainRun.h"
#include "passes/driver/Tool.h"
#include "passes/replay/Rerunnable.h"
#include "passes/reproducer/RunJudge.h"

namespace lowerscope {
namespace {

const Diagnostic *errorOf(const Trace &trace, int step) {
  const Diagnostic *found = nullptr;
  for (const Diagnostic &diagnostic : trace.diagnostics)
    if (trace.steps[step].status == StepStatus::Failed && diagnostic.severity == Severity::Error &&
        (!found || (found->step != step && diagnostic.step == step)))
      found = &diagnostic;
  return found;
}

/// Whether a tool's result is the recorded step, bar the secrets that its input was stripped of.
bool givesStep(const std::string &output, const IrTextPtr &step) {
  std::string result = withoutPaths(output), recorded = withoutPaths(step->text);
  return sameButForWeights(recorded, result) || showSameIr(verbatim(result), verbatim(recorded));
}

using Check = std::function<bool(Reproducer &, const ReplayPoint &, const std::string &file)>;

/// Runs the very text that will be saved, with the command that it names. If no form of it holds, the result
/// is the least revealing one.
Reproducer tryFrom(const Trace &trace, int step, const Finding *finding, const ReplayPoint &start,
                   const Check &holds, const std::stop_token &stop) {
  std::optional<Reproducer> first;
  Reproducer reproducer = describeRun(trace, step, finding, stagesOf(start.stages), stop);
  reproducer.isWholeInput = start.isWholeInput;
  reproducer.firstPass = start.stages[0].passes.empty() ? reproducer.pass : start.stages[0].passes[0].name;
  if (start.step == 0)
    reproducer.note = reductionNoteOf(trace);
  std::set<uint64_t> tried;
  auto works = [&](const std::optional<std::string> &ir) {
    if (!ir || !tried.insert(hashText(*ir)).second)
      return false;
    Redacted found = leastRevealing(*ir, [&](const std::string &form) {
      reproducer.ir = form;
      bool isSame = holds(reproducer, start, reproducerText(reproducer, "input.mlir"));
      first = first ? first : reproducer;
      return isSame;
    });
    reproducer.keep(found.kept);
    return reproducer.verified = found.holds;
  };
  // Step 0 is the input without its comments and locations.
  bool isPrinted = trace.steps[0].status == StepStatus::Done;
  std::string plain = isPrinted ? trace.steps[start.step].ir->text : textOf(trace, start);
  return works(plain) || works(textOf(trace, start)) || works(textWithWeights(trace, start))
             ? reproducer
             : first.value_or(reproducer);
}

/// Variables may hold secrets, so each goes unless the reproducer needs it.
Reproducer withFewestVariables(Reproducer reproducer, ReplayPoint start,
                               const std::function<Reproducer(const ReplayPoint &)> &attempt) {
  for (size_t stage = 0; stage < start.stages.size(); ++stage)
    for (const std::string &entry : std::vector(start.stages[stage].stage.environment)) {
      ReplayPoint fewer = start;
      std::erase(fewer.stages[stage].stage.environment, entry);
      try {
        if (Reproducer tried = attempt(fewer); tried.verified || !reproducer.verified)
          std::tie(reproducer, start) = std::pair(std::move(tried), std::move(fewer));
      } catch (const UserError &) { // The tool does not start without it.
        continue;
      }
    }
  return reproducer;
}

Reproducer firstThatHolds(const Trace &trace, int step, const Finding *finding,
                          const std::vector<ReplayPoint> &starts, const Check &holds,
                          const std::stop_token &stop) {
  auto attempt = [&](const ReplayPoint &start) { return tryFrom(trace, step, finding, start, holds, stop); };
  std::optional<Reproducer> first;
  for (const ReplayPoint &start : starts) {
    Reproducer reproducer = attempt(start);
    if (reproducer.verified)
      return withFewestVariables(std::move(reproducer), start, attempt);
    if (!first)
      first = std::move(reproducer);
  }
  if (!first)
    throw UserError(
        concat(trace.recipe.stages[trace.steps[step].stage].tool,
               " cannot run one pass by itself, and its input is not at hand. Choose an opt tool with "
               "--tool."));
  return withFewestVariables(std::move(*first), starts[0], attempt);
}

Reproducer ofStep(const Trace &trace, int step, const std::vector<ReplayPoint> &starts,
                  std::optional<Seconds> hangLimit, const std::stop_token &stop) {
  return firstThatHolds(
      trace, step, nullptr, starts,
      [&](Reproducer &reproducer, const ReplayPoint &, const std::string &file) {
        return endsAsStep(trace, step, reproducer, file, hangLimit, stop);
      },
      stop);
}

Reproducer ofFinding(const Analysis &analysis, const Report &report, const Finding &finding,
                     const std::vector<ReplayPoint> &starts, std::optional<Seconds> hangLimit,
                     const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  bool failed = trace.steps[finding.step].status != StepStatus::Done;
  if (failed && !finding.isCausedElsewhere())
    return ofStep(trace, finding.step, starts, hangLimit, stop);
  std::unique_ptr<Judge> judge = judgeOf(analysis, report, finding, hangLimit);
  return firstThatHolds(
      trace, finding.step, &finding, starts,
      [&](Reproducer &reproducer, const ReplayPoint &start, const std::string &file) {
        if (failed)
          return endsAsStep(trace, finding.step, reproducer, file, hangLimit, stop);
        if (!finding.isOfRun())
          return judge->learn({.stages = start.stages}, file, stop);
        reproducer.ir.insert(0, judge->commentsFor({}, stop));
        return judge->confirm({.stages = start.stages}, reproducerText(reproducer, "input.mlir"), stop);
      },
      stop);
}

constexpr std::string_view whyItRuns = "A reproducer is run before it is exported";

} // namespace

Reproducer describeRun(const Trace &trace, int step, const Finding *finding, std::vector<Stage> stages,
                       const std::stop_token &stop) {
  const Step &last = trace.steps[step];
  Reproducer reproducer{.stages = spelled(std::move(stages), stop),
                        .pass = !last.isInput() ? last.pass
                                : step == 0     ? "the input"
                                                : "the handover between two tools"};
  for (const Stage &stage : reproducer.stages)
    reproducer.versions.push_back(probeTool(stage, stop)->version);
  reproducer.embedsPipeline = reproducer.stages.size() == 1 && !reproducer.stages[0].pipeline.empty() &&
                              probeTool(reproducer.stages[0], stop)->has("run-reproducer");
  if (const Diagnostic *error = errorOf(trace, step))
    reproducer.expected = "error: " + error->message;
  else if (last.status != StepStatus::Done)
    reproducer.expected = trace.ending == Ending::Crashed  ? "the tool crashes with " + trace.endingDetail
                          : trace.ending == Ending::Failed ? "the tool fails without a message"
                                                           : "the tool does not end";
  else if (finding)
    reproducer.expected = concat(finding->isOfRun() ? "" : "no error, but: ", finding->explanation.headline);
  reproducer.executes = finding && finding->isOfRun();
  return reproducer;
}

bool endsAsStep(const Trace &trace, int step, Reproducer &reproducer, std::string_view text,
                std::optional<Seconds> hangLimit, const std::stop_token &stop) {
  StepStatus status = trace.steps[step].status;
  bool hangs = trace.hangsIn(step);
  std::vector<Stage> stages = reproducer.stages;
  // Aliases that are written out are not quite what the tool prints without them.
  if (status == StepStatus::Done)
    stages.back().flags = printFlags({.localScope = true}, stages.back().flags);
  ProcessResult result =
      runPlainly(text, stages, hangs ? hangLimit.value_or(usualHangLimit) : hangLimit, stop);
  LocationPool locations;
  reproducer.output = normalizePrinted(result.output, locations).text;
  reproducer.errors = stripLocations(result.errors);
  if (hangs || result.timedOut)
    return hangs && result.timedOut;
  if (status == StepStatus::Done)
    return result.status.succeeded() && givesStep(reproducer.output, trace.steps[step].ir);
  const Diagnostic *error = errorOf(trace, step);
  if (!error)
    return !result.status.succeeded() && result.status.text() == trace.endingDetail;
  return !result.status.succeeded() &&
         std::ranges::any_of(diagnosticsIn(result.errors), [&](const Diagnostic &again) {
           return again.severity == Severity::Error && gistOf(again.message) == gistOf(error->message);
         });
}

std::vector<ReplayPoint> replayPointsOf(const Trace &trace, const Finding &finding,
                                        const std::stop_token &stop) {
  Cause cause = finding.cause.value_or(Cause{finding.step});
  return replayPointsFor(
      trace, std::min(cause.accomplices.empty() ? cause.step : cause.accomplices[0], finding.step),
      finding.step, stop);
}

std::unique_ptr<Judge> judgeOf(const Analysis &analysis, const Report &report, const Finding &finding,
                               std::optional<Seconds> hangLimit) {
  return finding.isOfRun() ? runJudge(analysis, report, finding)
                           : compilerJudge(Failure::of(analysis, report, finding), hangLimit);
}

Reproducer makeReproducer(const Trace &trace, int step, std::optional<Seconds> hangLimit,
                          const std::stop_token &stop) {
  if (step == 0 && trace.steps[0].status == StepStatus::Done)
    throw UserError("Step 0 is the input, so there is no pass to reproduce. Choose a later step.");
  requireRerunnable(trace, step, whyItRuns);
  if (const Step &part = trace.steps[step]; part.status == StepStatus::Done && !part.canRunAlone())
    throw UserError(concat(part.pass, " cannot be run by itself. Choose step ", part.parent, ", ",
                           trace.steps[part.parent].pass, ", of which it is a part."));
  std::vector<ReplayPoint> starts = replayPointsFor(trace, step, step, stop);
  if (trace.steps[step].status == StepStatus::Done && starts.size() > 1) {
    // An earlier pass may have left something in the context, such as a library of transforms.
    starts.resize(1);
    if (starts[0].step > 0)
      starts.push_back(replayPointsFor(trace, 0, step, stop)[0]);
  }
  return ofStep(trace, step, starts, hangLimit, stop);
}

Reproducer reproduceFinding(const Analysis &analysis, const Report &report, const Finding &finding,
                            std::optional<Seconds> hangLimit, const std::stop_token &stop) {
  requireRerunnable(analysis.trace(), finding.step, whyItRuns);
  return ofFinding(analysis, report, finding, replayPointsOf(analysis.trace(), finding, stop), hangLimit,
                   stop);
}

Reproducer reproduceRun(const Analysis &analysis, const Report &report, const Finding *finding,
                        std::optional<Seconds> hangLimit, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  int last = finding ? finding->step : int(trace.steps.size()) - 1;
  requireRerunnable(trace, last, whyItRuns);
  std::optional<ReplayPoint> whole = wholeRun(trace, stop);
  std::vector<ReplayPoint> starts = whole ? std::vector{*whole} : replayPointsFor(trace, 0, last, stop);
  return finding ? ofFinding(analysis, report, *finding, starts, hangLimit, stop)
                 : ofStep(trace, last, starts, hangLimit, stop);
}

} // namespace lowerscope
