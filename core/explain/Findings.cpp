#include "core/explain/Findings.h"

#include "core/explain/FailingOp.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/ir/Scan.h"

#include <algorithm>
#include <array>

namespace lowerscope {
namespace {

/// Beyond this many, diagnostics are only in the tool's output.
constexpr size_t mostFindings = 200;

bool speaksOfLegality(std::string_view message) {
  return contains(message, "legalize") || contains(message, "not bufferized") ||
         contains(message, "materializ") || contains(message, "failed to bufferize");
}

/// The printer falls back to generic form for an op that does not verify.
bool fellBackToGenericForm(const Analysis &analysis, const Step &step) {
  auto genericFunctions = [&](int number) {
    SnapshotPtr snapshot = analysis.plainSnapshot(number);
    return std::ranges::count_if(snapshot->ops, [](const Op &op) {
      return op.isGeneric && op.hasRegions() && (!op.symbol.empty() || op.name == "builtin.module");
    });
  };
  return genericFunctions(step.number) > genericFunctions(step.before);
}

/// The bytes of the op's own `affine_map` with this number.
Span findMap(const Snapshot &snapshot, OpId op, int number) {
  std::string_view text = snapshot.text().substr(0, snapshot.ops[op].span.end);
  size_t at = snapshot.ops[op].span.begin;
  while ((at = text.find("indexing_maps", at + 1)) != npos &&
         std::ranges::any_of(snapshot.regions(op),
                             [&](Span region) { return region.begin <= at && at < region.end; }))
    continue;
  size_t open = text.find('[', at), close = open == npos ? npos : skipBrackets(text, open);
  if (close == npos)
    return {};
  std::vector<std::string_view> maps = splitTopLevel(text.substr(open + 1, close - open - 2));
  if (number >= maps.size())
    return {};
  int begin = maps[number].data() - text.data();
  return {begin, begin + int(maps[number].size())};
}

std::vector<int> operandsNamedIn(std::string_view message, const Op &op) {
  for (std::string_view phrase : {"op operand #", "return operand ", "operand #"}) {
    size_t at = message.find(phrase);
    if (at == npos)
      continue;
    std::string_view rest = message.substr(at + phrase.size());
    std::optional<int64_t> number = parseInteger(rest.substr(0, rest.find_first_not_of("0123456789")));
    if (number && *number < op.operands.size())
      return {int(*number)};
  }
  return {};
}

class Examiner {
public:
  Examiner(const Analysis &analysis, std::stop_token stop)
      : analysis(analysis), trace(analysis.trace()), stop(std::move(stop)) {}

  Report run() {
    report.outcome = judge();
    if (report.outcome == Outcome::Crash || report.outcome == Outcome::Hang)
      addDeath();
    for (Severity severity : {Severity::Error, Severity::Warning})
      for (const Diagnostic &diagnostic : trace.diagnostics)
        if (diagnostic.severity == severity && report.findings.size() < mostFindings)
          add(diagnostic);
    bool failed = report.outcome != Outcome::Ok && report.outcome != Outcome::Incomplete;
    if (failed && (report.findings.empty() || report.findings[0].severity != Severity::Error))
      addSilentFailure();
    if (report.outcome == Outcome::Ok && trace.steps.size() == 1 && !trace.notRun.empty())
      addIdlePipeline();
    for (const Notice &notice : trace.notices)
      report.findings.push_back(
          {.severity = Severity::Warning,
           .step = troubledStep(),
           .explanation = {.kind = notice.kind, .headline = notice.headline, .advice = notice.advice}});
    return std::move(report);
  }

private:
  int troubledStep() const {
    return trace.failedStep() == none ? int(trace.steps.size()) - 1 : trace.failedStep();
  }

  Outcome judge() const {
    switch (trace.ending) {
    case Ending::Finished:
      return Outcome::Ok;
    case Ending::BadInput:
      return Outcome::BadInput;
    case Ending::Crashed:
      return Outcome::Crash;
    case Ending::TimedOut:
      return Outcome::Hang;
    case Ending::Running:
    case Ending::Stopped:
      return Outcome::Incomplete;
    case Ending::Failed:
      break;
    }
    auto error = std::ranges::find(trace.diagnostics, Severity::Error, &Diagnostic::severity);
    return error == trace.diagnostics.end() ? Outcome::Error : classify(*error);
  }

  Outcome classify(const Diagnostic &error) const {
    if (trace.ending == Ending::BadInput)
      return Outcome::BadInput;
    if (speaksOfLegality(error.message))
      return Outcome::Legalize;
    bool invalid = error.step > 0 && fellBackToGenericForm(analysis, trace.steps[error.step]);
    return invalid ? Outcome::Verifier : Outcome::Error;
  }

