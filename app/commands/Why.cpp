// `lowerscope why` says why an op is there, and is as it is.
#include "app/cli/Subcommand.h"
#include "core/analysis/Selector.h"
#include "core/explain/Symptom.h"
#include "core/report/WhyReport.h"
#include "passes/why/AskWhy.h"

#include <iostream>

namespace lowerscope {
namespace {

class WhyCommand : public Subcommand {
  void addFlags(const FlagSet &flags) override {
    flags.add("--step", &selector, "STEP", concat(stepHelp, " (default: the failed one, or else the last)"));
    Flag byLine = flags.add("--line", &line, "L", "The op on this line of the step");
    flags
        .add("--op", &op, "OP",
             "An op of the step: an id, a name, or 'name#2' (default: the step's remarks and handles)")
        .excludes(byLine);
  }

  int run(const Invocation &call) override {
    Analysis analysis = loadSource(call.source, call.stop);
    int step = selector.empty() ? failedOrLastStep(analysis.trace()) : analysis.trace().findStep(selector);
    OpId asked = line         ? selectByLine(analysis, step, *line)
                 : op.empty() ? none
                              : selectByIdOrName(analysis, step, op)[0];
    std::cout << (call.json ? whyJson : whyText)(
        analysis, askWhy(analysis, {step, asked}, call.source.roots(), call.stop));
    return 0;
  }

  std::string selector, op;
  std::optional<int> line;
};

const Registered<SubcommandEntry> command(
    {.name = "why",
     .place = 55,
     .summary = "Say why an op was copied, not lowered, not fused, not vectorized or not removed",
     .examples = "  lowerscope why in.mlir --pipeline one-shot-bufferize --op memref.copy\n"
                 "  lowerscope why model.mlir --preset torch-to-tosa --line 24 --source-root torch-mlir",
     .make = makeSubcommand<WhyCommand>});

} // namespace
} // namespace lowerscope
