#include "passes/repair/Repair.h"

#include "core/compilers/Compilers.h"
#include "core/dialects/func/Names.h"
#include "core/examine/Examine.h"
#include "core/explain/Converters.h"
#include "core/ir/Liveness.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/ir/Type.h"
#include "core/opinfo/Registry.h"
#include "core/repair/PipelineEdit.h"
#include "core/source/PrintOptions.h"
#include "core/support/Error.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"
#include "core/trace/Wording.h"
#include "passes/driver/Nesting.h"
#include "passes/driver/Recorder.h"
#include "passes/driver/Tool.h"
#include "passes/replay/Rerunnable.h"
#include "passes/replay/ToolReplayer.h"

#include <mutex>

namespace lowerscope {
namespace {

using Clock = std::chrono::steady_clock;

class Search {
public:
  Search(const Analysis &analysis, const Finding &finding, Seconds budget, const std::stop_token &stop)
      : analysis(analysis), trace(analysis.trace()), finding(finding),
        cause(finding.cause.value_or(Cause{finding.step})), budget(budget), stop(stop),
        recipe(recipeToRerun(trace)),
        stageNumber(std::max(0, trace.steps[finding.step].stage - trace.steps[finding.step].isInput())),
        stage(recipe.stages[stageNumber]), tool(probeTool(stage, stop)) {}

  RepairSearch run() {
    if (!tool->runsPipelines())
      throw UserError(
          concat(stage.tool,
                 " has one pipeline, which cannot be changed. Run it with an opt tool, such as iree-opt."));
    if (isOneOf(finding.explanation.kind, {FindingKind::Nesting, FindingKind::NoPassRan}))
      return repairNesting();
    describeFailure();
    std::vector<PipelineEdit> edits = proposeEdits(failure, tool->passes);
    RepairSearch search{.proposed = int(edits.size())};
    size_t best = edits.size();
    std::mutex mutex;
    forEachInParallel(edits.size(), [&](size_t i) {
      std::optional<Fix> fix = attempt(edits[i]);
      std::scoped_lock lock(mutex);
      ++search.tried;
      if (fix && i < best) {
        best = i;
        search.fix = std::move(fix);
      }
      return !search.fix && timeLeft() > Seconds(0);
    });
    search.repaired = recipe;
    if (search.fix)
      search.repaired.stages[stageNumber] = search.fix->repaired;
    return search;
  }

private:
  Seconds timeLeft() const { return budget - (Clock::now() - start); }

  RepairSearch repairNesting() const {
    RepairSearch search{.repaired = recipe, .tried = 1, .proposed = 1};
    std::optional<Renesting> nested = renest(*tool, stage, trace.steps[finding.step].ir,
                                             finding.explanation.kind == FindingKind::NoPassRan, stop);
    if (!nested)
      return search;
    search.repaired.stages[stageNumber] = nested->stage;
    if (Trace again = record(search.repaired, {.passTimeout = budget}, stop);
        again.ending == Ending::Finished && again.steps.size() > 1)
      search.fix = {stageNumber, nested->stage, nested->summary};
    return search;
  }

  /// As the user wrote them; or as the tool spells them out, where they are flags or stand for many.
  std::vector<PlannedPass> listStage() const {
    std::vector<PlannedPass> written = tool->plan(stage);
    bool isSpelledOut = written.size() == listPasses(stage.pipeline).size() &&
                        std::ranges::all_of(written, [&](const PlannedPass &pass) {
                          return tool->passes.contains(pass.name);
                        });
    if (isSpelledOut || !tool->has("dump-pass-pipeline"))
      return written;
    std::vector<std::string> flags = printFlags({.dumpsPipeline = true}, tool->pipelineFlags(stage));
    std::string said = runToEnd(tool->command("/dev/null", stage, flags), stop, timeLeft()).errors;
    size_t begin = said.find(concat(usualTopOp, '('));
    std::vector<PlannedPass> printed =
        begin == npos ? written : listPrintedPasses(said.substr(begin, said.rfind(')') + 1 - begin));
    // The tool prints every option, where the user wrote a few.
    if (std::ranges::equal(printed, written, {}, &PlannedPass::name, &PlannedPass::name))
      for (size_t i = 0; i < printed.size(); ++i)
        printed[i].options = written[i].options;
    // A pass without a name cannot be asked for again.
    return printed.empty() ||
                   std::ranges::any_of(
                       printed, [&](const PlannedPass &pass) { return !tool->passes.contains(pass.name); })
               ? written
               : printed;
  }

