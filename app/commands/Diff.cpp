// `lowerscope diff` compares two steps, or two files as they are written.
#include "app/cli/Subcommand.h"
#include "core/explain/ScriptBlame.h"
#include "core/report/Json.h"
#include "core/report/PlainText.h"
#include "core/source/InputFile.h"
#include "passes/config/UserConfig.h"

namespace lowerscope {
namespace {

class DiffCommand : public Subcommand {
  void addSharedFlags(const FlagSet &flags, SourceOptions &source) override {
    addSourceFlags(flags, source, 2);
  }

  void addFlags(const FlagSet &flags) override {
    flags.add("--step", &step, "STEP", std::string(stepHelp));
    flags.add("--from", &from, "STEP", "The step to compare with (default: the one before)");
  }

  int run(const Invocation &call) override {
    StepDiffPtr diff = call.source.sources.size() == 2 ? diffFiles(call.source, call.stop)
                                                       : diffRecording(call.source, call.stop);
    std::cout << (call.json ? diffJson(*diff)
                            : concat(diffText(*diff), handles.empty() ? "" : concat('\n', handles, '\n')));
    return 0;
  }

  StepDiffPtr diffFiles(const SourceOptions &source, const std::stop_token &stop) const {
    if (!step.empty() || !from.empty() || source.pipeline || !source.preset.empty())
      throw UserError("Two files are compared as they are. Leave out --step, --from, --pipeline and "
                      "--preset, or give one file.");
    readUserFiles(source.sources);
    auto recipeOf = [&](const std::string &path) {
      return Recipe{.input = path, .stages = {Stage()}, .chunk = source.chunk.value_or(0)};
    };
    Trace trace = traceOfFiles(recipeOf(source.sources[0]), recipeOf(source.sources[1]));
    return Analysis(std::make_shared<const Trace>(std::move(trace)), nullptr).diff(1, stop);
  }

  StepDiffPtr diffRecording(const SourceOptions &source, const std::stop_token &stop) {
    if (step.empty())
      throw UserError("Say which step to compare with --step, such as --step last, or give two files.");
    Analysis analysis = loadSource(source, stop);
    int to = analysis.trace().findStep(step);
    handles = describeHandles(analysis, to);
    return from.empty() ? analysis.diff(to, stop) : analysis.diff(analysis.trace().findStep(from), to, stop);
  }

  std::string step, from;
  std::string handles; ///< Where the step is an op of a script.
};

const Registered<SubcommandEntry>
    command({.name = "diff",
             .place = 40,
             .summary = "List the ops and types that a step changed, or that differ between two files",
             .examples = "  lowerscope diff in.mlir --preset auto --step tosa-to-linalg\n"
                         "  lowerscope diff before.mlir after.mlir",
             .make = makeSubcommand<DiffCommand>});

} // namespace
} // namespace lowerscope
