#include "passes/probe/ProbeRunner.h"

#include "core/dialects/func/Names.h"
#include "core/explain/Legality.h"
#include "core/ir/Liveness.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/patterns/ActionLog.h"
#include "core/source/CommandLine.h"
#include "core/source/PrintOptions.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"
#include "core/trace/Wording.h"

namespace lowerscope {

/// For a whole batch. One op that takes this long is taken to hang.
static constexpr Seconds patience{20};

/// A tool that only reports errors exits with 1.
static bool died(const ExitStatus &status) {
  return status.signal != 0 || status.code > 1;
}

static bool allowsAnyDialect(const Stage &stage) {
  return std::ranges::count(stage.flags, "allow-unregistered-dialect", flagName) > 0;
}

ProbeRunner::Texts ProbeRunner::textsOf(const std::vector<Probe> &probes) {
  Texts texts;
  for (int number = 0; number < probes.size(); ++number)
    texts[number] = probes[number].text(number);
  return texts;
}

ProbeRunner::ProbeRunner(const Recipe &recipe, int first, std::set<std::string> unwanted,
                         std::stop_token stop)
    : stages(recipe.stages.begin() + first, recipe.stages.end()), unwanted(std::move(unwanted)),
      stop(std::move(stop)) {
  for (const Stage &stage : stages) {
    tools.push_back(probeTool(stage, this->stop));
    if (!tools.back()->runsPipelines())
      throw UserError(concat(
          stage.tool, " compiles only whole programs. Run its pipeline with an opt tool, such as iree-opt."));
  }
}

ProcessResult ProbeRunner::run(int stage, const Texts &texts, std::vector<std::string> flags) const {
  TempFolder folder;
  flags.emplace_back("--split-input-file");
  flags = printFlags({.localScope = true, .oneThread = true}, flags);
  std::string file =
      folder.add("probes.mlir", join(texts | std::views::values, concat('\n', usualSplitMarker, '\n')));
  return runToEnd(tools[stage]->command(file, stages[stage], flags), stop, patience);
}

ProbeRunner::Texts ProbeRunner::lower(int stage, const Texts &texts) const {
  if (texts.empty())
    return {};
  ProcessResult result = run(stage, texts, tools[stage]->pipelineFlags(stages[stage]));
  // A tool that dies loses the results of the others too.
  if (texts.size() > 1 && (result.timedOut || died(result.status))) {
    auto middle = std::next(texts.begin(), texts.size() / 2);
    Texts results = lower(stage, {texts.begin(), middle});
    results.merge(lower(stage, {middle, texts.end()}));
    return results;
  }
  LocationPool locations;
  SnapshotPtr printed = readIr(std::make_shared<const IrText>(normalizePrinted(result.output, locations)));
  Texts results;
  for (OpId module : printed->children(none)) {
    std::string text(printed->text(printed->ops[module].span));
    if (int number = Probe::numberIn(text); number != none && leftIn(stage, text).empty())
      results[number] = std::move(text);
  }
  return results;
}

std::set<std::string> ProbeRunner::leftIn(int stage, const std::string &result) const {
  SnapshotPtr snapshot = readIr(verbatim(result));
  std::vector<bool> live = liveOps(*snapshot);
  std::set<std::string> names;
  for (OpId op = 0; op < snapshot->ops.size(); ++op) {
    std::string dialect(snapshot->ops[op].dialect());
    bool isLeft =
        stage + 1 == stages.size()
            ? live[op] &&
                  (unwanted.contains(dialect) || unwanted.contains(std::string(snapshot->ops[op].name))) &&
                  !isAuxiliary(*snapshot, op)
            : !tools[stage + 1]->dialects.empty() && !tools[stage + 1]->dialects.contains(dialect) &&
                  !allowsAnyDialect(stages[stage + 1]);
    if (isLeft && !isTerminator(*snapshot, op))
      names.emplace(snapshot->ops[op].name);
  }
  return names;
}

std::map<int, std::string> ProbeRunner::results(const std::vector<Probe> &probes) const {
  Texts texts = textsOf(probes);
  for (int stage = 0; stage < stages.size(); ++stage)
    texts = lower(stage, texts);
  return texts;
}

std::vector<bool> ProbeRunner::lowers(const std::vector<Probe> &probes) const {
  Texts texts = results(probes);
  std::vector<bool> lowered(probes.size());
  for (int number : texts | std::views::keys)
    lowered.at(number) = true;
  return lowered;
}

Verdict ProbeRunner::judge(const Probe &probe, std::string_view name) const {
  std::string text = probe.text(0);
  for (int stage = 0; stage < stages.size(); ++stage) {
    std::vector<std::string> flags =
        printFlags({.dumpsFailure = true}, tools[stage]->pipelineFlags(stages[stage]));
    ProcessResult result = run(stage, {{0, text}}, flags);
    if (result.timedOut || died(result.status))
      return {Verdict::Failed, Obstacle::Crash,
              result.timedOut ? "It did not end." : "It ended with " + result.status.text()};
    if (!result.status.succeeded()) {
      size_t dump = wording::findDumpHeader(result.errors);
      if (dump == npos && stage == 0)
        return {Verdict::Refused};
      std::vector<Diagnostic> said = diagnosticsIn(result.errors);
      auto error = std::ranges::find(said, Severity::Error, &Diagnostic::severity);
      std::string message = error == said.end() ? "" : stripLocations(error->message);
      // The printer falls back to generic form for IR that does not verify.
      bool isInvalid = dump != npos && result.errors.find(concat('"', func::functionOp, '"'), dump) != npos;
      return {Verdict::Failed,
              wording::speaksOfLegality(message) ? Obstacle::Unconverted
              : isInvalid                        ? Obstacle::InvalidIr
                                                 : Obstacle::Declined,
              message};
    }
    if (std::set<std::string> left = leftIn(stage, result.output); !left.empty())
      return {Verdict::Failed, left.contains(std::string(name)) ? Obstacle::Unconverted : Obstacle::LeavesOps,
              "Left: " + join(left, ", ")};
    text = std::move(result.output);
  }
  return {};
}

std::optional<std::set<std::string>> ProbeRunner::opsWithPatterns(const std::vector<Probe> &probes) const {
  if (!tools[0]->has("log-actions-to"))
    return std::nullopt;
  Texts texts = textsOf(probes);
  // A pattern that is tried on an op that nobody knows is tried on any.
  texts[none] =
      concat(func::functionOp, " @control() {\n  \"lowerscope.control\"() : () -> ()\n  return\n}\n");
  std::vector<std::string> flags = tools[0]->pipelineFlags(stages[0]);
  if (!allowsAnyDialect(stages[0]))
    flags.emplace_back("--allow-unregistered-dialect");
  flags.insert(flags.end(), {"--log-actions-to=-", "-o", "/dev/null"});
  ProcessResult result = run(0, texts, printFlags({.generic = true}, flags));
  if (!wording::logsPass(result.output) || died(result.status))
    return std::nullopt;
  std::map<std::string_view, std::set<std::string>> triedOn;
  for (const Visit &visit : readActionLog(result.output).visits)
    for (std::string_view pattern : visit.patterns)
      if (!visit.isGreedy)
        triedOn[pattern].insert(visit.opName());
  std::set<std::string> names;
  for (const std::set<std::string> &ops : triedOn | std::views::values)
    if (ops.size() == 1)
      names.insert(*ops.begin());
  return names;
}

} // namespace lowerscope
