#include "passes/probe/PassProbe.h"

#include "core/dialects/func/Names.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/patterns/ActionLog.h"
#include "core/source/PrintOptions.h"
#include "core/source/ToolFlags.h"
#include "core/support/Error.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"
#include "core/trace/Wording.h"
#include "passes/driver/PlainRun.h"

#include <future>

namespace lowerscope {

PassProbe::PassProbe(const Trace &trace, const Step &step, OpId op, std::stop_token stop)
    : trace(trace), step(step), before(readIr(trace.steps[step.before].ir)), op(op), stop(std::move(stop)),
      stage(trace.recipe.stages[step.stage]), tool(probeTool(stage, this->stop)) {
  if (!tool->runsPipelines() || step.passes().empty())
    throw UserError(concat(stage.tool, " cannot run ", step.pass, " by itself."));
  stage = withPasses(stage.with(stage.pipeline, tool->otherFlags(stage)), step.passes());
}

std::optional<Probe> PassProbe::alone() const {
  std::optional<std::string> generic = reprint(
      before->text(), stage, printFlags({.generic = true, .locations = true, .localScope = true}), stop);
  LocationPool locations;
  return generic
             ? Probe::ofTwin(*readIr(std::make_shared<const IrText>(normalizePrinted(*generic, locations))),
                             subject())
             : std::nullopt;
}

std::vector<std::string> PassProbe::patternsOn(std::string_view ir, std::string_view name,
                                               const std::string &place, std::string *errors) const {
  constexpr Seconds patience{60};
  TempFolder folder;
  std::string file = folder.add("step.mlir", ir);
  std::vector<std::string> flags{tool->pipelineFlag(stage, step.passes()), "--log-actions-to=-", "-o",
                                 "/dev/null"};
  if (!place.empty())
    flags.push_back(concat("--log-mlir-actions-filter=", file, ':', place));
  if (!hasFlag(stage, "allow-unregistered-dialect"))
    flags.emplace_back("--allow-unregistered-dialect");
  ProcessResult result = runToEnd(
      tool->command(
          file, stage,
          printFlags({.generic = true, .localScope = true, .oneThread = true, .assumesVerified = true},
                     flags)),
      stop, patience);
  if (result.timedOut || result.status.signal != 0)
    throw UserError(concat(step.pass, " did not end, and so left no log of its patterns."));
  if (errors)
    *errors = std::move(result.errors);
  std::vector<std::string> patterns;
  for (const Visit &visit : readActionLog(result.output).visits)
    for (std::string_view pattern : visit.opName() == name ? visit.patterns : std::vector<std::string_view>())
      if (std::ranges::count(patterns, pattern) == 0)
        patterns.emplace_back(pattern);
  return patterns;
}

std::map<int, std::string> PassProbe::lower(const std::vector<Probe> &probes,
                                            const std::vector<std::string> &names) const {
  std::map<int, std::string> results = ProbeRunner({.stages = {stage}}, 0, {}, stop).results(probes);
  std::erase_if(results, [&](const auto &entry) {
    SnapshotPtr result = readIr(verbatim(entry.second));
    auto works = [&](OpId id) {
      const Op &made = result->ops[id];
      return !made.is(Trait::Module) && !made.is(Trait::Function) && !isTerminator(*result, id) &&
             !isAuxiliary(*result, id);
    };
    return std::ranges::count(result->ops, names.at(entry.first), &Op::name) > 0 ||
           std::ranges::none_of(std::views::iota(0, int(result->ops.size())), works);
  });
  return results;
}

std::string PassProbe::findOtherPass(const Probe &probe) const {
  const OpInfo &info = *subject().info;
  std::vector<std::string> others;
  for (const std::vector<std::string> *listed :
       {&info.converters, &info.dialect->partialConverters, &info.dialect->converters})
    std::ranges::copy_if(*listed, std::back_inserter(others), [&](const std::string &pass) {
      return tool->passes.contains(pass) &&
             std::ranges::count(trace.steps, pass, &Step::pass) +
                     std::ranges::count(trace.notRun, pass, &PlannedPass::name) +
                     std::ranges::count(others, pass) ==
                 0;
    });
  forEachInParallel(others.size(), [&](size_t i) {
    auto lowersUnder = [&](Anchor anchor) {
      return !ProbeRunner({.stages = {withPasses(stage, {{.name = others[i], .anchor = std::move(anchor)}})}},
                          0, {std::string(subject().name)}, stop)
                  .results({probe})
                  .empty();
    };
    if (!lowersUnder({std::string(func::functionOp)}) && !lowersUnder({}))
      others[i].clear();
    return true;
  });
  std::erase(others, "");
  return others.empty() ? "" : others[0];
}

Decline PassProbe::decline(bool varies) const {
  Decline decline{.isLogged = tool->has("log-mlir-actions-filter")};
  std::string_view name = subject().registeredName();
  std::string errors;
  std::future<std::vector<std::string>> inPlace, onAny;
  if (decline.isLogged) {
    inPlace = std::async(std::launch::async, [&] {
      return patternsOn(before->text(), name, concat(subject().nameLine, ':', subject().nameColumn), &errors);
    });
    // A pattern that is tried on an op that nobody knows is tried on any.
    onAny = std::async(std::launch::async, [&] {
      return patternsOn(concat(func::functionOp, " @f() {\n\"lowerscope.control\"() : () -> ()\nreturn\n}"),
                        "lowerscope.control");
    });
  }
  bool failed = step.status != StepStatus::Done;
  std::optional<Probe> probe = varies || failed ? alone() : std::nullopt;
  if (decline.isLogged) {
    std::vector<std::string> tried = inPlace.get(), general = onAny.get();
    // The pass may have failed before it came to this op.
    if (tried.empty() && failed && probe)
      tried = patternsOn(probe->text(0), name);
    decline.isLogged = !tried.empty() || !failed || probe;
    // One that is tried on any op is for this one after all, if it says what is wrong with it.
    bool objects = std::ranges::any_of(diagnosticsIn(errors), [&](const Diagnostic &said) {
      return said.where.line == subject().nameLine && !wording::speaksOfLegality(said.message);
    });
    for (std::string &pattern : tried)
      (objects || std::ranges::count(general, pattern) == 0 ? decline.patterns : decline.general)
          .push_back(std::move(pattern));
  }
  if (!varies || !probe)
    return decline;

  decline.wasVaried = true;
  bool hasNoPattern = decline.isLogged && decline.patterns.empty() && decline.general.empty();
  std::vector<Probe::Variant> variants = hasNoPattern ? std::vector<Probe::Variant>() : probe->variants();
  std::vector<Probe> probes{*probe};
  std::ranges::transform(variants, std::back_inserter(probes), &Probe::Variant::probe);
  std::map<int, std::string> lowered = lower(probes, std::vector(probes.size(), std::string(subject().name)));
  decline.lowersAlone = lowered.contains(0);
  if (!decline.lowersAlone && !lowered.empty())
    decline.nearest = variants[lowered.begin()->first - 1].form;
  if (lowered.empty())
    decline.otherPass = findOtherPass(*probe);
  // Or if it takes a form of it.
  if (decline.patterns.empty() && !lowered.empty()) {
    decline.isLogged &= !decline.general.empty();
    std::swap(decline.patterns, decline.general);
  }
  return decline;
}

} // namespace lowerscope
