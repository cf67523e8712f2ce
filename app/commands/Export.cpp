#include "app/commands/Export.h"

#include "app/commands/Judging.h"
#include "app/commands/Outputs.h"
#include "app/commands/Reduce.h"
#include "app/commands/Source.h"
#include "core/analysis/Selector.h"
#include "core/graph/Focus.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/report/Json.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "passes/export/Exports.h"
#include "passes/export/Reproduce.h"
#include "views/graph/GraphExport.h"

#include <iostream>

namespace lowerscope {
namespace {

int exportText(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  Report report = reportFor(options, analysis, stop);
  ExportRequest request{.format = options.format,
                        .fileName = outputName(options),
                        .hangLimit = passTimeoutFrom(options),
                        .drawGraph = [&](int step) { return graphForPage(analysis, report, step, stop); }};
  if (!options.step.empty()) {
    request.step = trace.findStep(options.step);
    request.finding = failureIn(report, request.step);
  } else if (const Finding *finding = chosenFinding(options, report);
             finding && mayBeExported(trace, *finding)) {
    request.finding = finding;
  } else {
    request.step = trace.failedStep();
  }
  Exported exported = makeExport(analysis, report, request, stop);
  writeExport(trace, options.output, exported.text);
  const Reproducer *reproducer = exported.reproducer ? &*exported.reproducer : nullptr;
  std::cout << (options.json ? exportJson(options.format, reproducer, exported.step, options.output)
                             : concat("Wrote ", options.output,
                                      !reproducer || options.format == "html" ? ""
                                      : reproducer->isWholeInput ? ": the whole input"
                                                                 : ": the IR before " + reproducer->firstPass,
                                      ".\n", exported.verdict, '\n',
                                      reproducer && options.format == "reproducer"
                                          ? concat("  ", reproducerCommand(*reproducer, options.output), '\n')
                                          : ""));
  return reproducer && !reproducer->verified ? 1 : 0;
}

OpRef functionNamed(const StepDiff &diff, std::string_view name) {
  consume(name, "@");
  std::vector<std::string> known;
  for (OpId function : functionsOf(*diff.after)) {
    known.push_back(qualifiedName(*diff.after, function));
    if (known.back() == name || known.back() == concat('@', name) ||
        unquote(diff.after->ops[function].symbol) == name)
      return {diff.to, function};
  }
  throw UserError(concat("Step ", diff.to, " has no function '", name,
                         "'. It has: ", shorten(join(known, ", "), 400), '.'));
}

int exportGraph(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  int step = trace.findStep(!options.step.empty()        ? options.step
                            : trace.failedStep() == none ? "last"
                                                         : "failed");
  StepDiffPtr diff = analysis.diff(step, stop);
  Report report = reportFor(options, analysis, stop);
  auto finding = std::ranges::find(report.findings, step, &Finding::step);

  static const std::map<std::string, GraphMode> modes{{"before", GraphMode::Before},
                                                      {"after", GraphMode::After},
                                                      {"both", GraphMode::Both},
                                                      {"changes", GraphMode::Changes}};
  PictureRequest request{.format = options.format == "svg" ? PictureFormat::Svg : PictureFormat::Png,
                         .options = {.mode = modes.at(options.mode), .input = analysis.plainSnapshot(0)},
                         .part = options.part ? std::optional(*options.part - 1) : std::nullopt,
                         .colours = options.theme == "dark" ? &Theme::dark() : &Theme::light()};
  markFinding(request.options, finding == report.findings.end() ? nullptr : &*finding, *diff);
  request.options.function = options.function.empty() ? chooseFunction(*diff, request.options.failing)
                                                      : functionNamed(*diff, options.function);
  if (!options.focus.empty()) {
    static const std::map<std::string, FocusKind> kinds{{"producers", FocusKind::Producers},
                                                        {"users", FocusKind::Users},
                                                        {"around", FocusKind::Around},
                                                        {"became", FocusKind::Became}};
    if (!options.line && options.op.empty())
      throw UserError("Say which op to focus on, with --op or --line.");
    OpRef op{step, options.line ? selectByLine(analysis, step, *options.line)
                                : selectByIdOrName(analysis, step, options.op)[0]};
    request.options.function = chooseFunction(*diff, request.around = op);
    request.options.focus = focusOn(analysis, *diff, kinds.at(options.focus), op, options.hops, stop);
  }
  ExportedPicture picture = exportPicture(*diff, request, stop);
  writeFile(options.output, picture.bytes);

  std::cout << (options.json
                    ? pictureJson(options.format, step, options.output, picture.part, picture.parts)
                    : concat("Wrote ", options.output, ": the graph of step ", step,
                             picture.part > 0 && picture.parts > 1
                                 ? concat(", part ", picture.part, " of ", picture.parts, " (see --part)")
                                 : "",
                             ".\n"));
  return 0;
}

} // namespace

int exportStep(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  auto write = isOneOf(options.format, {"svg", "png"}) ? exportGraph : exportText;
  if (!options.reduce)
    return write(options, analysis, stop);
  ReducedCase reduced = reduceAsAsked(options, analysis, reportFor(options, analysis, stop), stop);
  std::cerr << describeShrinking(reduced) << '\n';
  // A stop has ended the reduction, and the best so far is still wanted.
  std::stop_token rest = stop.stop_requested() ? std::stop_token() : stop;
  Options forResult = options; // The result has one finding, and carries its own values.
  forResult.finding = 1;
  forResult.execute = reduced.reproducer.executes;
  forResult.execution = {.limits = options.execution.limits};
  return write(forResult, recordReduced(options, reduced, "input.mlir", rest), rest);
}

} // namespace lowerscope
