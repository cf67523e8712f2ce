#include "passes/export/Exports.h"

#include "core/export/HtmlPage.h"
#include "core/export/IssueText.h"
#include "core/export/LitTest.h"
#include "core/source/PrintOptions.h"
#include "core/source/ToolFlags.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "passes/driver/PlainRun.h"
#include "passes/driver/Tool.h"
#include "passes/export/OutputGuard.h"
#include "passes/reproducer/Reproduce.h"

#include <cmath>

namespace lowerscope {
namespace {

std::string findFileCheck() {
  for (const char *name : {"FileCheck", "FileCheck-22"})
    if (std::string path = findProgram(name); !path.empty())
      return path;
  return {};
}

/// MLIR 15 takes no wrapper and later versions need one, but a pipeline under `any` suits them all.
std::string suitingEveryVersion(const std::string &pipeline) {
  std::vector<PlannedPass> passes = listPasses(pipeline);
  if (passes.empty() || pipeline.starts_with(usualTopOp) ||
      !std::ranges::all_of(passes, [](const PlannedPass &pass) { return pass.anchor.size() == 1; }))
    return pipeline;
  for (PlannedPass &pass : passes)
    pass.anchor = {"any"};
  return spellPipeline(pipelineOf(passes), false);
}

class Maker {
public:
  Maker(const Analysis &analysis, const Report &report, const ExportRequest &request, std::stop_token stop)
      : analysis(analysis), trace(analysis.trace()), report(report), request(request),
        finding(request.finding), stop(std::move(stop)),
        step(finding                ? finding->step
             : request.step != none ? request.step
                                    : int(trace.steps.size()) - 1) {}

  Exported run() {
    if (request.format == "html")
      return page();
    if (!finding && request.step == none && request.format != "shell" && !leavesOp())
      throw UserError("No step failed, so there is no failure to reproduce. Choose a step with --step to "
                      "export it anyway.");
    Reproducer reproducer = reproduce();
    if (request.format == "lit")
      return lit(std::move(reproducer));
    // An issue has the IR without the comment above it, and the error must name its lines.
    if (request.format == "issue" && !reproducer.errors.empty())
      reproducer.verified &= endsAsStep(trace, step, reproducer, reproducer.ir, request.hangLimit, stop);
    std::string text = request.format == "shell"   ? shellScript(reproducer)
                       : request.format == "issue" ? issueText(trace, finding, reproducer)
                                                   : reproducerText(reproducer, request.fileName);
    return {.text = std::move(text),
            .step = step,
            .reproducer = reproducer,
            .verdict = describeVerification(reproducer)};
  }

private:
  /// The run ends well, and its one op is still there.
  bool leavesOp() const { return !finding && request.step == none && !request.op.empty(); }

  Reproducer reproduce() const {
    if (request.step == none && (request.format == "shell" || leavesOp()))
      return reproduceRun(analysis, report, finding, request.hangLimit, stop);
    return finding && (request.step == none || finding->isOfRun())
               ? reproduceFinding(analysis, report, *finding, request.hangLimit, stop)
               : makeReproducer(trace, step, request.hangLimit, stop);
  }

  Exported page() const {
    Exported out{.step = step, .verdict = "It holds no reproducer."};
    if (finding && trace.isTrusted && !trace.steps[0].isMissing) {
      out.reproducer = reproduce();
      out.verdict = describeVerification(*out.reproducer);
    }
    out.text = htmlPage({.analysis = analysis,
                         .report = report,
                         .step = step,
                         .graph = request.drawGraph(step),
                         .reproducer = out.reproducer ? &*out.reproducer : nullptr},
                        stop);
    return out;
  }

