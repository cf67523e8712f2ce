// `lowerscope search` looks for something in every step.
#include "app/cli/Subcommand.h"
#include "core/report/OverviewReport.h"

namespace lowerscope {
namespace {

class SearchCommand : public Subcommand {
  void addFlags(const FlagSet &flags) override {
    flags
        .add("--for", &query, "TEXT",
             "Part of an op's name or of a type, a %value, FILE:LINE, or 'line N' of the input")
        .required();
  }

  int run(const Invocation &call) override {
    Analysis analysis = loadSource(call.source, call.stop);
    std::vector<StepMatches> found = searchTrace(analysis, query, call.stop);
    std::cout << (call.json ? searchJson(analysis, found) : searchText(analysis, found));
    return 0;
  }

  std::string query;
};

const Registered<SubcommandEntry>
    command({.name = "search",
             .place = 70,
             .summary = "Find an op, a type, a value or a source line in every step",
             .examples = "  lowerscope search model.lscope --for linalg.batch_matmul\n"
                         "  lowerscope search model.mlir --preset auto --for '1x12x?x64'\n"
                         "  lowerscope search model.mlir --preset auto --for model.py:57",
             .make = makeSubcommand<SearchCommand>});

} // namespace
} // namespace lowerscope
