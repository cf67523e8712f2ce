#include "passes/analysis/Reproduce.h"

#include "core/ir/Scan.h"
#include "core/source/CommandLine.h"
#include "core/source/InputFile.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/trace/DumpLog.h"
#include "passes/analysis/Recordings.h"
#include "passes/driver/Tool.h"

#include <algorithm>

namespace lowerscope {
namespace {

/// Value numbers differ between a recording and its reproducer.
std::string withoutValueNames(std::string_view message) {
  std::string out;
  for (size_t at; (at = message.find('%')) != npos; message.remove_prefix(skipValueName(message, at)))
    out += message.substr(0, at + 1);
  return out.append(message);
}

const Diagnostic *firstError(const Trace &trace, int step) {
  const Diagnostic *found = nullptr;
  for (const Diagnostic &diagnostic : trace.diagnostics)
    if (diagnostic.severity == Severity::Error &&
        (!found || (found->step != step && diagnostic.step == step)))
      found = &diagnostic;
  return found;
}

class Maker {
public:
  Maker(const Trace &trace, const Step &step, std::optional<Seconds> hangLimit, std::stop_token stop)
      : trace(trace), step(step), stage(trace.recipe.stages[step.stage]), hangLimit(hangLimit),
        stop(std::move(stop)), tool(probeTool(stage.tool, this->stop)),
        error(step.status == StepStatus::Failed ? firstError(trace, step.number) : nullptr) {}

  Reproducer run() {
    std::vector<Reproducer> candidates;
    for (int number = step.number; number > 0 && tool->runsPipelines(); number = trace.steps[number].parent) {
      const Step &outer = trace.steps[number];
      candidates.push_back(describe(
          trace.steps[outer.before].ir->text,
          outer.isInput() ? "" : singlePassPipeline(outer.pass, outer.options, outer.anchors), true));
      candidates.back().pass = outer.pass;
      if (verify(candidates.back()) || verifyWithResources(candidates.back()))
        return candidates.back();
      if (step.status == StepStatus::Done)
        return candidates.front();
    }
    if (step.stage == 0 && trace.source) {
      candidates.push_back(describe(wholeInput(), stage.pipeline, false));
      if (verify(candidates.back()))
        return candidates.back();
    }
    if (candidates.empty())
      throw UserError(concat(
          stage.tool,
          " cannot run one pass by itself, and its input is not at hand. Choose an opt tool with --tool."));
    return candidates.front();
  }

private:
  std::string wholeInput() const {
    if (!trace.source)
      return {};
    Recipe recipe = trace.provenance == Provenance::Live ? trace.recipe : recipeToRerun(trace);
    InputFile file = readInputFile(recipe);
    if (!file.source) // Bytecode cannot take a comment.
      return trace.source->text;
    TempFolder folder;
    copyInput(recipe, file, folder.path() / "input");
    return readFile(folder.path() / "input");
  }

  Reproducer describe(std::string ir, std::string_view pipeline, bool isOnePass) const {
    Reproducer reproducer{
        std::move(ir), stage.tool, tool->version, {}, isOnePass ? tool->otherFlags(stage) : stage.flags};
    try {
      reproducer.pipeline = listPasses(pipeline).empty() ? "" : tool->spell(pipeline);
    } catch (const UserError &) { // A pass without a name. The run will show that this does not reproduce.
      reproducer.pipeline = pipeline;
    }
    reproducer.embedsPipeline = tool->has("run-reproducer") && !reproducer.pipeline.empty();
    reproducer.pass = step.isInput() ? "the input" : step.pass;
    reproducer.isOnePass = isOnePass;
    if (error)
      reproducer.expected = "error: " + error->message;
    else if (step.status != StepStatus::Done)
      reproducer.expected = trace.ending == Ending::Crashed  ? "the tool crashes with " + trace.endingDetail
                            : trace.ending == Ending::Failed ? "the tool fails without a message"
                                                             : "the tool does not end";
    return reproducer;
  }

  /// Dumps leave out the weights, which some failures need.
  bool verifyWithResources(Reproducer &reproducer) const {
    if (!contains(reproducer.ir, "dense_resource"))
      return false;
    std::string input = wholeInput();
    size_t start = input.find("\n{-#");
    if (start == npos || !contains(std::string_view(input).substr(start), "dialect_resources"))
      return false;
    Reproducer heavy = reproducer;
    heavy.ir.append(input, start);
    if (verify(heavy))
      reproducer = std::move(heavy);
    return reproducer.verified;
  }

  /// Runs the very text that will be saved, with the command that it names.
  bool verify(Reproducer &reproducer) const {
    constexpr Seconds stoppedLimit{10};
    bool hangs = step.status == StepStatus::Interrupted && trace.ending != Ending::Crashed;
    std::vector<std::string> flags = reproducer.flags;
    if (!reproducer.pipeline.empty())
      flags.push_back("--pass-pipeline=" + reproducer.pipeline);
    TempFolder folder;
    ProcessResult result =
        runToEnd(tool->command(folder.add("reproducer.mlir", reproducerText(reproducer, "reproducer.mlir")),
                               {}, flags),
                 stop, hangs ? std::optional(hangLimit.value_or(stoppedLimit)) : hangLimit);
    return reproducer.verified = hangs ? result.timedOut : !result.timedOut && behavesTheSame(result);
  }

  bool behavesTheSame(const ProcessResult &result) const {
    if (step.status == StepStatus::Done) {
      LocationPool locations;
      return result.status.succeeded() && normalizePrinted(result.output, locations).text == step.ir->text;
    }
    if (!error)
      return !result.status.succeeded() && result.status.text() == trace.endingDetail;
    return !result.status.succeeded() &&
           std::ranges::any_of(diagnosticsIn(result.errors), [&](const Diagnostic &again) {
             return again.severity == Severity::Error && gist(again.message) == gist(error->message);
           });
  }

  /// Some messages quote the op, which is printed with aliases or without.
  static std::string gist(std::string_view message) {
    return withoutValueNames(message.substr(0, std::min(message.find(": %"), message.find(": \""))));
  }

  const Trace &trace;
  const Step &step;
  const Stage &stage;
  std::optional<Seconds> hangLimit;
  std::stop_token stop;
  ToolPtr tool;
  const Diagnostic *error;
};

} // namespace

Reproducer makeReproducer(const Trace &trace, int step, std::optional<Seconds> hangLimit,
                          const std::stop_token &stop) {
  if (step == 0 && trace.steps[0].status == StepStatus::Done)
    throw UserError("Step 0 is the input, so there is no pass to reproduce. Choose a later step.");
  requireRerunnable(trace, step, "A reproducer is run before it is exported");
  return Maker(trace, trace.steps[step], hangLimit, stop).run();
}

void requireNotTheInput(const Trace &trace, const std::string &output) {
  std::error_code missing;
  if (std::filesystem::equivalent(output, trace.recipe.input, missing) ||
      std::filesystem::equivalent(output, trace.openedFrom, missing))
    throw UserError(
        concat("'", output, "' is the input, which Lowerscope never changes. Choose another name."));
}

} // namespace lowerscope
