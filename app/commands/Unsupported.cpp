// `lowerscope unsupported` lists the ops that a pipeline cannot lower.
#include "app/cli/Outputs.h"
#include "app/cli/Subcommand.h"
#include "core/report/UnsupportedReport.h"
#include "passes/export/Exports.h"
#include "passes/unsupported/Alone.h"
#include "passes/unsupported/FindUnsupported.h"

namespace lowerscope {
namespace {

class UnsupportedCommand : public Subcommand {
  void addFlags(const FlagSet &flags) override {
    Flag row = flags.add("--op", &selector, "OP", "Only this row: an op's name, or 'name#2' for its second");
    flags.add("-o,--output", &outputs.output, "FILE", "Write that op by itself").needs(row);
  }

  void keepRow(const Invocation &call, const Trace &trace, UnsupportedOps &found) const {
    auto [op, use] = found.row(selector);
    if (!op)
      throw UserError(
          concat("'", selector, "' is not among the ops that cannot be lowered. ", found.summary()));
    if (!outputs.output.empty())
      writeExport(trace, outputs.output,
                  readFile(aloneOfRow(trace, found, *op, *use, call.stop).recipe.inputPath()));
    found.ops = {UnsupportedOp{op->name, {*use}}};
  }

  int run(const Invocation &call) override {
    outputs.prepare(call);
    Analysis analysis = loadSource(call.source, call.stop);
    outputs.check(analysis.trace());
    UnsupportedOps found = findUnsupported(analysis, call.stop);
    if (!selector.empty())
      keepRow(call, analysis.trace(), found);
    std::cout << (call.json ? unsupportedJson(analysis, found) : unsupportedText(found));
    return found.runFailed || !found.ops.empty() ? 1 : 0;
  }

  std::string selector;
  Outputs outputs;
};

const Registered<SubcommandEntry>
    command({.name = "unsupported",
             .place = 20,
             .summary = "List every op that the pipeline cannot lower, and why",
             .examples = "  lowerscope unsupported model.mlir --preset torch-to-tosa",
             .make = makeSubcommand<UnsupportedCommand>});

} // namespace
} // namespace lowerscope