  Exported lit(Reproducer reproducer) const {
    if (reproducer.executes) // The same IR, values and passes have just been executed.
      return {.text = litTest(reproducer, checksAgainst(analysis, *finding, reproducer), 0).text,
              .step = step,
              .reproducer = reproducer,
              .verdict = describeVerification(reproducer)};
    bool toolFails = trace.steps[step].status != StepStatus::Done;
    bool hangs = trace.hangsIn(step);
    // A whole compiler's result is no IR, so its test passes once it compiles.
    bool isCompiler = !probeTool(reproducer.stages.back(), stop)->runsPipelines();
    if (isCompiler && !toolFails)
      throw UserError(concat(reproducer.stages.back().tool,
                             " prints no IR for FileCheck to read. Export a reproducer instead."));
    if (!toolFails) // The checks have aliases written out.
      reproducer.stages.back().flags = printFlags({.localScope = true}, reproducer.stages.back().flags);
    Checks checks = isCompiler   ? Checks()
                    : finding    ? checksAgainst(analysis, *finding, reproducer)
                    : toolFails  ? Checks{": module"}
                    : leavesOp() ? checksAgainst(request.op, reproducer)
                                 : checksFor(reproducer.output);
    int seconds = hangs ? int(std::ceil(request.hangLimit.value_or(usualHangLimit).count())) : 0;
    std::string checker = findFileCheck();
    auto works = [&](Reproducer &variant) {
      LitTest test = litTest(variant, checks, seconds);
      if (toolFails)
        return endsAsStep(trace, step, variant, test.text, request.hangLimit, stop);
      ProcessResult result = runPlainly(test.text, variant.stages, request.hangLimit, stop);
      TempFolder folder;
      // Status 2 would be a test that FileCheck cannot read.
      return result.status.succeeded() &&
             runToEnd({.program = checker,
                       .arguments = {folder.add("test.mlir", test.text), "--check-prefix=" + test.prefix,
                                     "--input-file=" + folder.add("output", result.chatter + result.output)}},
                      stop)
                     .status.code == (finding || leavesOp() ? 1 : 0);
    };
    Reproducer portable = reproducer;
    for (Stage &stage : portable.stages)
      if (!hasFlag(stage, "no-implicit-module"))
        stage.pipeline = suitingEveryVersion(stage.pipeline);
    reproducer.wasRun = toolFails || !checker.empty();
    if (!reproducer.verified || !reproducer.wasRun)
      reproducer.verified = false;
    else if (portable.stages != reproducer.stages && works(portable))
      reproducer = portable;
    else
      reproducer.verified = works(reproducer);
    std::string verdict = !reproducer.wasRun     ? "Not verified: FileCheck is not on PATH."
                          : !reproducer.verified ? describeVerification(reproducer)
                          : finding || toolFails || leavesOp()
                              ? "Verified: the test was run, and fails for this reason."
                              : "Verified: the test was run, and passes.";
    return {.text = litTest(reproducer, checks, seconds).text,
            .step = step,
            .reproducer = reproducer,
            .verdict = verdict + describeKept(reproducer.kept)};
  }

  const Analysis &analysis;
  const Trace &trace;
  const Report &report;
  const ExportRequest &request;
  const Finding *finding;
  std::stop_token stop;
  int step;
};

} // namespace

const Finding *failureIn(const Report &report, int step) {
  auto found = std::ranges::find(report.findings, step, &Finding::step);
  return found != report.findings.end() && found->severity == Severity::Error ? &*found : nullptr;
}

Exported makeExport(const Analysis &analysis, const Report &report, const ExportRequest &request,
                    const std::stop_token &stop) {
  ExportRequest asked = request;
  // An op of a script cannot be run by itself.
  if (asked.step != none && analysis.trace().steps[asked.step].script && asked.format != "html") {
    asked.step = analysis.trace().steps[asked.step].parent;
    asked.finding = failureIn(report, asked.step);
  }
  for (const Step &step : analysis.trace().steps)
    if (!asked.op.empty() && !asked.finding && asked.step == none && step.changed && step.parent == none &&
        std::ranges::count(analysis.plainSnapshot(step.number)->ops, asked.op, &Op::name) == 0)
      asked.step = step.number;
  return Maker(analysis, report, asked, stop).run();
}

void writeExport(const Trace &trace, const std::string &path, const std::string &text) {
  namespace fs = std::filesystem;
  requireFreeToWrite(trace, path);
  writeFile(path, text);
  if (std::error_code ignored;
      text.starts_with("#!") && !isStandardOutput(path) && fs::is_regular_file(path, ignored))
    fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add, ignored);
}

} // namespace lowerscope
