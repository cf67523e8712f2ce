// `lowerscope compare` holds two runs against each other.
#include "app/cli/Subcommand.h"
#include "core/report/ComparisonReport.h"
#include "core/source/SourceKind.h"
#include "passes/config/UserConfig.h"

namespace lowerscope {
namespace {

class CompareCommand : public Subcommand {
  void addSharedFlags(const FlagSet &flags, SourceOptions &source) override {
    addSourceFlags(flags, source, 2);
  }

  void addFlags(const FlagSet &flags) override {
    flags.add("--tool-b", &tool, "TOOL", "The tool of the second run (default: that of the first)");
    Flag passes =
        flags.add("--pipeline-b", &pipeline, "PIPELINE", "Its pipeline (default: that of the first)");
    flags.add("--command-b", &commandLine, "COMMAND", "Its whole command").excludes(passes);
  }

  int run(const Invocation &call) override {
    const std::vector<std::string> &sources = call.source.sources;
    if (sources.size() < 2 && tool.empty() && !pipeline && !commandLine)
      throw UserError("Give two recordings or inputs; or one input, and how B differs from A: --tool-b, "
                      "--pipeline-b or --command-b.");
    SourceOptions a = call.source, b = call.source;
    a.sources.resize(std::min<size_t>(sources.size(), 1));
    if (sources.size() == 2)
      b.sources = {sources[1]};
    if (commandLine)
      b = {.sources = b.sources, .commandLine = commandLine, .passTimeout = b.passTimeout, .trust = b.trust};
    if (pipeline)
      std::tie(b.pipeline, b.preset) = std::pair(pipeline, "");
    if (!tool.empty())
      b.tool = tool;
    // A recording brings its own passes, so a run can be compared with a log or a saved trace.
    for (SourceOptions *side : {&a, &b})
      if (!side->sources.empty() && side->sources[0] != "-" &&
          kindOfSource({.input = side->sources[0]}) != SourceKind::Input)
        std::tie(side->pipeline, side->preset) = std::pair(std::nullopt, "");
    Analysis first = loadSource(a, call.stop), second = loadSource(b, call.stop);
    readUserFiles({first.trace().recipe.input, second.trace().recipe.input}); // They may be of two projects.
    Comparison runs = compareRuns(std::move(first), std::move(second), call.stop);
    std::cout << (call.json ? comparisonJson(runs, call.stop) : comparisonText(runs, call.stop));
    return 0;
  }

  /// How the second run differs from the first.
  std::string tool;
  std::optional<std::string> pipeline, commandLine;
};

const Registered<SubcommandEntry> command(
    {.name = "compare",
     .place = 100,
     .summary = "Find the first step at which two runs differ",
     .examples =
         "  lowerscope compare old.lscope new.lscope\n"
         "  lowerscope compare in.mlir --pipeline 'func.func(cse)' --tool mlir-opt-15 --tool-b mlir-opt-16\n"
         "  lowerscope compare a.mlir b.mlir --preset auto",
     .make = makeSubcommand<CompareCommand>});

} // namespace
} // namespace lowerscope
