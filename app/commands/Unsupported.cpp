// `lowerscope unsupported` lists the ops that a pipeline cannot lower.
#include "app/cli/Subcommand.h"
#include "core/report/UnsupportedReport.h"
#include "passes/unsupported/FindUnsupported.h"

namespace lowerscope {
namespace {

class UnsupportedCommand : public Subcommand {
  int run(const Invocation &call) override {
    Analysis analysis = loadSource(call.source, call.stop);
    UnsupportedOps found = findUnsupported(analysis, call.stop);
    std::cout << (call.json ? unsupportedJson(analysis, found) : unsupportedText(found));
    return found.runFailed || !found.ops.empty() ? 1 : 0;
  }
};

const Registered<SubcommandEntry>
    command({.name = "unsupported",
             .place = 20,
             .summary = "List every op that the pipeline cannot lower, and why",
             .examples = "  lowerscope unsupported model.mlir --preset torch-to-tosa",
             .make = makeSubcommand<UnsupportedCommand>});

} // namespace
} // namespace lowerscope
