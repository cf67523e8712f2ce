#include "passes/why/Remarks.h"

#include "core/explain/Symptom.h"
#include "core/source/PrintOptions.h"
#include "core/support/Error.h"
#include "core/support/Parallel.h"
#include "core/trace/DumpLog.h"
#include "passes/driver/Tool.h"

namespace lowerscope {
namespace {

using Remarks = std::vector<std::pair<OpRef, std::string>>;

/// Runs the pass again, on text in which every op has a place of its own. Nothing where it cannot be.
std::optional<Remarks> askAgain(const Analysis &analysis, const Step &step, const std::stop_token &stop) try {
  const Trace &trace = analysis.trace();
  if (!trace.isTrusted || trace.isComparison || step.passes().empty() ||
      step.status == StepStatus::Interrupted || trace.steps[step.before].isMissing)
    return std::nullopt;
  Stage stage = trace.recipe.stages[step.stage];
  ToolPtr tool = probeTool(stage, stop);
  if (!tool->runsPipelines())
    return std::nullopt;
  std::erase_if(stage.flags, [](const std::string &flag) {
    return flag.starts_with("-") && contains(flag, "remarks-filter") && contains(flag, "=");
  });
  std::vector<std::string> flags{tool->pipelineFlag(stage, step.passes()), "-o", "/dev/null"};
  if (tool->has("remarks-filter"))
    flags.emplace_back("--remarks-filter=.*");
  SnapshotPtr before = analysis.plainSnapshot(step.before);
  constexpr Seconds patience{30};
  TempFolder folder;
  ProcessResult result = runToEnd(
      tool->command(folder.add("step.mlir", before->text()), stage, printFlags({.oneThread = true}, flags)),
      stop, patience);
  if (result.timedOut || result.status.succeeded() != (step.status == StepStatus::Done))
    return std::nullopt;
  Remarks remarks;
  for (const Diagnostic &said : diagnosticsIn(result.errors))
    if (said.severity == Severity::Remark)
      remarks.emplace_back(OpRef{step.before, before->opAt(said.where.line, said.where.column)},
                           said.message);
  return remarks;
} catch (const UserError &) {
  return std::nullopt;
}

Remarks recordedIn(const Analysis &analysis, int step, const std::stop_token &stop) {
  constexpr size_t mostPlaced = 200;
  Remarks remarks;
  for (const Diagnostic &said : analysis.trace().diagnostics)
    if (said.severity == Severity::Remark && said.step == step && remarks.size() < mostPlaced) {
      Finding placed = locateSymptom(analysis, said, stop);
      remarks.emplace_back(OpRef{placed.step, placed.op}, said.message);
    }
  return remarks;
}

} // namespace

std::vector<Reason> findRemarks(const Question &question) {
  constexpr size_t mostAsked = 24, mostListed = 100;
  const Analysis &analysis = question.analysis;
  const Trace &trace = analysis.trace();
  std::vector<int> steps = question.op ? trace.route(0, question.op.step) : std::vector{question.op.step};
  std::erase(steps, 0);
  std::vector<std::optional<Remarks>> found(steps.size());
  forEachInParallel(std::min(steps.size(), mostAsked), [&](size_t i) {
    found[steps.size() - 1 - i] = askAgain(analysis, trace.steps[steps[steps.size() - 1 - i]], question.stop);
    return true;
  });

  std::vector<Reason> reasons;
  for (size_t i = 0; i < steps.size(); ++i) {
    std::optional<Remarks> &remarks = found[i];
    for (const auto &[op, message] : remarks ? *remarks : recordedIn(analysis, steps[i], question.stop))
      if (reasons.size() < mostListed &&
          (!question.op || (op && followOp(analysis, question.op, op.step, question.stop) == op.op)))
        reasons.push_back(
            {.kind = "remark",
             .explanation = concat(trace.steps[steps[i]].pass, " remarks: ", message),
             .evidence = Evidence::Exact,
             .related = op ? std::vector{question.mention(op, "remark")} : std::vector<Mention>()});
  }
  return reasons;
}

} // namespace lowerscope
