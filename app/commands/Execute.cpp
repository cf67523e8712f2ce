// `lowerscope execute` runs the program at every step, to find a wrong result.
#include "app/cli/Outputs.h"
#include "app/cli/ReportFlags.h"

namespace lowerscope {
namespace {

class ExecuteCommand : public Subcommand {
  void addFlags(const FlagSet &flags) override {
    flags.add("--save", &outputs.save, "FILE.lscope", "Save the trace with its results");
    addFailOnFlag(flags, failOn);
    execution.addFlags(flags);
  }

  int run(const Invocation &call) override {
    outputs.prepare(call, execution.filesRead());
    Analysis analysis = loadSource(call.source, call.stop);
    outputs.check(analysis.trace());
    Report report = execution.reportFor(call, analysis);
    outputs.saveIfAsked(analysis, call.stop, report.execution.get());
    return printReport(call, "execute", analysis, report, failOn);
  }

  Outputs outputs;
  std::string failOn = "error";
  ExecutionOptions execution{.isAsked = true};
};

const Registered<SubcommandEntry>
    command({.name = "execute",
             .place = 90,
             .summary = "Run every step, and name the pass and the op that make the answer wrong",
             .examples = "  lowerscope execute in.mlir --pipeline 'canonicalize,cse'\n"
                         "  lowerscope execute model.mlir --preset auto --input x.npy --expect y.npy",
             .make = makeSubcommand<ExecuteCommand>});

} // namespace
} // namespace lowerscope
