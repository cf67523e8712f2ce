// `lowerscope chart` counts ops by step and dialect.
#include "app/cli/Subcommand.h"
#include "core/report/OverviewReport.h"
#include "passes/overview/PassTimer.h"

namespace lowerscope {
namespace {

class ChartCommand : public Subcommand {
  void addFlags(const FlagSet &flags) override {
    flags.addSwitch("--time", isTimed, "Run each pass again by itself, and give its time");
  }

  int run(const Invocation &call) override {
    Analysis analysis = loadSource(call.source, call.stop);
    PassTimes times;
    if (isTimed)
      timePasses(analysis.trace(), [&](int step, double seconds) { times[step] = seconds; }, call.stop);
    std::cout << (call.json ? chartJson(analysis.trace(), times) : chartText(analysis.trace(), times));
    return 0;
  }

  bool isTimed = false;
};

const Registered<SubcommandEntry>
    command({.name = "chart",
             .place = 80,
             .summary = "Count each dialect's ops in every step, and time the passes",
             .examples = "  lowerscope chart model.mlir --preset auto --time",
             .make = makeSubcommand<ChartCommand>});

} // namespace
} // namespace lowerscope
