#include "passes/execute/Routes.h"

#include "core/execute/PlainRoute.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"
#include "passes/driver/PlainRun.h"
#include "passes/driver/Tool.h"
#include "passes/execute/Runners.h"
#include "passes/reduce/Starts.h"

namespace lowerscope {

static bool isTorch(std::string_view ir) {
  return contains(ir, "!torch.") || contains(ir, "tm_tensor.");
}

Routes::Routes(const Trace &trace, std::stop_token stop) : trace(trace), stop(std::move(stop)) {
  torch.tool = findProgram("torch-mlir-opt").empty() ? "" : "torch-mlir-opt";
  for (const Stage &stage : trace.recipe.stages)
    if (trace.isTrusted && !findProgram(stage.tool).empty())
      if (ToolPtr tool = probeTool(stage, this->stop);
          tool->pipelines.contains("torch-backend-to-linalg-on-tensors-backend-pipeline"))
        torch = stage.with("", tool->otherFlags(stage));
}

std::string Routes::textOf(int step) const {
  Start here{step};
  std::string text = lowerscope::textOf(trace, here), whole = textWithWeights(trace, here).value_or(text);
  if (!contains(text, "__elided__") || !trace.isTrusted || !trace.source)
    return whole;
  // Large constants were elided from the dumps, so the passes up to here run again on all of the input.
  std::optional<std::string> input = textWithWeights(trace, {.isWholeInput = true});
  std::vector<Start> starts = startsFor(trace, 0, step, stop);
  if (!input || starts.empty() || starts[0].isWholeInput)
    return whole;
  std::vector<Stage> stages = spelled(stagesOf(starts[0].stages), stop);
  stages.back().flags.emplace_back("--mlir-print-local-scope");
  ProcessResult again = runPlainly(*input, stages, {}, stop);
  return again.status.succeeded() ? again.output + whole.substr(text.size()) : whole;
}

std::vector<Route> Routes::opinionsOn(std::string_view ir) const {
  std::vector<Route> opinions;
  if (contains(ir, "!torch.") && !torch.tool.empty())
    opinions.push_back(Route::TorchToTosa);
  if (hasIree())
    opinions.push_back(Route::Iree);
  return opinions;
}

bool Routes::isIndependent(Route route, std::string_view ir) {
  // IREE has torch-mlir's conversion to linalg built in.
  return route == Route::TorchToTosa || !isTorch(ir);
}

bool Routes::needs(std::string_view pass) {
  for (std::string_view part : {route::fromTorch, route::fromTosa, route::toCheckable, route::bufferizer,
                                route::toLoops, route::toLlvm})
    if (std::ranges::count(listPasses(part), pass, &PlannedPass::name) > 0)
      return true;
  return false;
}

std::pair<std::string, std::string> Routes::leaveTorch(const std::string &ir, Route route) const {
  if (torch.tool.empty())
    return {"", "torch steps need torch-mlir-opt, which is not on PATH"};
  std::string prelude = contains(ir, "torch_c.") || !contains(ir, "!torch.") ? ""
                        : contains(ir, "\"onnx.") ? "torch-onnx-to-torch-backend-pipeline,"
                                                  : "torchdynamo-export-to-torch-backend-pipeline,";
  std::string_view conversion = route == Route::Plain ? route::fromTorch : "func.func(convert-torch-to-tosa)";
  std::string problem;
  // canonicalize gives casts the locations of other ops, and may hide a fault, so it is the last resort.
  for (std::string_view tidy : {"cse", "canonicalize"}) {
    Stage stage = torch;
    stage.pipeline = concat(
        prelude, tidy == "cse" ? "" : "canonicalize,", conversion, ',', tidy,
        ",torch-func-backend-type-conversion,", tidy, ",func.func(torch-finalizing-backend-type-conversion)",
        route == Route::Plain ? ",func.func(tm-tensor-bufferize,tm-tensor-to-loops)" : "");
    stage.flags.emplace_back("--mlir-print-debuginfo");
    ProcessResult result = runPlainly(ir, spelled({stage}, stop), loweringLimit, stop);
    if (result.status.succeeded() && !contains(result.output, "!torch."))
      return {std::move(result.output), ""};
    problem = concat(std::filesystem::path(torch.tool).filename().string(),
                     " cannot lower it: ", firstComplaint(result));
  }
  return {"", problem};
}

std::optional<std::string> Routes::inGenericForm(const std::string &ir, const Stage &stage) const {
  if (!trace.isTrusted || findProgram(stage.tool).empty() || !probeTool(stage, stop)->runsPipelines())
    return reprint(ir, Stage(), {"--mlir-print-op-generic", "--mlir-print-debuginfo"}, stop);
  return reprint(ir, stage, {"--mlir-print-op-generic", "--mlir-print-debuginfo"}, stop);
}

StepResult Routes::run(const std::string &ir, const Stage &stage, Route route, const Trial &trial,
                       ProgramRun *whole, bool withChecks) const {
  StepResult result{.route = route};
  if (route == Route::Iree) {
    // Its TOSA is of another version, whose custom form differs.
    result.plain =
        runWithIree(contains(ir, "tosa.") ? inGenericForm(ir, stage).value_or(ir) : ir, trial, stop);
    result.checked.message = "IREE has no run-time checks";
  } else if (auto [lowered, problem] = isTorch(ir) ? leaveTorch(ir, route) : std::pair(ir, std::string());
             !problem.empty()) {
    result.plain.message = problem;
  } else {
    result.plain = runEmbedded(lowered, trial, false, stop);
    // Generic form outlives most changes of syntax between versions.
    if (result.plain.message.starts_with(unreadable) && !isTorch(ir))
      if (std::optional<std::string> generic = inGenericForm(ir, stage))
        if (ProgramRun again = runEmbedded(lowered = *generic, trial, false, stop);
            !again.message.starts_with(unreadable))
          result.plain = std::move(again);
    bool hung = result.plain.state == ProgramRun::Stopped && result.plain.stop == ProgramRun::Hang;
    if (withChecks && result.plain.state != ProgramRun::NotRun && !hung)
      result.checked = runEmbedded(lowered, trial, true, stop);
    if (hung || (result.checked.state == ProgramRun::Stopped && result.checked.stop == ProgramRun::Hang))
      result.checked = {.message = "it would take too long"};
  }

  if (std::optional<Mismatch> found =
          result.plain.state == ProgramRun::Finished ? findMismatch(trial, result.plain) : std::nullopt)
    result.mismatch = std::make_shared<const Mismatch>(std::move(*found));
  if (result.plain.state != ProgramRun::NotRun)
    result.verdict = result.mismatch || result.stoppedRun() ? Verdict::Differs : Verdict::Agrees;
  if (whole)
    *whole = result.plain;
  result.plain.outputs = result.checked.outputs = {};
  return result;
}

} // namespace lowerscope
