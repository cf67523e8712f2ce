// `lowerscope patterns` looks inside one pass.
#include "app/cli/Subcommand.h"
#include "core/analysis/Selector.h"
#include "core/report/PatternsReport.h"
#include "passes/patterns/PatternStepper.h"

namespace lowerscope {
namespace {

class PatternsCommand : public Subcommand {
  void addFlags(const FlagSet &flags) override {
    flags.add("--step", &selector, "STEP", concat(stepHelp, " (default: the failed one)"));
    Flag byLine = flags.add("--line", &line, "L", "Only the op on this line of the step before");
    flags.add("--op", &op, "OP", "Only this op of the step before: an id, a name, or 'name#2'")
        .excludes(byLine);
    flags.add("--time-limit", &timeLimit, "SECONDS", "Stop listing after this long (default: 60)").positive();
  }

  int run(const Invocation &call) override {
    Analysis analysis = loadSource(call.source, call.stop);
    const Trace &trace = analysis.trace();
    if (selector.empty() && trace.failedStep() == none)
      throw UserError("No step failed. Say which pass to look inside with --step.");
    int step = trace.findStep(selector.empty() ? "failed" : selector),
        before = std::max(trace.steps[step].before, 0);
    OpId only = line         ? selectByLine(analysis, before, *line)
                : op.empty() ? none
                             : selectByIdOrName(analysis, before, op)[0];
    PassInside inside = lookInside(analysis, step, {only, Seconds(timeLimit)}, call.stop);
    std::cout << (call.json ? patternsJson : patternsText)(analysis, inside,
                                                           Definitions(call.source.roots(), call.stop));
    return 0;
  }

  std::string selector, op;
  std::optional<int> line;
  double timeLimit = 60;
};

const Registered<SubcommandEntry>
    command({.name = "patterns",
             .place = 60,
             .summary = "List the rewrites inside one pass, and the patterns that a conversion tried",
             .examples = "  lowerscope patterns in.mlir --pipeline canonicalize --step failed\n"
                         "  lowerscope patterns in.mlir --preset auto --step 5 --op 'tosa.matmul#1' "
                         "--source-root llvm-project/mlir",
             .make = makeSubcommand<PatternsCommand>});

} // namespace
} // namespace lowerscope
