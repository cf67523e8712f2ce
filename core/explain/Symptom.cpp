#include "core/explain/Symptom.h"

#include "core/explain/Explainers.h"
#include "core/explain/FailingOp.h"
#include "core/explain/ScriptBlame.h"
#include "core/ir/Accessors.h"
#include "core/ir/Reader.h"
#include "core/ir/Scan.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"

#include <algorithm>

namespace lowerscope {
namespace {

class Locator {
public:
  Locator(const Analysis &analysis, std::stop_token stop)
      : analysis(analysis), trace(analysis.trace()), stop(std::move(stop)) {}

  Finding run(const Diagnostic &diagnostic) {
    const Step &step = trace.steps[stepOf(diagnostic)];
    SnapshotPtr snapshot = analysis.snapshot(step.number, stop);
    Finding finding =
        findingAt(analysis, {step.number, heldByScript({step.number, findOp(diagnostic, step, *snapshot)})},
                  {.headline = shorten(diagnostic.message, 300)}, stop);
    finding.severity = diagnostic.severity;
    finding.message = diagnostic.message;
    finding.fullMessage = diagnostic.text;
    if (std::optional<int> named = wording::operandIn(diagnostic.message);
        named && finding.op != none && *named < snapshot->ops[finding.op].operands.size())
      finding.explanation.operands = {*named};
    if (std::string_view symbol = wording::undefinedSymbolIn(diagnostic.message); !symbol.empty())
      finding.explanation.advice = concat(
          "The code calls `", symbol, "`, and no library that is linked with it has that.",
          finding.op == none ? "" : " This op is the first that has its name, so it is likely the caller.");
    if (trace.ending == Ending::BadInput)
      pointIntoSource(finding, diagnostic, *snapshot);
    return finding;
  }

private:
  /// A replay locates every op uniquely, where a model's own locations are shared by hundreds.
  OpId findOp(const Diagnostic &diagnostic, const Step &step, const Snapshot &snapshot) {
    if (step.number == 0 && trace.ending == Ending::BadInput)
      return opInSource(diagnostic, snapshot);
    if (std::string_view symbol = wording::undefinedSymbolIn(diagnostic.message); !symbol.empty())
      return callerOf(symbol, snapshot);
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

  /// All that a script makes of an op has that op's location. Of those, its failing op was given one.
  OpId heldByScript(OpRef found) const {
    std::vector<int> steps = scriptStepsOf(trace, found.step);
    const Step *last = steps.empty() || !found ? nullptr : &trace.steps[steps.back()];
    if (!last || last->status == StepStatus::Done || last->changed)
      return found.op;
    int start = trace.steps[found.step].before;
    for (const Handle &handle : last->script->handles)
      for (OpRef held : payloadOf(analysis, last->number, handle))
        if (followOp(analysis, {found.step, held.op}, start, stop) == followOp(analysis, found, start, stop))
          return held.op;
    return found.op;
  }

  /// A call, or an intrinsic that becomes one. The C library's name for single floats ends in `f`.
  static OpId callerOf(std::string_view symbol, const Snapshot &snapshot) {
    for (OpId id = 0; id < snapshot.ops.size(); ++id) {
      const Op &op = snapshot.ops[id];
      std::string_view last = op.name.substr(op.name.rfind('.') + 1);
      if (op.is(Trait::Call) ? calleeOf(snapshot, id) == symbol
                             : symbol == last || symbol == concat(last, 'f'))
        return id;
    }
    return none;
  }

  /// The parser points into the file, and the verifier wherever the op's own location says.
  OpId opInSource(const Diagnostic &diagnostic, const Snapshot &source) const {
    if (diagnostic.where.file == trace.recipe.input && diagnostic.where.line > 0)
      return source.opAt(diagnostic.where.line, diagnostic.where.column) != none
                 ? source.opAt(diagnostic.where.line, diagnostic.where.column)
                 : source.opAtLine(diagnostic.where.line);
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
    int innermost = diagnostic.step == none ? failedOrLastStep(trace) : diagnostic.step;
    for (int step = innermost; step > 0 && trace.steps[step].status == StepStatus::Failed;
         step = trace.steps[step].parent)
      if (trace.steps[innermost].parent != none && analysis.replayedFailure(step, stop)->located)
        return step;
    return innermost;
  }

  void pointIntoSource(Finding &finding, const Diagnostic &diagnostic, const Snapshot &source) const {
    std::vector<std::string_view> lines = splitLines(source.text());
    if (diagnostic.where.file != trace.recipe.input || diagnostic.where.line < 1 || lines.empty())
      return;
    finding.line = std::min<int>(diagnostic.where.line, lines.size());
    std::string_view line = lines[finding.line - 1];
    if (line.empty())
      return;
    size_t column = std::clamp<size_t>(diagnostic.where.column, 1, line.size()) - 1;
    size_t end = std::min(line.find_first_of(" ,()", column + 1), line.size());
    int start = line.data() - source.text().data();
    finding.mark = {start + int(column), start + int(end)};
  }

  const Analysis &analysis;
  const Trace &trace;
  std::stop_token stop;
};

/// Says so where the faulty operand was a loop's own variable before the pass.
void noteFormerVariable(const Analysis &analysis, Finding &finding, const std::stop_token &stop) {
  StepDiffPtr diff = analysis.diff(finding.step, stop);
  OpId former = diff->from == diff->to ? none : diff->lineage->formerSelfOf(finding.op);
  int operand = finding.explanation.operands[0];
  const Snapshot &before = *diff->before;
  ValueId value = former != none && before.operands(former).size() == diff->after->operands(finding.op).size()
                      ? before.operands(former)[operand].value
                      : none;
  OpId loop = value == none || before.values[value].block == none || before.values[value].index > 0
                  ? none
                  : before.blocks[before.values[value].block].parent;
  if (loop != none && before.ops[loop].is(Trait::Loop))
    finding.related.push_back(
        mention(analysis, {diff->from, loop}, "It was the induction variable of", stop));
}

} // namespace

Finding locateSymptom(const Analysis &analysis, const Diagnostic &diagnostic, const std::stop_token &stop) {
  return Locator(analysis, stop).run(diagnostic);
}

void explainSymptom(const Analysis &analysis, const Diagnostic &diagnostic, Finding &finding,
                    const std::stop_token &stop) {
  if (finding.op == none)
    return;
  // The note has the op in generic form, with all that a person's file leaves implicit, but not its
  // surroundings.
  SnapshotPtr snapshot = analysis.snapshot(finding.step, stop),
              note = readIr(verbatim(diagnostic.currentOperation()));
  const Op &op = snapshot->ops[finding.op];
  std::optional<Explanation> explanation;
  if (!op.isGeneric && !note->ops.empty() && note->ops[0].name == op.name)
    explanation = explainInvalidOp(*note, 0);
  if (!explanation)
    explanation = explainInvalidOp(*snapshot, finding.op);
  if (!explanation)
    return;
  finding.explanation = std::move(*explanation);
  if (finding.explanation.kind == FindingKind::AffineOperand && !finding.explanation.operands.empty())
    noteFormerVariable(analysis, finding, stop);
  if (finding.explanation.markedEntry != none)
    finding.mark = spanOfListEntry(*snapshot, finding.op, finding.explanation.markedAttribute,
                                   finding.explanation.markedEntry);
}

int failedOrLastStep(const Trace &trace) {
  return trace.failedStep() == none ? int(trace.steps.size()) - 1 : trace.failedStep();
}

} // namespace lowerscope
