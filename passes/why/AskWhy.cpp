#include "passes/why/AskWhy.h"

#include "core/analysis/Selector.h"
#include "core/examine/Examine.h"
#include "core/explain/Blame.h"
#include "core/explain/Declines.h"
#include "core/explain/ScriptBlame.h"
#include "core/explain/Symptom.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/ir/SameIr.h"
#include "core/source/PrintOptions.h"
#include "core/support/Error.h"
#include "core/why/Copies.h"
#include "passes/driver/PlainRun.h"
#include "passes/driver/Recorder.h"
#include "passes/driver/Tool.h"
#include "passes/editor/EditedInput.h"
#include "passes/probe/PassProbe.h"
#include "passes/replay/ToolReplayer.h"
#include "passes/why/Remarks.h"
#include "passes/why/SimilarOps.h"

namespace lowerscope {
namespace {

/// The opt tool for a step, which for a whole compiler is another program. Nothing where none may be run.
std::optional<Stage> optToolOf(const Trace &trace, const Step &step, const std::stop_token &stop) try {
  return trace.isTrusted && !trace.isComparison
             ? std::optional(readerFor(trace.recipe.stages[step.stage], stop))
             : std::nullopt;
} catch (const UserError &) {
  return std::nullopt;
}

std::vector<Reason> askBufferization(const Question &question) {
  const Trace &trace = question.analysis.trace();
  std::vector<std::optional<Stage>> tools;
  for (const Step &step : trace.steps)
    if (step.stage >= tools.size())
      tools.resize(step.stage + 1, optToolOf(trace, step, question.stop));
  auto bufferizes = [&](const Step &step) {
    const std::optional<Stage> &stage = tools[step.stage];
    ToolPtr tool = stage ? probeTool(*stage, question.stop) : nullptr;
    return tool && tool->docs.contains(step.pass) &&
           bufferization::canMark(tool->docs.find(step.pass)->second);
  };
  return explainCopies(question, bufferizes, [&](int number) -> std::optional<bufferization::Decisions> {
    const Step &step = trace.steps[number];
    Stage stage = tools[step.stage].value_or(Stage());
    SnapshotPtr before = question.analysis.plainSnapshot(step.before);
    auto runWith = [&](const std::string &options, bool isGeneric) -> IrTextPtr {
      std::vector<PlannedPass> passes = step.passes();
      for (PlannedPass &pass : passes)
        pass.options = options;
      std::optional<std::string> result = reprint(
          before->text(), stage,
          printFlags(
              {.generic = isGeneric, .locations = true, .localScope = true, .oneThread = true},
              {probeTool(stage, question.stop)->pipelineFlag(trace.recipe.stages[step.stage], passes)}),
          question.stop);
      LocationPool locations;
      return result ? std::make_shared<const IrText>(normalizePrinted(*result, locations)) : nullptr;
    };
    // A log may lack the options, and the analysis counts only under those that give the recorded step.
    bool areKnown = trace.provenance != Provenance::Dumps || !step.options.empty();
    for (const std::string &options : areKnown ? std::vector{step.options} : bufferization::likelyOptions()) {
      IrTextPtr result = areKnown ? step.ir : runWith(options, false);
      if (IrTextPtr marked = result && showSameIr(result, step.ir)
                                 ? runWith(bufferization::withMarking(options), true)
                                 : nullptr) {
        bufferization::Decisions decisions = bufferization::readMarks(*readIr(marked), *before);
        decisions.options = options;
        decisions.located = areKnown ? nullptr : result;
        return decisions;
      }
    }
    return std::nullopt;
  });
}

struct Decliner {
  int step = none;
  bool failedAtOther = false; ///< It failed at another op of the dialect, and may not be meant for this one.
};

/// The step that was to lower the op and did not, or none.
Decliner declinerOf(const Question &question) {
  const Analysis &analysis = question.analysis;
  const Trace &trace = analysis.trace();
  int last = failedOrLastStep(trace);
  OpRef end = question.sameOpIn(last);
  SnapshotPtr snapshot = analysis.plainSnapshot(last);
  if (!end || isAuxiliary(*snapshot, end.op) || isTerminator(*snapshot, end.op) ||
      snapshot->ops[end.op].is(Trait::Function) || snapshot->ops[end.op].is(Trait::Module))
    return {};
  // A pass that fails names only the first op that it cannot lower.
  for (const Finding &finding : examineBriefly(analysis, question.stop).findings)
    if (OpRef left = declinedOpOf(analysis, finding, question.stop);
        left && finding.cause &&
        analysis.plainSnapshot(left.step)->ops[left.op].dialect() == snapshot->ops[end.op].dialect() &&
        question.sameOpIn(left.step))
      return {finding.cause.value_or(Cause()).step, question.sameOpIn(left.step) != left};
  return {blameSurvivor(analysis, end, question.stop).value_or(Cause{none}).step};
}

std::vector<Reason> askConversion(const Question &question);

/// Runs the op alone through the failed pass and those after it. Nothing if it fails in that same pass.
std::optional<std::vector<Reason>> askLaterPasses(const Question &question, const Step &failed, OpId op) {
  const Trace &trace = question.analysis.trace();
  std::string stopped = concat("The run stopped at another op, in ", failed.pass, ". ");
  std::vector<Reason> untried{
      {.kind = "not-reached",
       .explanation = stopped + "It was not tried whether that pass or a later one lowers this one."}};
  try {
    std::string name(question.analysis.plainSnapshot(failed.before)->ops[op].name);
    std::vector<Stage> stages = stagesAfter(trace, failed.before, question.stop);
    std::optional<Probe> probe = PassProbe(trace, failed, op, question.stop).alone();
    if (!probe)
      return untried;
    Analysis alone(std::make_shared<const Trace>(
                       record(recipeOfText(probe->textFor(name), stages, "alone.mlir"), {}, question.stop)),
                   toolReplayer());
    throwIfStopped(question.stop);
    const Trace &tried = alone.trace();
    if (tried.ending == Ending::BadInput)
      return untried;
    if (tried.ending != Ending::Finished && tried.notRun.size() >= trace.notRun.size())
      return std::nullopt;
    for (const Step &step : tried.steps)
      if (step.parent == none && step.status == StepStatus::Done &&
          std::ranges::count(alone.plainSnapshot(step.number)->ops, name, &Op::name) == 0)
        return std::vector<Reason>{
            {.kind = "not-reached",
             .explanation =
                 concat(stopped, step.pass, " comes later, and replaces this one when it is alone."),
             .evidence = Evidence::Exact}};
    std::vector<Reason> reasons =
        askConversion({alone, {0, selectByIdOrName(alone, 0, name).back()}, question.stop});
    if (reasons.empty())
      return untried;
    reasons[0].explanation = concat(stopped, "Alone, this one gets further: ", reasons[0].explanation);
    return reasons;
  } catch (const UserError &) {
    return untried;
  }
}

std::vector<Reason> askConversion(const Question &question) {
  const Analysis &analysis = question.analysis;
  auto [step, failedAtOther] = declinerOf(question);
  OpRef op = step <= 0 ? OpRef() : question.sameOpIn(analysis.trace().steps[step].before);
  if (!op)
    return {};
  const Step &pass = analysis.trace().steps[step];
  Decline decline = analysis.decline(step, op.op, true, question.stop);
  // Then it is only still there because the pass was rolled back.
  if (decline.lowersAlone && pass.status != StepStatus::Done)
    return {{.kind = "rolled-back",
             .explanation = concat(pass.pass, " lowers this op when it is alone. Here the pass failed at "
                                              "another op, and undid its work or never came to this one."),
             .evidence = Evidence::Exact}};
  if (failedAtOther && pass.status != StepStatus::Done && decline.patterns.empty() && !decline.nearest &&
      !analysis.trace().notRun.empty())
    if (std::optional<std::vector<Reason>> later = askLaterPasses(question, pass, op.op))
      return *later;
  Reason reason{.kind = decline.patterns.empty() && !decline.nearest ? "no-pattern" : "declined",
                .explanation = describeDecline(decline, analysis.trace(), step,
                                               analysis.plainSnapshot(op.step)->ops[op.op]),
                .evidence = Evidence::Exact};
  if (reason.explanation.empty())
    reason = {.kind = "unconverted",
              .explanation =
                  concat(pass.pass, " left it as it was. It is not known which patterns it tried.")};
  for (std::string &pattern : decline.patterns)
    reason.patterns.push_back({std::move(pattern)});
  if (decline.nearest)
    std::tie(reason.before, reason.after) = std::pair(decline.nearest->wrong, decline.nearest->right);
  std::vector<Reason> reasons{reason};
  if (!decline.nearest && !decline.lowersAlone && analysis.trace().isTrusted)
    std::ranges::move(findSimilarOps(analysis.trace(), pass, op.op, question.stop),
                      std::back_inserter(reasons));
  return reasons;
}

std::vector<Reason> askMaker(const Question &question) {
  const Analysis &analysis = question.analysis;
  Cause maker = blameCreator(analysis, question.op, question.stop);
  if (maker.step == 0)
    return {};
  const Step &step = analysis.trace().steps[maker.step];
  Reason reason{.kind = "made",
                .explanation = concat(step.pass, " made it in step ", step.number),
                .evidence = Evidence::Inferred};
  if (std::optional<Link> source = mainSource(*analysis.lineage(step.number, question.stop),
                                              *analysis.plainSnapshot(step.before), maker.op.op)) {
    reason.explanation += ", out of " + question.name({step.before, source->before});
    reason.related.push_back(question.mention({step.before, source->before}, "source"));
    reason.evidence = source->evidence;
  }
  reason.explanation += '.';
  return {reason};
}

std::vector<Reason> askHandles(const Question &question) {
  const Step &step = question.analysis.trace().steps[question.op.step];
  if (!step.script || step.script->handles.empty())
    return {};
  constexpr size_t mostListed = 24;
  Reason reason{.kind = "handles",
                .explanation = concat(step.pass, ", ", shortPlace(step.script->where), ". ",
                                      describeHandles(question.analysis, step.number)),
                .evidence = Evidence::Exact};
  for (const Handle &handle : step.script->handles)
    for (std::vector<OpRef> ops = payloadOf(question.analysis, step.number, handle);
         OpRef op : ops | std::views::take(mostListed))
      reason.related.push_back(question.mention(op, handle.name));
  return {reason};
}

} // namespace

Answer askWhy(const Analysis &analysis, OpRef op, const SourceRoots &roots, const std::stop_token &stop) {
  Question question{analysis, op, stop};
  Answer answer{op};
  auto add = [&](std::vector<Reason> reasons) {
    std::ranges::move(reasons, std::back_inserter(answer.reasons));
  };
  if (op) {
    add(askConversion(question));
    add(askBufferization(question));
    for (const WhyRule &rule : Registered<WhyRule>::all())
      add(rule.ask(question));
    add(askMaker(question));
  }
  add(findRemarks(question));
  add(askHandles(question));
  if (!optToolOf(analysis.trace(), analysis.trace().steps[op.step], stop))
    answer.notes.emplace_back(
        "The compiler was not asked. Name its opt tool with --tool, or allow a trace's own with --trust.");

  std::optional<Definitions> definitions;
  for (Reason &reason : answer.reasons)
    if (!reason.patterns.empty())
      (definitions ? *definitions : definitions.emplace(roots, stop)).describe(reason.patterns);
  return answer;
}

} // namespace lowerscope
