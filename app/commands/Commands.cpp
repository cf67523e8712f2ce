#include "app/commands/Commands.h"

#include "app/commands/Export.h"
#include "app/commands/Guides.h"
#include "app/commands/Inquiries.h"
#include "app/commands/Judging.h"
#include "app/commands/Reduce.h"
#include "app/commands/Source.h"
#include "core/report/Json.h"
#include "core/report/PlainText.h"
#include "core/report/UnsupportedReport.h"
#include "core/source/InputFile.h"

#include "app/commands/Outputs.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/analysis/FindUnsupported.h"
#include "passes/analysis/Repair.h"
#include "passes/export/Reproduce.h"

#include <iostream>

namespace lowerscope {
namespace {

void suggest(const Options &options, const Analysis &analysis, Report &found, const std::stop_token &stop) {
  auto finding = std::ranges::find_if(
      found.findings, [&](const Finding &one) { return mayBeRepaired(analysis.trace(), one); });
  if (finding == found.findings.end()) {
    std::cerr << "No repair was searched for: no pass of a known pipeline failed or left ops behind.\n";
    return;
  }
  RepairSearch search = searchRepair(analysis, *finding, Seconds(options.timeLimit), stop);
  finding->fix = search.fix;
  if (!search.fix)
    std::cerr << search.describeFailure() << '\n';
}

int listUnsupported(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  UnsupportedOps found = findUnsupported(analysis, stop);
  std::cout << (options.json ? unsupportedJson(analysis, found) : unsupportedText(found));
  return found.runFailed || !found.ops.empty() ? 1 : 0;
}

int report(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  // An interrupted run is still reported: which pass was running is often why it was interrupted.
  Report found = reportFor(options, analysis,
                           stop.stop_requested() && options.command != "execute" ? std::stop_token() : stop);
  if (options.command == "execute" && !options.save.empty())
    saveAsAsked(options, analysis, stop, found.execution.get());
  if (options.suggest && !stop.stop_requested())
    suggest(options, analysis, found, stop);
  std::cout << (options.json ? reportJson(options.command, analysis, found) : reportText(analysis, found));
  bool failed = found.outcome != Outcome::Ok || (options.failOn == "warning" && !found.findings.empty());
  return options.command != "show" && failed ? 1 : 0;
}

StepDiffPtr diffFiles(const Options &options, const std::stop_token &stop) {
  if (!options.step.empty() || !options.from.empty() || options.pipeline || !options.preset.empty())
    throw UserError("Two files are compared as they are. Leave out --step, --from, --pipeline and --preset, "
                    "or give one file.");
  auto recipeOf = [&](const std::string &path) {
    return Recipe{.input = path, .stages = {Stage()}, .chunk = options.chunk.value_or(0)};
  };
  Trace trace = traceOfFiles(recipeOf(options.sources[0]), recipeOf(options.sources[1]));
  return Analysis(std::make_shared<const Trace>(std::move(trace)), nullptr).diff(1, stop);
}

StepDiffPtr diffRecording(const Options &options, const std::stop_token &stop) {
  if (options.step.empty())
    throw UserError("Say which step to compare with --step, such as --step last, or give two files.");
  Analysis analysis = loadSource(options, stop);
  int step = analysis.trace().findStep(options.step);
  return options.from.empty() ? analysis.diff(step, stop)
                              : analysis.diff(analysis.trace().findStep(options.from), step, stop);
}

int dispatch(const Options &options, const std::stop_token &stop) {
  if (options.command == "diff") {
    StepDiffPtr diff = options.sources.size() == 2 ? diffFiles(options, stop) : diffRecording(options, stop);
    std::cout << (options.json ? diffJson(*diff) : diffText(*diff));
    return 0;
  }
  static const std::map<std::string, decltype(&tellDocs)> guides{
      {"compare", compareSources}, {"docs", tellDocs}, {"passes", tellPasses}, {"tour", tellTour}};
  if (auto guide = guides.find(options.command); guide != guides.end()) {
    std::cout << guide->second(options, stop);
    return 0;
  }
  Analysis analysis = loadSource(options, stop);
  checkOutputs(options, analysis.trace());
  if (!options.save.empty() && options.command != "reduce" && options.command != "execute")
    saveAsAsked(options, analysis, stop.stop_requested() ? std::stop_token() : stop);
  if (options.command == "export")
    return exportStep(options, analysis, stop);
  if (options.command == "reduce")
    return reduceSource(options, analysis, stop);
  if (options.command == "unsupported")
    return listUnsupported(options, analysis, stop);
  static const std::map<std::string, decltype(&tellMatches)> tellers{{"search", tellMatches},
                                                                     {"chart", tellChart},
                                                                     {"history", tellHistory},
                                                                     {"patterns", tellPatterns},
                                                                     {"summary", tellSummary}};
  if (auto teller = tellers.find(options.command); teller != tellers.end()) {
    std::cout << teller->second(options, analysis, stop);
    return 0;
  }
  if (options.step.empty())
    return report(options, analysis, stop);
  throwIfStopped(stop);
  int step = analysis.trace().findStep(options.step);
  if (analysis.trace().steps[step].isMissing && !options.json)
    throw UserError(
        "The log has no dump of the input. Run the compiler with --mlir-print-ir-before-all too.");
  std::cout << (options.json ? stepJson(analysis.trace(), step) : analysis.trace().steps[step].ir->text);
  return 0;
}

} // namespace

int runCommand(const Options &options, const std::stop_token &stop) {
  checkOutputs(options);
  if (writesToStandardOutput(options) && !options.json)
    std::cout.rdbuf(std::cerr.rdbuf());
  int status = dispatch(options, stop);
  if (!std::cout.flush())
    throw UserError("The result could not be written. Check the space where the output goes.");
  return status;
}

} // namespace lowerscope
