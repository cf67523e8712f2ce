// `lowerscope export` writes a failure or a step as a file that someone else can use.

#include "app/cli/Outputs.h"

#include "app/cli/ReportFlags.h"
#include "app/cli/Source.h"
#include "core/analysis/Selector.h"
#include "core/graph/Focus.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/report/Json.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "passes/export/Exports.h"
#include "passes/reduce/Reduce.h"
#include "passes/reproducer/Reproduce.h"
#include "passes/why/AskWhy.h"
#include "views/graph/GraphExport.h"

#include <iostream>

namespace lowerscope {
namespace {

struct ExportOptions {
  std::string format, step, function, focus, op, theme, layout, fold, mode = "both";
  std::optional<int> line, part;
  int hops = 2;
  bool reduces = false, showsWhy = false;
  Outputs outputs;
  ExecutionOptions execution;
  ReductionOptions reduction;
};

int exportText(const ExportOptions &options, const Invocation &call, const Analysis &analysis) {
  const std::stop_token &stop = call.stop;
  const Trace &trace = analysis.trace();
  Report report = options.execution.reportFor(call, analysis);
  ExportRequest request{.format = options.format,
                        .fileName = options.outputs.outputName(),
                        .hangLimit = passTimeoutFrom(call.source),
                        .drawGraph = [&](int step) { return graphForPage(analysis, report, step, stop); },
                        .op = options.op.substr(0, options.op.find('#'))};
  if (!options.step.empty()) {
    request.step = trace.findStep(options.step);
    request.finding = failureIn(report, request.step);
  } else if (const Finding *finding = options.reduction.chosenFinding(report);
             finding && mayBeExported(trace, *finding)) {
    request.finding = finding;
  } else {
    request.step = trace.failedStep();
  }
  Exported exported = makeExport(analysis, report, request, stop);
  writeExport(trace, options.outputs.output, exported.text);
  const Reproducer *reproducer = exported.reproducer ? &*exported.reproducer : nullptr;
  std::cout << (call.json
                    ? exportJson(options.format, reproducer, exported.step, options.outputs.output)
                    : concat("Wrote ", options.outputs.output,
                             !reproducer || options.format == "html" ? ""
                             : reproducer->isWholeInput ? ": the whole input"
                                                        : ": the IR before " + reproducer->firstPass,
                             ".\n", exported.verdict, '\n',
                             reproducer && options.format == "reproducer"
                                 ? concat("  ", reproducerCommand(*reproducer, options.outputs.output), '\n')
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

int exportGraph(const ExportOptions &options, const Invocation &call, const Analysis &analysis) {
  const std::stop_token &stop = call.stop;
  const Trace &trace = analysis.trace();
  int step = trace.findStep(!options.step.empty()        ? options.step
                            : trace.failedStep() == none ? "last"
                                                         : "failed");
  StepDiffPtr diff = analysis.diff(step, stop);
  Report report = options.execution.reportFor(call, analysis);
  auto finding = std::ranges::find(report.findings, step, &Finding::step);

  static const std::map<std::string, GraphMode> modes{{"before", GraphMode::Before},
                                                      {"after", GraphMode::After},
                                                      {"both", GraphMode::Both},
                                                      {"changes", GraphMode::Changes}};
  PictureRequest request{
      .format =
          PictureFormat(std::ranges::find(pictureFormatNames, options.format) - pictureFormatNames.begin()),
      .options = groupedByModel({.mode = modes.at(options.mode),
                                 .folding = options.fold == "parts"    ? ModelFolding::Parts
                                            : options.fold == "copies" ? ModelFolding::Copies
                                                                       : ModelFolding::None},
                                analysis),
      .part = options.part ? std::optional(*options.part - 1) : std::nullopt,
      .colours = options.theme == "dark" ? &Theme::dark() : &Theme::light(),
      .layout = layoutNamed(options.layout)};
  markFinding(request.options, finding == report.findings.end() ? nullptr : &*finding, *diff);
  request.options.function = options.function.empty()
                                 ? chooseFunction(*diff, request.options.failing, request.options.input.get())
                                 : functionNamed(*diff, options.function);
  OpRef op{step, options.line         ? selectByLine(analysis, step, *options.line)
                 : options.op.empty() ? none
                                      : selectByIdOrName(analysis, step, options.op)[0]};
  if (op)
    request.options.function = chooseFunction(*diff, request.around = op);
  if (options.showsWhy)
    request.options.roles = rolesIn(analysis, askWhy(analysis, op, {}, stop), *diff, stop);
  if (!options.focus.empty()) {
    static const std::map<std::string, FocusKind> kinds{{"producers", FocusKind::Producers},
                                                        {"users", FocusKind::Users},
                                                        {"around", FocusKind::Around},
                                                        {"became", FocusKind::Became}};
    if (!op)
      throw UserError("Say which op to focus on, with --op or --line.");
    request.options.focus = focusOn(analysis, *diff, kinds.at(options.focus), op, options.hops, stop);
  }
  ExportedPicture picture = exportPicture(*diff, request, stop);
  writeFile(options.outputs.output, picture.bytes);
  if (!picture.notice.empty())
    std::cerr << "lowerscope: " << picture.notice << '\n';

  std::cout << (call.json
                    ? pictureJson(options.format, step, options.outputs.output, picture.part, picture.parts)
                    : concat("Wrote ", options.outputs.output, ": the graph of step ", step,
                             picture.part > 0 && picture.parts > 1
                                 ? concat(", part ", picture.part, " of ", picture.parts, " (see --part)")
                                 : "",
                             ".\n"));
  return 0;
}

class ExportCommand : public Subcommand {
  void addFlags(const FlagSet &flags) override {
    flags.add("--format", &options.format, "TEXT", "What to write")
        .required()
        .oneOf({"reproducer", "lit", "shell", "issue", "html", "svg", "png", "dot"});
    Flag step = flags.add("--step", &options.step, "STEP",
                          concat(stepHelp, " (default: from the finding's cause on)"));
    flags.addSwitch("--reduce", options.reduces, "Reduce first, and export the result").excludes(step);
    flags.add("-o,--output", &options.outputs.output, "FILE", "The file to write").required();
    options.reduction.addFlags(flags);
    flags.add("--mode", &options.mode, "TEXT", "Of a graph (default: both)")
        .oneOf({"before", "after", "both", "changes"});
    flags.add("--function", &options.function, "NAME",
              "Of a graph (default: the one that failed or changed)");
    Flag focus = flags
                     .add("--focus", &options.focus, "TEXT",
                          "Of a graph: only what is connected so with the op of --op or --line")
                     .oneOf({"producers", "users", "around", "became"});
    flags.add("--op", &options.op, "OP",
              "Of a graph, an op of the step: an id, a name, or 'name#2'. Otherwise a row of 'unsupported', "
              "or an op that lowers, by itself");
    flags.addSwitch("--why", options.showsWhy, "Of a graph: mark the ops that 'why' names for that op");
    flags.add("--line", &options.line, "L", "Of a graph: the op on this line of the step");
    flags.add("--hops", &options.hops, "N", "How far around it (default: 2)").needs(focus).notNegative();
    flags.add("--part", &options.part, "N", "Of a large graph, from 1 (default: all that fit)");
    flags.add("--theme", &options.theme, "TEXT", "Of a graph (default: light)").oneOf({"light", "dark"});
    flags.add("--layout", &options.layout, "TEXT", "Of a graph (default: auto, which is dot for a small one)")
        .oneOf({"auto", "dot", "layered"});
    flags
        .add("--fold", &options.fold, "TEXT",
             "Of a model's graph: its identical layers, or its parts too (default: none)")
        .oneOf({"none", "copies", "parts"});
    options.execution.addOptionalFlags(flags);
  }

  bool paints() const override { return isOneOf(options.format, {"svg", "png", "html"}); }

  int run(const Invocation &call) override {
    options.outputs.prepare(call, options.execution.filesRead());
    Analysis analysis = loadSource(call.source, call.stop);
    options.outputs.check(analysis.trace());
    bool isGraph = isOneOf(options.format, {"svg", "png", "dot"});
    auto write = isGraph ? exportGraph : exportText;
    if (!isGraph && (options.line || options.showsWhy))
      throw UserError("--line and --why are for a graph. To export one op by itself, name it with --op.");
    if (!isGraph && !options.op.empty())
      analysis = recordAlone(call, analysis, options.op);
    if (!options.reduces && options.reduction.target == "model")
      return write(options, call, analysis);
    ReducedCase reduced =
        options.reduction.reduce(call, analysis, options.execution.reportFor(call, analysis, true));
    std::cerr << describeShrinking(reduced) << '\n';
    // A stop has ended the reduction, and the best so far is still wanted.
    Invocation rest{call.source, call.json, call.stopUnlessStopped()};
    // The result has one finding, and carries its own values.
    options.reduction.finding = 1;
    options.execution = {{.limits = options.execution.request.limits}, reduced.reproducer.executes};
    return write(options, rest, recordReduced(rest, reduced, "input.mlir"));
  }

  ExportOptions options;
};

const Registered<SubcommandEntry> command(
    {.name = "export",
     .place = 120,
     .summary = "Write a reproducer, a test, a script, an issue, a web page or a graph",
     .examples = "  lowerscope export in.mlir --pipeline 'canonicalize' --format reproducer -o bug.mlir\n"
                 "  lowerscope export model.mlir --preset auto --reduce --format issue -o issue.md\n"
                 "  lowerscope export in.mlir --preset auto --step 3 --format svg -o step3.svg",
     .make = makeSubcommand<ExportCommand>});

} // namespace

} // namespace lowerscope
