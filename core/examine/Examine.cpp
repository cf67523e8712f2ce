#include "core/examine/Examine.h"

#include "core/dialects/func/Names.h"
#include "core/execute/RunFinding.h"
#include "core/explain/Blame.h"
#include "core/explain/Checks.h"
#include "core/explain/Declines.h"
#include "core/explain/FailingOp.h"
#include "core/explain/Legality.h"
#include "core/explain/Limits.h"
#include "core/explain/ScriptBlame.h"
#include "core/explain/Symptom.h"
#include "core/reduce/CrashBlame.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"

#include <algorithm>
#include <array>

namespace lowerscope {
namespace {

/// Beyond this many, diagnostics are only counted, and can be read in the tool's output.
constexpr int mostDescribed = 200;

/// The same mistake of the same pass, whether it shows in many ops or was made on many.
bool haveOneCause(const Finding &a, const Finding &b) {
  if (a.severity != b.severity || a.explanation.kind != b.explanation.kind ||
      a.cause.has_value() != b.cause.has_value())
    return false;
  if (!a.cause || !b.cause || !a.cause->origin || !b.cause->origin)
    return a.step == b.step && a.explanation.headline == b.explanation.headline;
  const InputOp &one = a.cause->origin->input, &other = b.cause->origin->input;
  auto rule = [](std::string words) {
    std::erase_if(words, isDigit);
    return words;
  };
  return a.cause->step == b.cause->step &&
         (one.isSameAs(other) ||
          (one.name == other.name && rule(a.explanation.headline) == rule(b.explanation.headline)));
}

/// A pattern may say what is wrong with an op, and its driver then says that the op was not converted.
bool joinMessages(std::vector<Finding> &findings, Finding &later) {
  auto earlier = std::ranges::find_if(findings, [&](const Finding &one) {
    return later.op != none && one.step == later.step && one.op == later.op &&
           one.severity == later.severity && one.message != later.message;
  });
  if (earlier == findings.end())
    return false;
  if (earlier->explanation.kind == FindingKind::Error && later.explanation.kind != FindingKind::Error) {
    if (later.explanation.isVague)
      later.explanation.headline = earlier->explanation.headline;
    std::tie(earlier->explanation, earlier->cause, earlier->related) =
        std::tie(later.explanation, later.cause, later.related);
  }
  earlier->explanation.notes.push_back(concat(
      "The compiler also says: ", shorten(later.message.substr(0, later.message.find(": %")), 300), '.'));
  earlier->fullMessage += '\n' + later.fullMessage;
  return true;
}

void addOrGroup(std::vector<Finding> &findings, Finding finding) {
  auto group =
      std::ranges::find_if(findings, [&](const Finding &earlier) { return haveOneCause(earlier, finding); });
  if (group == findings.end())
    return findings.push_back(std::move(finding));
  group->count += finding.count;
  if (finding.op != none)
    group->alike.push_back({{finding.step, finding.op}, std::move(finding.origin)});
}

/// The printer falls back to generic form for an op that does not verify.
bool fellBackToGenericForm(const Analysis &analysis, const Step &step) {
  auto genericFunctions = [&](int number) {
    SnapshotPtr snapshot = analysis.plainSnapshot(number);
    return std::ranges::count_if(snapshot->ops, [](const Op &op) {
      return op.isGeneric && op.hasRegions() && (!op.symbol.empty() || op.is(Trait::Module));
    });
  };
  return genericFunctions(step.number) > genericFunctions(step.before);
}

class Examiner {
public:
  Examiner(const Analysis &analysis, std::stop_token stop)
      : analysis(analysis), trace(analysis.trace()), stop(std::move(stop)) {}