  void describeFailure() {
    failure.passes = listStage();
    const std::vector<PlannedPass> &passes = failure.passes;
    startingIr.assign(passes.size() + 1, nullptr);
    bool passFailed = finding.severity == Severity::Error && !trace.steps[finding.step].isInput();
    failure.failing = passFailed ? 0 : passes.size();
    int next = 0;
    for (const Step &step : trace.steps) {
      if (step.stage != stageNumber || step.parent != none || step.isInput())
        continue;
      // A step that has no pass here belongs to one that stands for many.
      auto pass = std::ranges::find(passes.begin() + next, passes.end(), step.pass, &PlannedPass::name);
      auto many = std::find_if(passes.begin() + next, pass,
                               [&](const PlannedPass &other) { return !tool->passes.contains(other.name); });
      int index = std::min<int>(many - passes.begin(), int(passes.size()) - 1);
      if (!startingIr[index])
        startingIr[index] = trace.steps[step.before].ir;
      next = many == pass && pass != passes.end() ? index + 1 : index;
      if (step.number == trace.outermost(cause.step))
        failure.guilty = index;
      if (passFailed && step.number == trace.outermost(finding.step))
        failure.failing = index;
    }
    if (cause.step == 0)
      failure.guilty = failure.failing;
    if (OpRef op = cause.op ? cause.op : OpRef{finding.step, finding.op}) {
      SnapshotPtr snapshot = analysis.plainSnapshot(op.step);
      failure.op = snapshot->ops[op.op].name;
      failure.isElementwise = countElementwiseOperands(snapshot->ops[op.op]) > 0;
      failure.guiltyMadeOp = cause.step > 0 && birthOf(analysis, op, stop).step == cause.step;
    }
  }

  /// A function or a loop is mended, and stays.
  bool opMustGo() const {
    return !opInfo(failure.op).is(Trait::Function) && !opInfo(failure.op).is(Trait::Terminator) &&
           isOneOf(finding.explanation.kind,
                   {FindingKind::Unconverted, FindingKind::NotBufferized, FindingKind::Materialization,
                    FindingKind::Leftover, FindingKind::UnknownDialect});
  }

  /// Runs only what the edit changes, on the recorded IR.
  ProcessResult runTail(const PipelineEdit &edit) const {
    int from = edit.taken == none ? edit.position : std::min(edit.position, edit.taken);
    while (from > 0 && !startingIr[from])
      --from;
    std::vector<PlannedPass> passes = edit.applyTo(failure.passes);
    passes.erase(passes.begin(), passes.begin() + from);
    TempFolder folder;
    const IrTextPtr &ir = startingIr[from] ? startingIr[from] : trace.steps[0].ir;
    return runToEnd(tool->command(folder.add("step.mlir", ir->text), stage,
                                  printFlags({.localScope = true, .oneThread = true},
                                             {tool->pipelineFlag(stage, passes)})),
                    stop, std::max(Seconds(1), std::min(timeLeft(), budget / 6)));
  }

  std::optional<Fix> attempt(PipelineEdit edit) const {
    ProcessResult result = runTail(edit);
    // A pass does not say beforehand what it runs on, but the tool refuses the wrong nesting before it
    // starts.
    if (edit.taken == none && wording::speaksOfNesting(result.errors)) {
      edit.pass.anchor = edit.pass.anchor.empty() ? Anchor{std::string(func::functionOp)} : Anchor();
      result = runTail(edit);
    }
    if (result.timedOut || !result.status.succeeded() ||
        (isLeftover() && opMustGo() && contains(result.output, failure.op + ' ')))
      return std::nullopt;
    Fix fix{stageNumber,
            stage.with(tool->spell(stage, edit.applyTo(failure.passes)), tool->flagsBesidePasses(stage)),
            edit.describe(failure.passes)};
    return works(fix) ? std::optional(fix) : std::nullopt;
  }

