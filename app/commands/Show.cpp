// `lowerscope show` prints the report or a step, and exits with 0 however the run ended.
#include "app/cli/ReportFlags.h"
#include "core/examine/Examine.h"
#include "core/report/Json.h"

namespace lowerscope {
namespace {

class ShowCommand : public Subcommand {
  void addFlags(const FlagSet &flags) override {
    flags.add("--step", &selector, "STEP", std::string(stepHelp));
  }

  int run(const Invocation &call) override {
    Analysis analysis = loadSource(call.source, call.stop);
    if (selector.empty()) {
      printReport(call, "show", analysis, examine(analysis, call.stopUnlessStopped()));
      return 0;
    }
    throwIfStopped(call.stop);
    const Step &step = analysis.trace().steps[analysis.trace().findStep(selector)];
    if (step.isMissing && !call.json)
      throw UserError(
          "The log has no dump of the input. Run the compiler with --mlir-print-ir-before-all too.");
    std::cout << (call.json ? stepJson(analysis.trace(), step.number)
                            : moduleWithAliases(step.ir->text, analysis.aliasNames(step.number, call.stop)));
    return 0;
  }

  std::string selector;
};

const Registered<SubcommandEntry>
    command({.name = "show",
             .place = 30,
             .summary = "Print the report, or one step's IR",
             .examples = "  lowerscope show in.mlir --preset auto --step 'canonicalize#2'",
             .make = makeSubcommand<ShowCommand>});

} // namespace
} // namespace lowerscope
