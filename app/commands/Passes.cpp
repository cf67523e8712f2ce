// `lowerscope passes` asks a tool about its passes.
#include "app/cli/Progress.h"
#include "app/cli/Subcommand.h"
#include "core/pipeline/PassList.h"
#include "core/report/DocsReport.h"
#include "passes/config/Resources.h"
#include "passes/config/UserConfig.h"
#include "passes/driver/Tool.h"
#include "passes/pipeline/PassQueries.h"
#include "passes/replay/Rerunnable.h"

namespace lowerscope {
namespace {

std::string describeExpansion(const Invocation &call, const Stage &stage) {
  ToolPtr tool = probeTool(stage, call.stop);
  PassList list;
  for (const PlannedPass &pass : nestedPasses(stage, call.stop))
    for (const PlannedPass &inner :
         tool->pipelines.contains(pass.name) ? expandPipeline(stage, pass, call.stop) : std::vector{pass})
      list.entries.push_back({inner});
  if (list.entries.empty())
    throw UserError("Say what to expand, with --pipeline or --preset.");
  std::string pipeline = tool->spell(list.text());
  return call.json ? expansionJson(pipeline) : pipeline + '\n';
}

std::string describeChanging(const Invocation &call, const std::string &selector) {
  Analysis analysis = loadSource(call.source, call.stop);
  const Trace &trace = analysis.trace();
  const Step &step = trace.steps[trace.findStep(selector.empty() ? "last" : selector)];
  requireRerunnable(trace, 0, "To try passes is to run the compiler");
  ProgressLine progress;
  int count = 0;
  std::vector<PassEffect> effects = findChangingPasses(
      step.ir->text, trace.recipe.stages[step.stage],
      [&](int tried, int total, const PassEffect *) {
        progress.show(concat("tried ", count = tried, " of ", total));
      },
      call.stop);
  return call.json ? effectsJson(effects, count, step.number) : effectsText(effects, count);
}

class PassesCommand : public Subcommand {
  void addFlags(const FlagSet &flags) override {
    Flag step = flags.add("--step", &selector, "STEP", concat(stepHelp, " (default: last)"));
    flags.addSwitch("--expand", expands, "Print the pipeline with its named pipelines written out")
        .excludes(step);
  }

  int run(const Invocation &call) override {
    const SourceOptions &source = call.source;
    if (source.sources.empty() && source.example.empty() && !source.commandLine && !source.commandWords)
      std::cout << describeWithoutInput(call);
    else
      std::cout << (expands ? describeExpansion(call, recipeFrom(source, sourceFrom(source)).stages[0])
                            : describeChanging(call, selector));
    return 0;
  }

  std::string describeWithoutInput(const Invocation &call) const {
    const SourceOptions &source = call.source;
    readUserFiles({});
    Stage stage = source.preset.empty() ? Stage{.pipeline = source.pipeline.value_or("")}
                                        : presetNamed(source.preset, source.trust).stage;
    if (!source.tool.empty())
      stage.tool = source.tool;
    if (expands)
      return describeExpansion(call, stage);
    if (source.pipeline || !selector.empty())
      throw UserError("Give an input to try the passes on, or add --expand.");
    ToolPtr tool = probeTool(stage, call.stop);
    return call.json ? passesJson(tool->docs) : passesText(tool->docs);
  }

  std::string selector;
  bool expands = false;
};

const Registered<SubcommandEntry>
    command({.name = "passes",
             .place = 140,
             .summary = "List a tool's passes, or those that would change some IR",
             .examples = "  lowerscope passes --tool torch-mlir-opt\n"
                         "  lowerscope passes in.mlir --pipeline cse\n"
                         "  lowerscope passes --preset torch-to-linalg --expand",
             .make = makeSubcommand<PassesCommand>});

} // namespace
} // namespace lowerscope