  void addDeath() {
    auto interrupted = std::ranges::find(trace.steps, StepStatus::Interrupted, &Step::status);
    bool inPass = interrupted != trace.steps.end(), crashed = report.outcome == Outcome::Crash;
    Finding finding{.step = inPass ? interrupted->number : troubledStep(),
                    .message = trace.endingDetail,
                    .fullMessage = trace.output};
    std::string who = inPass ? interrupted->pass : "The tool";
    finding.explanation = {
        .kind = std::string(outcomeName(report.outcome)),
        .headline = concat(who, crashed ? " crashed with " : " was stopped after ", trace.endingDetail, '.')};
    finding.explanation.advice =
        inPass ? "The step shows the IR that the pass was given."
        : trace.provenance == Provenance::Dumps
            ? "The log does not say in which pass: this is the last one that ended. "
              "--mlir-print-ir-before-all would tell."
            : "No pass was running: the tool was reading its input or writing its output.";
    if (inPass)
      finding.cause = Cause{finding.step};
    report.findings.push_back(std::move(finding));
  }

  void addIdlePipeline() {
    const PlannedPass &first = trace.notRun[0];
    report.findings.push_back(
        {.severity = Severity::Warning,
         .explanation = {.kind = "no-pass-ran",
                         .headline = concat("No pass ran: the input has no ", join(first.anchor, " > "),
                                            " for ", first.name, " to run on."),
                         .advice =
                             "Check the op that the passes are nested under, such as func.func(...)."}});
  }

  void addSilentFailure() {
    Finding finding{.step = troubledStep(), .message = trace.endingDetail, .fullMessage = trace.output};
    std::string who = trace.failedStep() > 0 ? trace.steps[finding.step].pass : "The tool";
    finding.explanation = {.kind = "error",
                           .headline = concat(who, trace.provenance == Provenance::Dumps
                                                       ? " failed. The dumps hold no message."
                                                       : " failed without saying why.")};
    report.findings.insert(report.findings.begin(), std::move(finding));
  }

  /// A replay locates every op uniquely, where a model's own locations are shared by hundreds.
  OpId findOp(const Diagnostic &diagnostic, const Step &step, const Snapshot &snapshot) {
    if (step.number == 0 && trace.ending == Ending::BadInput)
      return opInSource(diagnostic, snapshot);
    if (step.isInput() && step.number > 0)
      return snapshot.opAtLine(diagnostic.where.line);
    if (step.status == StepStatus::Failed && step.number > 0) {
      auto replayed = analysis.replayedFailure(step.number, stop);
      auto same = [&](const Diagnostic &other) { return other.message == diagnostic.message; };
      int repeats = std::count_if(trace.diagnostics.data(), &diagnostic, [&](const Diagnostic &other) {
        return other.step == diagnostic.step && same(other);
      });
      for (const Diagnostic &again : replayed->diagnostics)
        if (replayed->located && same(again) && repeats-- == 0)
          if (OpId op = FailingOpFinder(snapshot, *replayed->located).find(again); op != none)
            return op;
    }
    return FailingOpFinder(snapshot, *step.ir).find(diagnostic);
  }

  /// The parser points into the file, and the verifier wherever the op's own location says.
  OpId opInSource(const Diagnostic &diagnostic, const Snapshot &source) const {
    if (diagnostic.where.file == trace.recipe.input && diagnostic.where.line > 0)
      return source.opAtLine(diagnostic.where.line);
    IrText located;
    for (const Op &op : source.ops) {
      located.locations.resize(std::max<size_t>(located.locations.size(), op.lastLine));
      located.locations[op.lastLine - 1] =
          std::make_shared<const std::string>(source.aliases.expand(op.location));
    }
    return FailingOpFinder(source, located).find(diagnostic);
  }

  /// A pass that another pass runs may be given IR that no step shows, such as what the inliner has
  /// just inlined. If only the outer pass fails again by itself, the failure is that one's.
  int stepOf(const Diagnostic &diagnostic) const {
    int innermost = diagnostic.step == none ? troubledStep() : diagnostic.step;
    for (int step = innermost; step > 0 && trace.steps[step].status == StepStatus::Failed;
         step = trace.steps[step].parent)
      if (trace.steps[innermost].parent != none && analysis.replayedFailure(step, stop)->located)
        return step;
    return innermost;
  }

  void add(const Diagnostic &diagnostic) {
    const Step &step = trace.steps[stepOf(diagnostic)];
    SnapshotPtr snapshot = analysis.snapshot(step.number, stop);
    bool isError = diagnostic.severity == Severity::Error;
    Outcome kind = classify(diagnostic);
    Finding finding{diagnostic.severity, step.number, findOp(diagnostic, step, *snapshot)};
    finding.message = diagnostic.message;
    finding.fullMessage = diagnostic.text;
    finding.explanation = {.kind = isError ? std::string(outcomeName(kind)) : "compiler-warning",
                           .headline = shorten(diagnostic.message, 300)};
    if (finding.op != none) {
      finding.line = snapshot->ops[finding.op].line;
      finding.origin = originOf(analysis, {step.number, finding.op}, stop);
      finding.explanation.operands = operandsNamedIn(diagnostic.message, snapshot->ops[finding.op]);
      if (step.changed)
        finding.isNewOp = analysis.lineage(step.number, stop)->formerSelfOf(finding.op) == none;
      if (isError && (kind == Outcome::Verifier || kind == Outcome::BadInput))
        explain(finding, diagnostic, *snapshot);
    }
    if (kind == Outcome::BadInput)
      pointIntoSource(finding, diagnostic, *snapshot);
    if (isError && kind == Outcome::BadInput)
      finding.cause = Cause{0, finding.origin};
    // The pass broke the IR, but the op that fails is often only a neighbour of the one that it mishandled.
    if (isError && kind == Outcome::Verifier)
      finding.cause = Cause{step.number, replacesItsSource(finding) ? finding.origin : std::nullopt};
    if (finding.explanation.advice.empty() && isError)
      finding.explanation.advice = generalAdvice(kind, step, diagnostic);
    report.findings.push_back(std::move(finding));
  }