  bool isLeftover() const {
    return isOneOf(finding.explanation.kind, {FindingKind::Leftover, FindingKind::UnknownDialect});
  }

  bool works(const Fix &fix) const try {
    Recipe repaired = recipe;
    repaired.stages[stageNumber] = fix.repaired;
    Analysis again(std::make_shared<const Trace>(record(repaired, {.passTimeout = budget}, stop)),
                   toolReplayer());
    throwIfStopped(stop);
    const Trace &now = again.trace();
    if (now.ending != Ending::Finished)
      return false;
    // A pass that has lost the ops that it runs on has been evaded and not satisfied.
    const std::string &failed = trace.steps[finding.step].pass;
    if (std::ranges::count(now.steps, failed, &Step::pass) == 0 && !trace.steps[finding.step].isInput())
      return false;
    SnapshotPtr end = again.plainSnapshot(int(now.steps.size()) - 1);
    if (functionsOf(*end).empty() && !functionsOf(*analysis.plainSnapshot(finding.step)).empty())
      return false;
    std::vector<bool> live = liveOps(*end);

    for (OpId op = 0; op < end->ops.size(); ++op) {
      const Op &left = end->ops[op];
      // An op that stays, but now works on scalars, has been lowered.
      bool isCulprit = opMustGo() && left.name == failure.op &&
                       (!failure.isElementwise || left.info->broadcasting != Broadcasting::None ||
                        isLeftover() || looksShaped(end->results(op)[0].type));
      if (live[op] && (isCulprit || (left.is(Trait::UncheckedCast) && !hadCasts())))
        return false;
    }
    return std::ranges::none_of(examineBriefly(again, stop).findings, [](const Finding &other) {
      return isOneOf(other.explanation.kind,
                     {FindingKind::Leftover, FindingKind::ImpossibleCast, FindingKind::NoPassRan});
    });
  } catch (const UserError &) { // The tool refuses the pipeline.
    return false;
  }

  bool hadCasts() const {
    return trace.steps[finding.step].counts.byDialect.contains(std::string(builtin::dialect)) &&
           !isLeftover();
  }

  const Analysis &analysis;
  const Trace &trace;
  const Finding &finding;
  Cause cause;
  Seconds budget;
  std::stop_token stop;
  Clock::time_point start = Clock::now();
  Recipe recipe;
  int stageNumber;
  const Stage &stage;
  ToolPtr tool;
  PipelineFailure failure;
  std::vector<IrTextPtr> startingIr; ///< By pass, where it is known.
};

} // namespace

std::string RepairSearch::describeFailure() const {
  return tried < proposed ? concat("No repair was found in the time allowed: ", tried, " of ", proposed,
                                   " insertions and moves were tried.")
                          : concat("None of ", proposed, " insertions and moves of one pass repairs it.");
}

bool mayBeRepaired(const Trace &trace, const Finding &finding) {
  if (finding.isOfRun() || compilerOfDriver(trace.recipe.stages[trace.steps[finding.step].stage].tool))
    return false;
  if (finding.explanation.kind == FindingKind::NoPassRan)
    return trace.provenance != Provenance::Dumps;
  return finding.step > 0 && trace.provenance != Provenance::Dumps &&
         (finding.severity == Severity::Error || finding.explanation.kind == FindingKind::Leftover);
}

RepairSearch searchRepair(const Analysis &analysis, const Finding &finding, Seconds budget,
                          const std::stop_token &stop) {
  requireRerunnable(analysis.trace(), finding.step, "Searching for a repair runs the compiler");
  return Search(analysis, finding, budget, stop).run();
}

} // namespace lowerscope
