// `lowerscope dispatches` lists the kernels of a run.
#include "app/cli/Subcommand.h"
#include "core/report/DispatchReport.h"

#include <iostream>

namespace lowerscope {
namespace {

class DispatchesCommand : public Subcommand {
  int run(const Invocation &call) override {
    Analysis analysis = loadSource(call.source, call.stop);
    if (int failed = analysis.trace().failedStep(); failed != none)
      std::cerr << "lowerscope: the run failed in step " << failed << ", "
                << analysis.trace().steps[failed].pass
                << ", so the list ends there. `lowerscope run` says why.\n";
    std::vector<Dispatch> all = findDispatches(analysis, call.stop);
    std::cout << (call.json ? dispatchesJson(all) : dispatchesText(all));
    return 0;
  }
};

const Registered<SubcommandEntry> command(
    {.name = "dispatches",
     .place = 75,
     .summary = "List each kernel with the ops that were fused into it, its tile sizes and its vectors",
     .examples = "  lowerscope dispatches model.mlir --preset iree-cpu\n"
                 "  lowerscope dispatches model.lscope --json",
     .make = makeSubcommand<DispatchesCommand>});

} // namespace
} // namespace lowerscope
