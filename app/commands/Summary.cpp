// `lowerscope summary` gives a sentence for each step.
#include "app/cli/Subcommand.h"
#include "core/report/DocsReport.h"

namespace lowerscope {
namespace {

class SummaryCommand : public Subcommand {
  int run(const Invocation &call) override {
    std::cout << (call.json ? summaryJson : summaryText)(loadSource(call.source, call.stop), call.stop);
    return 0;
  }
};

const Registered<SubcommandEntry> command({.name = "summary",
                                           .place = 130,
                                           .summary = "Say in a sentence what each step did",
                                           .examples = "  lowerscope summary --example attention",
                                           .make = makeSubcommand<SummaryCommand>});

} // namespace
} // namespace lowerscope
