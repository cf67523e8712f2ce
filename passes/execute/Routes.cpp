#include "passes/execute/Routes.h"

#include "core/execute/Edits.h"
#include "core/execute/PlainRoute.h"
#include "core/source/ToolFlags.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/PlainRun.h"
#include "passes/driver/Tool.h"
#include "passes/execute/Runner.h"
#include "passes/reduce/Starts.h"

namespace lowerscope {
namespace {

bool isTorch(std::string_view ir) {
  return contains(ir, "!torch.") || contains(ir, "tm_tensor.");
}

/// The locations lead back to the step's lines, and the runner's own ops pass through.
ProcessResult runPasses(std::string_view ir, Stage stage, std::string pipeline, const std::stop_token &stop,
                        bool isGeneric = false) {
  stage.pipeline = std::move(pipeline);
  stage.flags.emplace_back("--mlir-print-debuginfo");
  if (!hasFlag(stage, "allow-unregistered-dialect"))
    stage.flags.emplace_back("--allow-unregistered-dialect");
  if (isGeneric)
    stage.flags.emplace_back("--mlir-print-op-generic");
  return runPlainly(ir, spelled({stage}, stop), loweringLimit, stop);
}

} // namespace

Routes::Routes(const Trace &trace, const std::stop_token &stop) : weights(trace), trace(trace) {
  torch.tool = findProgram("torch-mlir-opt").empty() ? "" : "torch-mlir-opt";
  for (const Stage &stage : trace.recipe.stages)
    if (trace.isTrusted && !findProgram(stage.tool).empty())
      if (ToolPtr tool = probeTool(stage, stop);
          tool->pipelines.contains("torch-backend-to-linalg-on-tensors-backend-pipeline"))
        torch = stage.with("", tool->otherFlags(stage));
}

StepText Routes::textOf(int step, const std::stop_token &stop) const {
  StepText text{trace.steps[step].ir->text, trace.recipe.stages[trace.steps[step].stage]};
  if (!contains(text.ir, "__elided__") || !trace.isTrusted || !trace.source)
    return text;
  // Large constants were elided from the dumps, so the passes up to here run again on all of the input.
  std::optional<std::string> input = textWithWeights(trace, {.isWholeInput = true});
  std::vector<Start> starts = startsFor(trace, 0, step, stop);
  if (!input || starts.empty() || starts[0].isWholeInput)
    return text;
  std::vector<Stage> stages = spelled(stagesOf(starts[0].stages), stop);
  stages.back().flags.emplace_back("--mlir-print-local-scope");
  if (ProcessResult again = runPlainly(*input, stages, {}, stop); again.status.succeeded())
    text.ir = std::move(again.output);
  return text;
}

std::vector<Route> Routes::opinionsOn(std::string_view ir) const {
  std::vector<Route> opinions;
  // TOSA has no unsigned integers, and the backend takes them for signed ones.
  if (contains(ir, "!torch.") && !contains(ir, "],ui") && !torch.tool.empty())
    opinions.push_back(Route::TorchToTosa);
  if (hasIree())
    opinions.push_back(Route::Iree);
  return opinions;
}

bool Routes::hasStaticCopy(std::string_view ir) {
  return containsAny(ir, {"torch.aten.", "torch.operator", "tosa."});
}

bool Routes::isIndependent(Route route, std::string_view ir) {
  // IREE has torch-mlir's conversion to linalg built in.
  return route == Route::TorchToTosa || (route == Route::Iree && !isTorch(ir));
}

bool Routes::needs(std::string_view pass) {
  for (std::string_view part : {route::fromTorch, route::fromTosa, route::fromSpirv, route::toCheckable,
                                route::bufferizer, route::toLoops, route::toLlvm})
    if (std::ranges::count(listPasses(part), pass, &PlannedPass::name) > 0)
      return true;
  return false;
}

Stage Routes::readerOf(const StepText &text, const std::stop_token &stop) const {
  if (isTorch(text.ir) && !torch.tool.empty())
    return torch;
  ToolPtr tool =
      trace.isTrusted && !findProgram(text.stage.tool).empty() ? probeTool(text.stage, stop) : nullptr;
  return tool && tool->runsPipelines() ? text.stage.with("", tool->otherFlags(text.stage)) : Stage();
}

std::optional<std::string> Routes::inGenericForm(const StepText &text, const std::stop_token &stop) const {
  ProcessResult result = runPasses(text.ir, readerOf(text, stop), "", stop, true);
  return result.status.succeeded() ? std::optional(std::move(result.output)) : std::nullopt;
}

std::optional<Draft> Routes::draftOf(const StepText &text, const Snapshot *source,
                                     const std::stop_token &stop) const try {
  std::optional<std::string> generic = inGenericForm(text, stop);
  if (!generic)
    return std::nullopt;
  Draft draft = readDraft(*generic, source);
  draft.keepsLocations = true;
  return draft;
} catch (const UserError &) {
  return std::nullopt;
}

Lowered Routes::leaveTorch(const std::string &ir, Route route, const std::stop_token &stop) const {
  if (torch.tool.empty())
    return {"", "torch steps need torch-mlir-opt, which is not on PATH"};
  Lowered result;
  auto attempt = [&](const std::string &text, std::string_view prelude, std::string_view tidy) {
    bool isTosa = route == Route::TorchToTosa;
    ProcessResult run = runPasses(text, torch,
                                  concat(prelude, tidy == "cse" ? "" : "canonicalize,",
                                         isTosa ? "func.func(convert-torch-to-tosa)" : route::fromTorch, ',',
                                         tidy, ",torch-func-backend-type-conversion,", tidy,
                                         ",func.func(torch-finalizing-backend-type-conversion)",
                                         isTosa ? "" : ",func.func(tm-tensor-bufferize,tm-tensor-to-loops)"),
                                  stop);
    bool isDone = run.status.succeeded() && !contains(run.output, "!torch.");
    result = isDone ? Lowered{std::move(run.output)}
                    : Lowered{"", concat(std::filesystem::path(torch.tool).filename().string(),
                                         " cannot lower it: ", firstComplaint(run))};
    return isDone;
  };

  // Each attempt shares more of torch-mlir's folds with the pipeline than the one before.
  if (std::optional<Draft> draft =
          route == Route::Plain && contains(ir, "torch.aten.") ? draftOf({ir}, nullptr, stop) : std::nullopt;
      draft && addBarriers(*draft))
    for (std::string_view prelude : {"", "func.func(torch-decompose-complex-ops),"})
      if (attempt(draft->text(), prelude, "cse"))
        return result;
  bool isConverting = contains(ir, "torch_c.from_") || contains(ir, "torch_c.to_i") ||
                      (contains(ir, "torch_c.") && !contains(ir, watchOp)) || !contains(ir, "!torch.");
  std::string_view prelude = isConverting              ? ""
                             : contains(ir, "\"onnx.") ? "torch-onnx-to-torch-backend-pipeline,"
                                                       : "torchdynamo-export-to-torch-backend-pipeline,";
  // canonicalize gives casts the locations of other ops, and some conversions read a constant's data.
  if (!attempt(ir, prelude, "cse") && !attempt(ir, prelude, "canonicalize") && weights.bytes > 0)
    attempt(weights.attachedTo(ir), prelude, "canonicalize");
  return result;
}

Lowered Routes::staticCopy(const StepText &text, std::string_view entry, const Shapes &shapes,
                           const std::stop_token &stop) const {
  std::optional<Draft> draft = hasStaticCopy(text.ir) ? draftOf(text, nullptr, stop) : std::nullopt;
  if (!draft || !writeShapes(*draft, entry, shapes))
    return {"", "no copy of it with static shapes can be made"};
  ProcessResult refined = runPasses(draft->text(), readerOf(text, stop),
                                    isTorch(text.ir) ? "torch-shape-refinement-pipeline,canonicalize"
                                                     : "func.func(tosa-infer-shapes)",
                                    stop);
  if (!refined.status.succeeded())
    return {"", "these shapes cannot be written into it: " + firstComplaint(refined)};
  return isTorch(text.ir) ? leaveTorch(refined.output, Route::StaticCopy, stop)
                          : Lowered{std::move(refined.output)};
}

std::shared_ptr<const Lowered> Routes::lower(const StepText &text, Route route, std::string_view entry,
                                             const Shapes &shapes, const std::stop_token &stop) const {
  std::string key = concat(int(route), ' ', entry, ' ', join(shapes | std::views::transform(shapeText), " "));
  return lowered.get(hashText(text.ir, hashText(key)), [&] {
    return std::make_shared<const Lowered>(route == Route::StaticCopy ? staticCopy(text, entry, shapes, stop)
                                           : isTorch(text.ir)         ? leaveTorch(text.ir, route, stop)
                                                                      : Lowered{text.ir});
  });
}

std::optional<std::string> Routes::translate(const StepText &text, int attempt,
                                             const std::stop_token &stop) const {
  // Generic form outlives most changes of syntax between versions. TOSA has changed its very operands.
  constexpr int ofTosa = 4;
  if (attempt > (contains(text.ir, "tosa.") ? ofTosa : 0))
    return std::nullopt;
  return lowered
      .get(hashText(text.ir, hashText(concat("translation ", attempt))),
           [&] {
             if (attempt == 0)
               return std::make_shared<const Lowered>(Lowered{inGenericForm(text, stop).value_or("")});
             std::optional<Draft> draft = attempt <= ofTosa / 2 ? draftOf(text, nullptr, stop) : std::nullopt;
             ProcessResult result =
                 runPasses(draft && addBarriers(*draft) ? draft->text() : text.ir, readerOf(text, stop),
                           std::string(route::fromTosa), stop, attempt % 2 == 0);
             return std::make_shared<const Lowered>(
                 Lowered{result.status.succeeded() ? std::move(result.output) : ""});
           })
      ->ir;
}

} // namespace lowerscope
