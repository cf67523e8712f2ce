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
    std::vector<OpId> chosen = line         ? std::vector{selectByLine(analysis, step, *line)}
                               : op.empty() ? std::vector{none}
                                            : selectByIdOrName(analysis, step, op);
    Answer answer = askWhy(analysis, {step, chosen[0]}, call.source.roots(), call.stop);
    if (chosen.size() > 1)
      answer.notes.push_back(
          concat("This is the first of ", chosen.size(), " such ops. '", op, "#2' is the next."));
    std::cout << (call.json ? whyJson : whyText)(analysis, answer);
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