  bool replacesItsSource(const Finding &finding) const {
    if (!finding.isNewOp)
      return false;
    LineagePtr lineage = analysis.lineage(finding.step, stop);
    std::span<const Link> sources = lineage->sourcesOf(finding.op);
    return !sources.empty() && lineage->survivorOf(sources[0].before) == none;
  }

  static void explain(Finding &finding, const Diagnostic &diagnostic, const Snapshot &snapshot) {
    // The note has the op in generic form, with all that a person's file leaves implicit.
    SnapshotPtr note = readIr(verbatim(diagnostic.currentOperation()));
    const Op &op = snapshot.ops[finding.op];
    bool useNote = !op.isGeneric && !note->ops.empty() && note->ops[0].name == op.name;
    std::optional<Explanation> explanation =
        useNote ? explainInvalidOp(*note, 0) : explainInvalidOp(snapshot, finding.op);
    if (!explanation)
      return;
    finding.explanation = std::move(*explanation);
    if (finding.explanation.markedMap != none)
      finding.mark = findMap(snapshot, finding.op, finding.explanation.markedMap);
  }

  void pointIntoSource(Finding &finding, const Diagnostic &diagnostic, const Snapshot &source) const {
    std::vector<std::string_view> lines = splitLines(source.text());
    if (diagnostic.where.file != trace.recipe.input || diagnostic.where.line < 1 || lines.empty())
      return;
    finding.line = std::min<int>(diagnostic.where.line, lines.size());
    std::string_view line = lines[finding.line - 1];
    if (finding.mark.size() > 0 || line.empty())
      return;
    size_t column = std::clamp<size_t>(diagnostic.where.column, 1, line.size()) - 1;
    size_t end = std::min(line.find_first_of(" ,()", column + 1), line.size());
    int start = line.data() - source.text().data();
    finding.mark = {start + int(column), start + int(end)};
  }

  std::string generalAdvice(Outcome kind, const Step &step, const Diagnostic &diagnostic) const {
    const std::string &tool = trace.recipe.stages[step.stage].tool;
    if (kind == Outcome::Verifier)
      return concat("The IR verified before ", step.pass,
                    " and does not after it. Invalid IR is printed in generic form.");
    if (kind == Outcome::Legalize)
      return concat(step.pass,
                    " could not convert this op. It may need another pass first, or the tool may not support "
                    "it with these types.");
    if (kind != Outcome::BadInput && !step.isInput())
      return {};
    if (step.number > 0)
      return concat("The stage before handed this op to ", tool,
                    ", which cannot read it. It must be lowered before the handover, or the next tool must "
                    "know its dialect.");
    if (contains(diagnostic.message, "ialect") &&
        (contains(diagnostic.message, "not found") || contains(diagnostic.message, "unregistered")))
      return concat(
          tool,
          " does not know this dialect. Choose the tool that does, such as torch-mlir-opt or iree-opt.");
    return concat(
        tool, " refuses the input, so no pass ran. Correct the marked line, or choose the tool and version "
              "that the file was written for.");
  }

  const Analysis &analysis;
  const Trace &trace;
  std::stop_token stop;
  Report report;
};

} // namespace

std::string_view outcomeName(Outcome outcome) {
  constexpr std::array<std::string_view, 8> names{"ok",    "verifier", "legalize",  "error",
                                                  "crash", "hang",     "bad-input", "incomplete"};
  return names[size_t(outcome)];
}

Report examine(const Analysis &analysis, const std::stop_token &stop) {
  return Examiner(analysis, stop).run();
}

std::string describeProvenance(const Trace &trace, const Finding &finding) {
  if (finding.op == none)
    return {};
  const std::string &pass = trace.steps[finding.step].pass;
  if (!finding.origin)
    return finding.isNewOp ? concat("Made by ", pass) : "";
  const std::string &name = finding.origin->input.name;
  std::string_view hedge = finding.origin->evidence == Evidence::Inferred ? " (inferred)" : "";
  if (finding.step == 0)
    return concat("In the input, at ", name);
  if (trace.steps[finding.step].isInput())
    return concat("Comes from ", name, hedge);
  return finding.isNewOp ? concat("Made by ", pass, " from ", name, hedge)
                         : concat("Seen in ", pass, "; comes from ", name, hedge);
}

} // namespace lowerscope