  Report run() {
    report.outcome = judge();
    if (report.outcome == Outcome::Crash || report.outcome == Outcome::Hang)
      addDeath();
    if (trace.ending == Ending::Mismatch)
      addMismatch();
    addDiagnostics(Severity::Error);
    addDiagnostics(Severity::Warning);
    bool failed = report.outcome != Outcome::Ok && report.outcome != Outcome::Incomplete;
    if (failed && (report.findings.empty() || report.findings[0].severity != Severity::Error))
      addSilentFailure();
    if (report.outcome == Outcome::Ok && trace.steps.size() == 1 && !trace.notRun.empty())
      addIdlePipeline();
    if (report.outcome == Outcome::Ok)
      for (Finding &finding : findSilentFaults(analysis, stop))
        addOrGroup(report.findings, std::move(finding));
    else if (failed)
      addEarlierFaults();
    for (Finding &finding : report.findings)
      completeCause(finding);
    for (const Notice &notice : trace.notices)
      report.findings.push_back(
          {.severity = Severity::Warning,
           .step = failedOrLastStep(trace),
           .explanation = {.kind = notice.kind, .headline = notice.headline, .advice = notice.advice}});
    if (report.outcome == Outcome::Ok && std::ranges::any_of(trace.notices, [](const Notice &notice) {
          return isOneOf(notice.kind, {FindingKind::ProgramFailed, FindingKind::NeedsTool});
        }))
      report.outcome = Outcome::Incomplete;
    return std::move(report);
  }

private:
  Outcome judge() const {
    switch (trace.ending) {
    case Ending::Finished:
      return Outcome::Ok;
    case Ending::BadInput:
      return Outcome::BadInput;
    case Ending::Crashed:
      return Outcome::Crash;
    case Ending::TimedOut:
      return Outcome::Hang;
    case Ending::Running:
    case Ending::Stopped:
    case Ending::Mismatch:
      return Outcome::Incomplete;
    case Ending::Failed:
      break;
    }
    auto error = std::ranges::find(trace.diagnostics, Severity::Error, &Diagnostic::severity);
    return error == trace.diagnostics.end() ? Outcome::Error : classify(*error);
  }

  Outcome classify(const Diagnostic &error) const {
    if (trace.ending == Ending::BadInput)
      return Outcome::BadInput;
    if (wording::speaksOfLegality(error.message) || wording::speaksOfCheck(error.message))
      return Outcome::Legalize;
    bool invalid = error.step > 0 && fellBackToGenericForm(analysis, trace.steps[error.step]);
    return invalid ? Outcome::Verifier : Outcome::Error;
  }

  void completeCause(Finding &finding) const {
    if (!finding.cause && finding.severity == Severity::Error && finding.step > 0 &&
        trace.steps[finding.step].status != StepStatus::Done && !trace.steps[finding.step].isInput())
      finding.cause = blameRefusal(analysis, finding, stop);
    blameScriptOp(
        analysis, finding, [&](int step) { return trace.steps[step].status != StepStatus::Done; }, stop);
  }

  void addDeath() {
    auto interrupted = std::ranges::find(trace.steps, StepStatus::Interrupted, &Step::status);
    bool inPass = interrupted != trace.steps.end(), crashed = report.outcome == Outcome::Crash;
    std::string who = inPass ? interrupted->pass : "The tool",
                said = crashed ? wording::crashCauseIn(trace.output) : "";
    int step = inPass ? interrupted->number : failedOrLastStep(trace);
    OpRef suspect{step, inPass && !said.empty() ? guessOpOfCrash(*analysis.plainSnapshot(step), said) : none};
    Finding finding =
        findingAt(analysis, suspect,
                  {.kind = kindNamed(outcomeName(report.outcome)),
                   .headline = said.empty() ? concat(who, crashed ? " crashed with " : " was stopped after ",
                                                     trace.endingDetail, '.')
                                            : concat(who, " crashed: ", shorten(said, 300))},
                  stop);
    std::tie(finding.severity, finding.message, finding.fullMessage) =
        std::tuple(Severity::Error, said.empty() ? trace.endingDetail : said, trace.output);
    if (suspect)
      finding.explanation.notes.emplace_back(
          "The op is a guess: it is the only one that has all that the message names.");
    finding.explanation.advice =
        inPass ? "The step shows the IR that the pass was given."
        : trace.provenance == Provenance::Dumps
            ? "The log does not say in which pass: this is the last one that ended. "
              "--mlir-print-ir-before-all would tell."
            : "No pass was running: the tool was reading its input or writing its output.";
    if (inPass)
      finding.cause = Cause{.step = finding.step, .origin = finding.origin, .op = suspect};
    if (inPass && !reductionNoteOf(trace).empty()) {
      auto all = std::views::iota(0, int(analysis.plainSnapshot(0)->ops.size()));
      blameCrashOnRemainingOps(finding, analysis, 0, {all.begin(), all.end()}, stop);
    }
    report.findings.push_back(std::move(finding));
  }

