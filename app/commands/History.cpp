// `lowerscope history` follows ops through every step.
#include "app/cli/Subcommand.h"
#include "core/analysis/Selector.h"
#include "core/report/HistoryReport.h"

namespace lowerscope {
namespace {

class HistoryCommand : public Subcommand {
  void addFlags(const FlagSet &flags) override {
    flags.add("--step", &selector, "STEP", concat(stepHelp, " (default: the input)"));
    Flag byLine = flags.add("--line", &line, "L",
                            "The op on this line of the step's text; without --step, of the input file");
    Flag byName = flags
                      .add("--op,--name", &op, "OP",
                           "An op's id; or a name, for all such ops; or 'name#2' for the second")
                      .excludes(byLine);
    flags
        .add("--source-line", &sourceLine, "[FILE:]L",
             "All ops from a line of the model, such as model.py:57, or of the input file")
        .excludes(byLine)
        .excludes(byName);
    flags.add("--result", &result, "N", "Whose type to follow, from 0; of a function, which argument")
        .notNegative();
  }

  int run(const Invocation &call) override {
    Analysis analysis = loadSource(call.source, call.stop);
    if (!line && op.empty() && sourceLine.empty())
      throw UserError("Say which op to follow, with --line, --op or --source-line.");
    if (line && selector.empty())
      sourceLine = concat(*line);
    int step = selector.empty() || !sourceLine.empty() ? 0 : analysis.trace().findStep(selector);
    if (analysis.trace().steps[step].isMissing && contains(sourceLine, ":"))
      step = firstStepLocatedAt(analysis, sourceLine);
    if (analysis.trace().steps[step].isMissing)
      throw UserError("The log has no dump of the input. Choose a later step with --step.");
    OpHistory history =
        beginHistory(analysis, step,
                     !sourceLine.empty() ? step > 0 ? opsLocatedAt(*analysis.plainSnapshot(step), sourceLine)
                                                    : selectBySourceLine(analysis, sourceLine)
                     : line              ? std::vector{selectByLine(analysis, step, *line)}
                                         : selectByIdOrName(analysis, step, op),
                     call.stop);
    if (size_t values = valuesOf(*analysis.plainSnapshot(step), history.ops[0]).size();
        result > 0 && result >= values)
      throw UserError(
          concat("The op has ", counted(values, "value"), " to follow, so --result must be below that."));
    addTypes(history, analysis, result, call.stop);
    std::cout << (call.json ? historyJson(analysis, history, call.stop)
                            : historyText(analysis, history,
                                          withFolderOf(analysis.trace().recipe, call.source.roots())));
    return 0;
  }

  std::string selector, op, sourceLine;
  std::optional<int> line;
  int result = 0;
};

const Registered<SubcommandEntry> command(
    {.name = "history",
     .place = 50,
     .summary = "Follow an op and its type through every step",
     .examples = "  lowerscope history in.mlir --preset auto --step last --line 40\n"
                 "  lowerscope history in.mlir --preset auto --op 'torch.aten._softmax#1'\n"
                 "  lowerscope history in.mlir --preset auto --source-line model.py:57 --source-root src",
     .make = makeSubcommand<HistoryCommand>});

} // namespace
} // namespace lowerscope
