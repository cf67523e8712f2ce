#include "passes/probe/PassProbe.h"

#include "core/dialects/func/Names.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/patterns/ActionLog.h"
#include "core/source/PrintOptions.h"
#include "core/source/ToolFlags.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/PlainRun.h"

#include <future>

namespace lowerscope {

PassProbe::PassProbe(const Trace &trace, const Step &step, OpId op, std::stop_token stop)
    : step(step), before(readIr(trace.steps[step.before].ir)), op(op), stop(std::move(stop)),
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
                                               const std::string &place) const {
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

Decline PassProbe::decline(bool varies) const {
  Decline decline{.isLogged = tool->has("log-mlir-actions-filter")};
  std::string_view name = subject().registeredName();
  std::future<std::vector<std::string>> inPlace, onAny;
  if (decline.isLogged) {
    inPlace = std::async(std::launch::async, [&] {
      return patternsOn(before->text(), name, concat(subject().nameLine, ':', subject().nameColumn));
    });
    // A pattern that is tried on an op that nobody knows is tried on any.
    onAny = std::async(std::launch::async, [&] {
      return patternsOn(concat(func::functionOp, " @f() {\n\"lowerscope.control\"() : () -> ()\nreturn\n}"),
                        "lowerscope.control");
    });
  }
  bool failed = step.status != StepStatus::Done;
  std::optional<Probe> probe = varies || failed ? alone() : std::nullopt;
  std::vector<std::string> general;
  if (decline.isLogged) {
    decline.patterns = inPlace.get();
    // The pass may have failed before it came to this op.
    if (decline.patterns.empty() && failed && probe)
      decline.patterns = patternsOn(probe->text(0), name);
    decline.isLogged = !decline.patterns.empty() || !failed || probe;
    general = onAny.get();
    std::erase_if(decline.patterns,
                  [&](const std::string &pattern) { return std::ranges::count(general, pattern) > 0; });
  }
  if (!varies || !probe)
    return decline;

  decline.wasVaried = true;
  bool hasNoPattern = decline.isLogged && decline.patterns.empty() && general.empty();
  std::vector<Probe::Variant> variants = hasNoPattern ? std::vector<Probe::Variant>() : probe->variants();
  std::vector<Probe> probes{*probe};
  std::ranges::transform(variants, std::back_inserter(probes), &Probe::Variant::probe);
  std::map<int, std::string> lowered = lower(probes, std::vector(probes.size(), std::string(subject().name)));
  decline.lowersAlone = lowered.contains(0);
  if (!decline.lowersAlone && !lowered.empty())
    decline.nearest = variants[lowered.begin()->first - 1].form;
  // One of those that are tried on any op is for this one after all.
  if (decline.patterns.empty() && !lowered.empty())
    std::tie(decline.patterns, decline.isLogged) = std::pair(general, !general.empty());
  return decline;
}

} // namespace lowerscope