  /// A pass that trips over such a fault has only exposed it.
  void addEarlierFaults() {
    for (Finding &fault : findFaultyOps(analysis, stop)) {
      Finding &failure = report.findings[0];
      if (failure.cause && fault.step < failure.cause->step && leadsTo(analysis, fault, failure, stop))
        failure.cause =
            Cause{.step = fault.step,
                  .origin = fault.origin,
                  .op = {fault.step, fault.op},
                  .reason = "It still verified there, but was wrong already. " + fault.explanation.headline};
      addOrGroup(report.findings, std::move(fault));
    }
  }

  void addMismatch() {
    report.findings.push_back(
        {.step = int(trace.steps.size()) - 1,
         .message = trace.endingDetail,
         .explanation = {
             .kind = FindingKind::RecordingDiffers,
             .headline = "The recording is not what the tool did: " + trace.endingDetail,
             .advice =
                 "Trust the tool's own output. The steps differ from it where a part of the command was left "
                 "out, or where a pass changed IR outside the op that it ran on, which no dump of that op "
                 "shows. "
                 "If it is neither, this is a fault of Lowerscope: please report it."}});
  }

  void addIdlePipeline() {
    const PlannedPass &first = trace.notRun[0];
    Explanation out{.kind = FindingKind::NoPassRan,
                    .headline = concat("No pass ran: the input has no ", join(first.anchor, " > "), " for ",
                                       first.name, " to run on."),
                    .advice = concat("Check the op that the passes are nested under, such as ",
                                     func::functionOp, "(...).")};
    SnapshotPtr input = analysis.plainSnapshot(0);
    auto elsewhere = first.anchor.empty() ? input->ops.end()
                                          : std::ranges::find(input->ops, first.anchor.back(), &Op::name);
    Anchor path;
    for (OpId op = elsewhere == input->ops.end() ? none : OpId(elsewhere - input->ops.begin());
         op != none && input->ops[op].parent != none; op = input->ops[op].parent)
      path.emplace(path.begin(), input->ops[op].name);
    if (!path.empty() && path != first.anchor) {
      out.headline = concat("No pass ran: ", first.name, " is nested for ", join(first.anchor, " > "),
                            ", and the input has that op at ", join(path, " > "), '.');
      out.advice = concat("A pipeline names each op on the way down, as in ",
                          spellPipeline(pipelineOf({{.name = first.name, .anchor = path}}), true), '.');
    }
    report.findings.push_back({.severity = Severity::Warning, .explanation = std::move(out)});
  }

  void addSilentFailure() {
    Finding finding{
        .step = failedOrLastStep(trace), .message = trace.endingDetail, .fullMessage = trace.output};
    std::string who = trace.failedStep() > 0 ? trace.steps[finding.step].pass : "The tool";
    finding.explanation = {.kind = FindingKind::Error,
                           .headline = concat(who, trace.provenance == Provenance::Dumps
                                                       ? " failed. The dumps hold no message."
                                                       : " failed without saying why.")};
    report.findings.insert(report.findings.begin(), std::move(finding));
  }

  Finding describe(const Diagnostic &diagnostic) const {
    Finding finding = locateSymptom(analysis, diagnostic, stop);
    if (diagnostic.severity != Severity::Error) {
      finding.explanation.kind = FindingKind::CompilerWarning;
      return finding;
    }
    const Step &step = trace.steps[finding.step];
    Outcome kind = classify(diagnostic);
    finding.explanation.kind = kindNamed(outcomeName(kind));
    finding.explanation.advice = generalAdvice(kind, step, diagnostic);
    if (kind == Outcome::BadInput)
      finding.cause = Cause{.step = 0, .origin = finding.origin};
    if (kind == Outcome::Verifier)
      finding.cause = blameInvalidOp(analysis, finding, stop);

    if (kind == Outcome::Error && step.status == StepStatus::Failed && !step.isInput())
      finding.cause = blameRefusal(analysis, finding, stop);
    if (wording::speaksOfNesting(diagnostic.message))
      explainNesting(finding, diagnostic);
    else if (step.isInput() && step.number > 0)
      explainRefusedHandover(analysis, finding, stop);
    else if (wording::speaksOfCheck(diagnostic.message))
      explainFailedCheck(analysis, diagnostic, finding, stop);
    else if (kind == Outcome::Legalize || wording::speaksOfLoopBuffers(diagnostic.message))
      explainIllegalOp(analysis, diagnostic, finding, stop);
    else if (kind != Outcome::BadInput || !diagnostic.currentOperation().empty() ||
             wording::isAboutOp(diagnostic.message))
      explainSymptom(analysis, diagnostic, finding, stop);
    return finding;
  }

