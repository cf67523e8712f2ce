#include "passes/pipeline/PassQueries.h"

#include "core/dialects/func/Names.h"
#include "core/diff/Linking.h"
#include "core/diff/Sentence.h"
#include "core/ir/Reader.h"
#include "core/pipeline/PassList.h"
#include "core/source/PrintOptions.h"
#include "core/support/Error.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"
#include "core/trace/Wording.h"
#include "passes/driver/Refusal.h"
#include "passes/driver/Tool.h"

#include <QFileInfo>
#include <mutex>

namespace lowerscope {
namespace {

constexpr Seconds shortestLimit{10};

/// The tool on one file, with any pipeline.
class ScratchRun {
public:
  ScratchRun(const Stage &stage, std::string_view ir, std::stop_token stop)
      : tool(probeTool(stage, stop)), stage(stage), input(folder.add("input.mlir", ir)),
        stop(std::move(stop)) {
    // The tool runs in a scratch folder, and must still find such files as plugins.
    for (std::string &flag : this->stage.flags)
      if (size_t value = flag.find('=') + 1; value > 0 && QFileInfo(flag.c_str() + value).isFile())
        flag = flag.substr(0, value) + std::filesystem::absolute(flag.substr(value)).string();
  }

  ProcessResult run(const std::vector<PlannedPass> &passes, std::vector<std::string> flags = {}) const {
    if (!passes.empty())
      flags.push_back(tool->pipelineFlag(stage, passes));
    Command command = tool->command(input, stage, flags);
    // Some passes write files where they run.
    command.folder = folder.path();
    return runToEnd(command, stop, limit);
  }

  /// Tries the pass on the module, and failing that on the op that the tool asks for.
  ProcessResult runNested(PlannedPass &pass) const {
    ProcessResult result = run({pass});
    if (std::string_view anchor = wording::requiredAnchorIn(result.errors); !anchor.empty())
      pass.anchor = {std::string(anchor)};
    else if (wording::speaksOfNesting(
                 result.errors)) // It runs on any op with some interface, as a rule a function.
      pass.anchor = {std::string(func::functionOp)};
    return pass.anchor.empty() ? result : run({pass});
  }

  /// Empty where the tool refuses the passes.
  std::vector<PlannedPass> printed(const std::vector<PlannedPass> &passes,
                                   std::string *errors = nullptr) const {
    ProcessResult result = run(passes, printFlags({.dumpsPipeline = true}));
    DumpLogReader reader;
    reader.feed(result.errors);
    reader.finish();
    if (errors)
      *errors = result.errors;
    for (const LogEvent &event : reader.events)
      if (const auto *pipeline = std::get_if<PrintedPipeline>(&event))
        return listPrintedPasses(pipeline->text);
    return {};
  }

  ToolPtr tool;
  Seconds limit = shortestLimit;

private:
  Stage stage;
  TempFolder folder;
  std::string input;
  std::stop_token stop;
};

constexpr std::string_view emptyModule = "module {}\n";

SnapshotPtr readPrinted(std::string_view printed) {
  LocationPool locations;
  return readIr(std::make_shared<const IrText>(normalizePrinted(printed, locations)));
}

} // namespace

Anchor anchorFor(const Stage &stage, const std::string &pass, const std::stop_token &stop) {
  PlannedPass placed{.name = pass};
  ScratchRun(stage, emptyModule, stop).runNested(placed);
  return placed.anchor;
}

std::vector<PlannedPass> nestedPasses(const Stage &stage, const std::stop_token &stop) {
  std::vector<PlannedPass> passes = probeTool(stage, stop)->plan(stage);
  forEachInParallel(passes.size() - listPasses(stage.pipeline).size(), [&](size_t i) {
    passes[i].anchor = anchorFor(stage, passes[i].name, stop);
    return true;
  });
  return passes;
}

std::vector<PlannedPass> expandPipeline(const Stage &stage, const PlannedPass &named,
                                        const std::stop_token &stop) {
  ScratchRun scratch(stage, emptyModule, stop);
  if (!scratch.tool->has("dump-pass-pipeline"))
    throw UserError(concat(stage.tool, " cannot say what a pipeline holds. That takes MLIR 16 or later."));
  std::string errors;
  std::vector<PlannedPass> passes = scratch.printed({named}, &errors), bare = passes;
  if (passes.empty() && contains(errors, "error"))
    throw UserError(explainRefusal(*scratch.tool, errors, stop));
  for (PlannedPass &pass : bare)
    pass.options.clear();
  if (std::vector<PlannedPass> defaults = scratch.printed(bare); defaults.size() == passes.size())
    for (size_t i = 0; i < passes.size(); ++i)
      bare[i].options = withoutDefaults(passes[i].options, defaults[i].options);
  // The expansion is worth something only if the tool reads it back as the same passes.
  if (passes.empty() || scratch.printed(bare) != passes) {
    auto unnamed = std::ranges::find_if(
        passes, [&](const PlannedPass &pass) { return !scratch.tool->passes.contains(pass.name); });
    throw UserError(
        concat(named.name, " cannot be expanded: ",
               unnamed == passes.end()
                   ? concat(stage.tool, " does not read back what it prints for it.")
                   : concat("it runs ", unnamed->name, ", which ", stage.tool, " does not offer by name.")));
  }
  return bare;
}

std::vector<PassEffect> findChangingPasses(std::string_view ir, const Stage &stage,
                                           const OnPassTried &onTried, const std::stop_token &stop) {
  ScratchRun scratch(stage, ir, stop);
  if (!scratch.tool->runsPipelines())
    throw UserError(concat(stage.tool, " runs only its own pipeline. Choose an opt tool."));
  auto start = std::chrono::steady_clock::now();
  scratch.limit = std::chrono::hours(1);
  ProcessResult plain = scratch.run({});
  if (!plain.status.succeeded()) {
    std::vector<Diagnostic> said = diagnosticsIn(plain.errors);
    throw UserError(concat(stage.tool,
                           " refuses this IR, so no pass can run on it. Choose an earlier step. It said: ",
                           shorten(said.empty() ? plain.errors : said[0].message, 300)));
  }
  scratch.limit = shortestLimit + 20 * (std::chrono::steady_clock::now() - start);
  SnapshotPtr before = readPrinted(plain.output);
  std::vector<PlannedPass> passes;
  for (const auto &[name, doc] : scratch.tool->docs)
    passes.push_back({.name = name});
  std::vector<PassEffect> effects;
  std::mutex mutex;
  int tried = 0;
  forEachInParallel(passes.size(), [&](size_t i) {
    ProcessResult result = scratch.runNested(passes[i]);
    std::optional<PassEffect> effect;
    // A pass that only prints, such as statistics, leaves the IR whole within its output.
    if (result.status.succeeded() && !result.timedOut && !contains(result.output, trim(plain.output))) {
      SnapshotPtr after = readPrinted(result.output);
      if (after->text() != before->text())
        effect = {passes[i], sentenceOf(diffSteps(0, before, 1, after,
                                                  std::make_shared<const Lineage>(
                                                      linkSteps(*before, *after, nullptr, stop))))};
    }
    std::scoped_lock lock(mutex);
    onTried(++tried, passes.size(), effect ? &*effect : nullptr);
    if (effect)
      effects.push_back(std::move(*effect));
    return true;
  });
  std::map<std::string, int> alike;
  for (const PassEffect &effect : effects)
    ++alike[effect.sentence];
  std::ranges::sort(effects, {}, [&](const PassEffect &effect) {
    return std::tuple(alike[effect.sentence], effect.pass.name);
  });
  return effects;
}

} // namespace lowerscope
