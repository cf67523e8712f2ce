// `lowerscope reduce` makes the smallest input and pipeline that still show a finding.
#include "app/cli/Outputs.h"
#include "app/cli/ReportFlags.h"
#include "passes/driver/Programs.h"
#include "passes/export/Exports.h"
#include "passes/reproducer/Reproduce.h"

namespace lowerscope {
namespace {

class ReduceCommand : public Subcommand {
  void addFlags(const FlagSet &flags) override {
    flags.add("--test", &reduction.test, "SCRIPT",
              "Keep what this program exits with 0 for; it is given the file's path");
    flags.add("--save", &outputs.save, "FILE.lscope", "Also save the trace of the result");
    flags.add("-o,--output", &outputs.output, "FILE", "The file to write").required();
    flags.add("--op", &op, "OP", "Start from this row of 'unsupported' by itself: a name, or 'name#2'");
    reduction.addFlags(flags);
    execution.addOptionalFlags(flags);
  }

  /// An op that the pipeline leaves without a word is as small as it gets by itself.
  ReducedCase keepAlone(const Trace &whole, const Analysis &alone, const Report &report,
                        const std::stop_token &stop) const {
    std::string name = op.substr(0, op.find('#'));
    int last = int(alone.trace().steps.size()) - 1;
    if (std::ranges::count(alone.plainSnapshot(last)->ops, name, &Op::name) == 0)
      throw UserError(
          concat(name, " lowers, so there is nothing to reduce. For a wrong result, add --execute."));
    ReducedCase kept{.opsBefore = whole.steps[0].counts.total, .passesBefore = last};
    std::tie(kept.opsAfter, kept.passesAfter) = std::pair(alone.trace().steps[0].counts.total, last);
    kept.reproducer = reproduceRun(alone, report, nullptr, {}, stop);
    kept.reproducer.expected = concat("no error, but ", name, " is left");
    return kept;
  }

  int run(const Invocation &call) override {
    std::vector<std::string> reads = execution.filesRead();
    reads.insert(reads.end(), {reduction.test, findProgram(reduction.test)});
    outputs.prepare(call, reads);
    Analysis analysis = loadSource(call.source, call.stop);
    outputs.check(analysis.trace());
    throwIfStopped(call.stop);
    TracePtr whole = analysis.tracePtr();
    if (!op.empty())
      analysis = recordAlone(call, analysis, op);
    Report report = execution.reportFor(call, analysis, true);
    bool isOnlyLeft = !op.empty() && report.findings.empty() && reduction.test.empty();
    ReducedCase reduced = isOnlyLeft ? keepAlone(*whole, analysis, report, call.stop)
                                     : reduction.reduce(call, analysis, report);
    writeExport(*whole, outputs.output, reproducerText(reduced.reproducer, outputs.outputName()));
    if (!outputs.save.empty() && !call.stop.stop_requested())
      outputs.saveIfAsked(recordReduced(call, reduced, outputs.outputName()), call.stop);
    std::cout << (call.json ? reductionJson(analysis, reduced, outputs.output)
                            : reductionText(analysis, reduced, outputs.output));
    return reduced.reproducer.verified ? 0 : 1;
  }

  Outputs outputs;
  std::string op;
  ReductionOptions reduction;
  ExecutionOptions execution;
};

const Registered<SubcommandEntry>
    command({.name = "reduce",
             .place = 110,
             .summary = "Shrink the input and the pipeline while they fail in the same way",
             .examples = "  lowerscope reduce model.mlir --preset torch-to-tosa -o bug.mlir\n"
                         "  lowerscope reduce in.mlir --pipeline 'cse,sccp' --pass-timeout 20 -o hang.mlir\n"
                         "  lowerscope reduce in.mlir --test ./still-wrong.sh -o small.mlir",
             .make = makeSubcommand<ReduceCommand>});

} // namespace
} // namespace lowerscope
