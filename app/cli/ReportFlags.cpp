#include "app/cli/ReportFlags.h"

#include "app/cli/Progress.h"
#include "core/examine/Examine.h"
#include "core/patterns/Definitions.h"
#include "core/report/Json.h"
#include "core/report/PlainText.h"
#include "core/source/Compilations.h"
#include "passes/driver/Recorder.h"
#include "passes/execute/Execute.h"
#include "passes/reduce/Reduce.h"
#include "passes/replay/ToolReplayer.h"
#include "passes/unsupported/Alone.h"

namespace lowerscope {

void ExecutionOptions::addFlags(const FlagSet &flags) {
  auto seconds = [](Flag flag) { flag.between(0.001, 1e6, "a number of seconds above 0"); };
  auto count = [](Flag flag) { flag.between(1, INT32_MAX, "a whole number from 1"); };
  flags.startGroup("Running the program");
  flags.add("--entry", &request.entry, "NAME",
            "The function to call (default: main, or the one that nothing calls)");
  flags.add("--input", &request.inputs, "X.npy",
            "A .npy file, or text such as 2xf32=1,2; once for each argument (default: a search)");
  flags.add("--expect", &request.expected, "Y.npy",
            "The same, once for each result (default: what the earliest step gives)");
  flags.add("--shape", &request.shapes, "SHAPE",
            "Such as 2x3x6; once for each argument with dynamic sizes (default: many shapes)");
  flags.add("--seed", &request.seed, "N", "Of the search for inputs (default: 0)");
  count(flags.add("--trials", &request.limits.trials, "N", "How many inputs to draw (default: 1000)"));
  seconds(flags.add("--budget", &request.limits.budget, "SECONDS",
                    "For more inputs, checks and steps than the least that gives a verdict (default: 30)"));
  flags.add("--rtol", &request.tolerance.relative, "X",
            "As in numpy.allclose (default: by the reference's own rounding error)");
  flags.add("--atol", &request.tolerance.absolute, "X", "As in numpy.allclose (default: likewise)");
  seconds(flags.add("--time-limit", &request.limits.seconds, "SECONDS",
                    "For one run of the program (default: 60)"));
  count(flags.add("--memory-limit", &request.limits.megabytes, "MB",
                  "For one run of the program (default: 8192)"));
}

void ExecutionOptions::addOptionalFlags(const FlagSet &flags) {
  addFlags(flags);
  flags.addSwitch("--execute", isAsked, "Look for a wrong result too; --entry, --input and --shape imply it");
}

std::vector<std::string> ExecutionOptions::filesRead() const {
  std::vector<std::string> files = request.inputs;
  files.insert(files.end(), request.expected.begin(), request.expected.end());
  return files;
}

Report ExecutionOptions::reportFor(const Invocation &call, const Analysis &analysis, bool isBrief) const {
  Report report = (isBrief && !analysis.trace().savedResults ? examineBriefly : examine)(analysis, call.stop);
  if (!isAsked && request.entry.empty() && filesRead().empty() && request.shapes.empty())
    return report;
  ExecutionRequest allowed = request;
  allowed.limits.mayCallAnything = call.source.trust;
  ProgressLine progress;
  return execute(
      analysis, std::move(report), allowed,
      [&](int, const StepResult &, int done, int total) {
        progress.show(concat("ran ", done, " of ", counted(total, "step")));
      },
      call.stop);
}

void ReductionOptions::addFlags(const FlagSet &flags) {
  flags.add("--to", &target, "TEXT", "What to reduce: the model (default), or the one dispatch that fails")
      .oneOf({"model", "dispatch"});
  flags.add("--finding", &finding, "N", "Which finding of the report, from 1 (default: 1)").positive();
}

const Finding *ReductionOptions::chosenFinding(const Report &report) const {
  if (finding > std::max<int>(report.findings.size(), 1))
    throw UserError(concat("There is no finding ", finding, ": the run has ", report.findings.size(), '.'));
  return report.findings.empty() ? nullptr : &report.findings[finding - 1];
}

ReducedCase ReductionOptions::reduce(const Invocation &call, const Analysis &analysis,
                                     const Report &report) const {
  ProgressLine line;
  std::string last;
  auto onProgress = [&](const ReductionProgress &progress) {
    std::string size = concat(counted(progress.ops, "op"),
                              progress.passes == 0 ? "" : ", " + counted(progress.passes, "pass", "passes"));
    if (line.isShown())
      line.show(concat(size, "; attempt ", progress.attempts, ": ", progress.reduction));
    else if (std::exchange(last, size) != size)
      std::cerr << size << '\n';
  };
  return reduceFinding(analysis, report, chosenFinding(report),
                       {.passTimeout = passTimeoutFrom(call.source),
                        .script = test,
                        .onProgress = onProgress,
                        .toDispatch = target == "dispatch"},
                       call.stop);
}

Analysis recordReduced(const Invocation &call, const ReducedCase &reduced, const std::string &name) {
  return {std::make_shared<const Trace>(
              record(recipeOf(reduced, name),
                     {.passTimeout = passTimeoutFor(reduced, passTimeoutFrom(call.source))}, call.stop)),
          toolReplayer()};
}

Analysis recordAlone(const Invocation &call, const Analysis &analysis, std::string_view selector) {
  return {std::make_shared<const Trace>(record(chooseAlone(analysis, selector, call.stop).recipe,
                                               {.passTimeout = passTimeoutFrom(call.source)}, call.stop)),
          toolReplayer()};
}

void addFailOnFlag(const FlagSet &flags, std::string &failOn) {
  flags.add("--fail-on", &failOn, "TEXT", "What makes the exit status 1 (default: error)")
      .oneOf({"error", "warning"});
}

int printReport(const Invocation &call, std::string_view command, const Analysis &analysis, Report report,
                const std::string &failOn) {
  std::optional<Definitions> definitions;
  for (Finding &finding : report.findings)
    if (!finding.patterns.empty())
      (definitions ? *definitions : definitions.emplace(call.source.roots(), call.stopUnlessStopped()))
          .describe(finding.patterns);
  std::cout << (call.json ? reportJson(command, analysis, report) : reportText(analysis, report));
  const Compilations *program = analysis.trace().recipe.compilations.get();
  return report.outcome != Outcome::Ok ||
                 (program && program->exitStatus != 0 && analysis.trace().recipe.run == 0 &&
                  isAsCaught(analysis.trace().recipe)) ||
                 (failOn == "warning" && !report.findings.empty())
             ? 1
             : 0;
}

} // namespace lowerscope