  /// A pass that the tool refuses to start has no step of its own.
  void explainNesting(Finding &finding, const Diagnostic &diagnostic) const {
    std::string pass = trace.steps[finding.step].status != StepStatus::Done ? trace.steps[finding.step].pass
                       : trace.notRun.empty()                               ? "A pass"
                                                                            : trace.notRun[0].name;
    finding.explanation = {.kind = FindingKind::Nesting,
                           .headline =
                               concat(pass, " is nested under ", wording::opNameIn(diagnostic.message),
                                      ", and cannot run on that op."),
                           .advice = "A pass runs on the op that stands around it in the pipeline. "
                                     "--suggest, or Find a repair, looks for the right nesting and runs it."};
    finding.cause = trace.steps[finding.step].status == StepStatus::Done ? std::nullopt
                                                                         : std::optional(Cause{finding.step});
  }

  /// A pass that ran another says once more that it has failed.
  bool onlyPassesOn(const Diagnostic &error) const {
    if (wording::onlyReportsFailure(error.message) &&
        (trace.ending == Ending::Crashed ||
         &error != &*std::ranges::find(trace.diagnostics, Severity::Error, &Diagnostic::severity)))
      return true;
    return error.step > 0 &&
           std::ranges::any_of(trace.diagnostics.data(), &error, [&](const Diagnostic &earlier) {
             return earlier.severity == Severity::Error && earlier.step > trace.steps[error.step].before &&
                    earlier.step < error.step;
           });
  }

  void addDiagnostics(Severity severity) {
    for (const Diagnostic &diagnostic : trace.diagnostics) {
      if (diagnostic.severity != severity || (severity == Severity::Error && onlyPassesOn(diagnostic)))
        continue;
      if (described++ < mostDescribed) {
        if (Finding finding = describe(diagnostic); !joinMessages(report.findings, finding))
          addOrGroup(report.findings, std::move(finding));
      } else if (auto same = std::ranges::find(report.findings, diagnostic.message, &Finding::message);
                 same != report.findings.end()) {
        ++same->count;
      }
    }
  }

  std::string generalAdvice(Outcome kind, const Step &step, const Diagnostic &diagnostic) const {
    const std::string &tool = trace.recipe.stages[step.stage].tool;
    if (kind == Outcome::Verifier)
      return concat("The IR verified before ", step.pass,
                    " and does not after it. Invalid IR is printed in generic form.");
    if (kind == Outcome::Legalize)
      return concat(step.pass,
                    " could not convert this op. It may need another pass first, or the tool may not support "
                    "it with these types.");
    if (kind != Outcome::BadInput && !step.isInput())
      return {};
    if (step.number > 0)
      return concat("The stage before handed this op to ", tool,
                    ", which cannot read it. It must be lowered before the handover, or the next tool must "
                    "know its dialect.");
    if (wording::speaksOfUnknownDialect(diagnostic.message))
      return concat(
          tool,
          " does not know this dialect. Choose the tool that does, such as torch-mlir-opt or iree-opt.");
    return concat(
        tool, " refuses the input, so no pass ran. Correct the marked line, or choose the tool and version "
              "that the file was written for.");
  }

  const Analysis &analysis;
  const Trace &trace;
  std::stop_token stop;
  Report report;
  int described = 0;
};

} // namespace

Report examine(const Analysis &analysis, const std::stop_token &stop) {
  Report report = examineWithoutResults(analysis, stop);
  if (analysis.trace().savedResults)
    addResults(report, analysis, analysis.trace().savedResults, stop);
  return report;
}

Report examineWithoutResults(const Analysis &analysis, const std::stop_token &stop) {
  constexpr size_t mostAsked = 3; // Each takes a few runs of the tool.
  Report report = examineBriefly(analysis, stop);
  for (Finding &finding : report.findings | std::views::take(mostAsked))
    explainDecline(analysis, finding, stop);
  return report;
}

Report examineBriefly(const Analysis &analysis, const std::stop_token &stop) {
  return Examiner(analysis, stop).run();
}

} // namespace lowerscope
