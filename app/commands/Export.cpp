#include "app/commands/Export.h"

#include "app/commands/Source.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/report/Json.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "passes/analysis/Reproduce.h"
#include "views/graph/GraphExport.h"

#include <iostream>

namespace lowerscope {
namespace {

std::string exportReproducer(const Options &options, const Trace &trace, const std::stop_token &stop) {
  if (options.step.empty() && trace.failedStep() == none)
    throw UserError("No step failed, so there is no failure to reproduce. Choose a step with --step to "
                    "export it anyway.");
  int step = trace.findStep(options.step.empty() ? "failed" : options.step);
  Reproducer reproducer = makeReproducer(trace, step, passTimeoutFrom(options), stop);
  writeFile(options.output,
            reproducerText(reproducer, std::filesystem::path(options.output).filename().string()));
  if (options.json)
    return reproducerJson(reproducer, step, options.output);
  return concat("Wrote ", options.output, ": ",
                reproducer.isOnePass ? concat("the IR before ", reproducer.pass) : "the whole input", ".\n",
                describeVerification(reproducer), "\n  ", reproducerCommand(reproducer, options.output),
                '\n');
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

std::string exportGraph(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  int step = trace.findStep(!options.step.empty()        ? options.step
                            : trace.failedStep() == none ? "last"
                                                         : "failed");
  StepDiffPtr diff = analysis.diff(step, stop);
  Report report = examine(analysis, stop);
  auto finding = std::ranges::find(report.findings, step, &Finding::step);

  static const std::map<std::string, GraphMode> modes{{"before", GraphMode::Before},
                                                      {"after", GraphMode::After},
                                                      {"both", GraphMode::Both},
                                                      {"changes", GraphMode::Changes}};
  PictureRequest request{.format = options.format == "svg" ? PictureFormat::Svg : PictureFormat::Png,
                         .options = {.mode = modes.at(options.mode)},
                         .part = options.part ? std::optional(*options.part - 1) : std::nullopt,
                         .colours = options.theme == "dark" ? &Theme::dark() : &Theme::light()};
  markFinding(request.options, finding == report.findings.end() ? nullptr : &*finding, *diff);
  request.options.function = options.function.empty() ? chooseFunction(*diff, request.options.failing)
                                                      : functionNamed(*diff, options.function);
  ExportedPicture picture = exportPicture(*diff, request, stop);
  writeFile(options.output, picture.bytes);
  if (!picture.notice.empty())
    std::cerr << "lowerscope: " << picture.notice << '\n';
  if (options.json)
    return pictureJson(options.format, step, options.output, picture.part, picture.parts);
  return concat("Wrote ", options.output, ": the graph of step ", step,
                picture.part > 0 && picture.parts > 1
                    ? concat(", part ", picture.part, " of ", picture.parts, " (see --part)")
                    : "",
                ".\n");
}

} // namespace

std::string exportStep(const Options &options, const Analysis &analysis, const std::stop_token &stop) {
  requireNotTheInput(analysis.trace(), options.output);
  return options.format == "reproducer" ? exportReproducer(options, analysis.trace(), stop)
                                        : exportGraph(options, analysis, stop);
}

} // namespace lowerscope
