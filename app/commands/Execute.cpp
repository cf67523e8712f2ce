// `lowerscope execute` runs the program at every step, to find a wrong result.
#include "app/cli/Outputs.h"
#include "app/cli/ReportFlags.h"
#include "core/execute/Execution.h"
#include "core/source/Compilations.h"
#include "core/support/Error.h"
#include "passes/program/RecordCompilation.h"
#include "passes/replay/ToolReplayer.h"

#include <iostream>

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
    if (const Recipe &recipe = analysis.trace().recipe;
        report.outcome == Outcome::Ok && report.execution && isAsCaught(recipe) && recipe.run == 0)
      executeOtherRuns(call, analysis, report);
    outputs.saveIfAsked(analysis, call.stop, report.execution.get());
    return printReport(call, "execute", analysis, report, failOn);
  }

  /// A program is `ok` only if all that it compiled is. The first run that is wrong takes the place of the
  /// given.
  void executeOtherRuns(const Invocation &call, Analysis &analysis, Report &report) const {
    Recipe program = programOf(analysis.trace().recipe);
    program.compilations = analysis.trace().recipe.compilations;
    Execution checked = *report.execution;
    for (program.run = 1; program.run <= program.compilations->all.size(); ++program.run) {
      if (program.run == program.compilations->choose(0) + 1 ||
          program.compilations->all[program.run - 1].isOnlyInput())
        continue;
      try {
        Analysis other(std::make_shared<const Trace>(
                           recordAnything(program, {.passTimeout = passTimeoutFrom(call.source)}, call.stop)),
                       toolReplayer());
        Report found = execution.reportFor(call, other);
        if (found.outcome == Outcome::Miscompile || found.outcome == Outcome::RuntimeError) {
          analysis = std::move(other);
          report = std::move(found);
          return;
        }
        if (found.outcome == Outcome::Ok)
          continue;
      } catch (const UserError &error) {
        std::cerr << "lowerscope: run " << program.run << ": " << error.what() << '\n';
      }
      checked.coverage.unchecked.push_back(concat("run ", program.run));
    }
    report.execution = std::make_shared<const Execution>(std::move(checked));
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
