// `lowerscope run` records a pipeline and prints the report.
#include "app/cli/Outputs.h"
#include "app/cli/ReportFlags.h"
#include "core/examine/Examine.h"
#include "passes/repair/Repair.h"

namespace lowerscope {
namespace {

class RunCommand : public Subcommand {
  void addFlags(const FlagSet &flags) override {
    flags.add("--save", &outputs.save, "FILE.lscope", "Save the trace, to be opened without a compiler");
    addFailOnFlag(flags, failOn);
    Flag suggest = flags.addSwitch(
        "--suggest", suggests, "Search for a pass to insert or move, and report one that was run and works");
    flags.add("--time-limit", &timeLimit, "SECONDS", "Stop searching after this long (default: 60)")
        .positive()
        .needs(suggest);
  }

  int run(const Invocation &call) override {
    outputs.prepare(call);
    Analysis analysis = loadSource(call.source, call.stop, true);
    outputs.check(analysis.trace());
    // An interrupted run is still reported: which pass was running is often why it was interrupted.
    outputs.saveIfAsked(analysis, call.stopUnlessStopped());
    Report report = examine(analysis, call.stopUnlessStopped());
    if (suggests && !call.stop.stop_requested())
      suggestRepair(analysis, report, call.stop);
    return printReport(call, "run", analysis, report, failOn);
  }

  void suggestRepair(const Analysis &analysis, Report &report, const std::stop_token &stop) const {
    auto finding = std::ranges::find_if(
        report.findings, [&](const Finding &one) { return mayBeRepaired(analysis.trace(), one); });
    if (finding == report.findings.end()) {
      std::cerr << "No repair was searched for: no pass of a known pipeline failed or left ops behind.\n";
      return;
    }
    RepairSearch search = searchRepair(analysis, *finding, Seconds(timeLimit), stop);
    finding->fix = search.fix;
    if (!search.fix)
      std::cerr << search.describeFailure() << '\n';
  }

  Outputs outputs;
  std::string failOn = "error";
  bool suggests = false;
  double timeLimit = 60;
};

const Registered<SubcommandEntry> command(
    {.name = "run",
     .place = 10,
     .summary = "Record a pipeline pass by pass, and explain what failed",
     .examples =
         "  lowerscope run model.mlir --preset auto --save model.lscope\n"
         "  lowerscope run -- mlir-opt in.mlir --cse --canonicalize\n"
         "  lowerscope run test.mlir --run-line 1 --chunk 3\n"
         "  lowerscope run dumps.log\n"
         "  lowerscope run in.mlir --tool mlir-opt-22 --pipeline 'func.func(cse,tosa-to-linalg)' --json",
     .make = makeSubcommand<RunCommand>});

} // namespace
} // namespace lowerscope
