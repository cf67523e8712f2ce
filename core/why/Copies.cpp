#include "core/why/Copies.h"

#include "core/ir/Buffers.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Type.h"

namespace lowerscope {
namespace {

using bufferization::Conflict;
using bufferization::Decisions;
using bufferization::Definition;

bool isTensor(std::string_view type) {
  return parseType(type).container == Container::Tensor;
}

bool hasTensors(const Snapshot &snapshot, OpId op) {
  return std::ranges::any_of(snapshot.operands(op), isTensor, &Operand::type) ||
         std::ranges::any_of(snapshot.results(op), isTensor, &Value::type);
}

bool movesMemory(const Snapshot &snapshot, OpId op) {
  return (snapshot.ops[op].is(Trait::Copy) || isAllocation(snapshot.ops[op])) && !hasTensors(snapshot, op);
}

Definition definitionOf(const Snapshot &snapshot, ValueId value) {
  const Value &defined = snapshot.values[value];
  return defined.op != none ? Definition{defined.op}
                            : Definition{snapshot.blocks[defined.block].parent, defined.index};
}

/// The operand whose buffer the op would write, by its traits; or none.
int destinationOf(const Snapshot &snapshot, OpId op) {
  int count = snapshot.operands(op).size(), outputs = countOutputs(snapshot, op);
  return outputs > 0 ? count - outputs
         : count > 1 &&
                 (snapshot.ops[op].is(Trait::InsertSlice) || snapshot.ops[op].is(Trait::DestinationStyle)) &&
                 isTensor(snapshot.operands(op)[1].type)
             ? 1
             : none;
}

/// Without the analysis: a destination that a later op uses too.
Decisions inferDecisions(const Snapshot &snapshot, OpId op) {
  Decisions decisions;
  int operand = destinationOf(snapshot, op);
  ValueId value = operand == none ? none : snapshot.operands(op)[operand].value;
  if (value == none ||
      (snapshot.definer(value) != none && isAllocation(snapshot.ops[snapshot.definer(value)])))
    return decisions;
  for (Use use : snapshot.uses(value))
    if (use.op >= snapshot.ops[op].end && !snapshot.ops[use.op].is(Trait::SizeQuery) &&
        decisions.conflicts.empty())
      decisions.conflicts.push_back(
          {.definition = definitionOf(snapshot, value), .write = op, .read = use.op, .written = operand});
  if (OpId definer = snapshot.definer(value); definer != none && isConstant(snapshot.ops[definer]))
    decisions.readOnly.push_back({definer});
  if (!decisions.conflicts.empty() || !decisions.readOnly.empty())
    decisions.outOfPlace.emplace(op, operand);
  return decisions;
}

class CopyExplainer {
public:
  CopyExplainer(const Question &question, int step, std::optional<Decisions> asked, OpId source)
      : question(question), step(question.analysis.trace().steps[step].before),
        tensors(question.analysis.snapshot(this->step, question.stop)), source(source),
        evidence(asked ? Evidence::Exact : Evidence::Inferred),
        decisions(asked ? std::move(*asked) : inferDecisions(*tensors, source)) {
    if (evidence == Evidence::Inferred) {
      const std::string &options = question.analysis.trace().steps[step].options;
      // Such an option copies whether or not there is a conflict.
      if (!bufferization::blameOption(options, false).empty())
        decisions = {};
      decisions.options = options;
    }
    std::ranges::for_each(decisions.conflicts, [this](Conflict &conflict) { turnToWrite(conflict); });
  }

  /// Why operands of the op get buffers of their own.
  std::vector<Reason> ofWrites() const {
    std::vector<Reason> reasons;
    for (auto [entry, last] = decisions.outOfPlace.equal_range(source); entry != last; ++entry) {
      size_t known = reasons.size();
      for (const Conflict &conflict : decisions.conflicts)
        if (conflict.write == source && conflict.written == entry->second)
          reasons.push_back(describe(conflict));
      if (reasons.size() == known)
        reasons.push_back(withoutConflict(entry->second));
    }
    return reasons;
  }

  std::vector<Reason> ofOtherOps() const {
    std::vector<Reason> reasons;
    for (const Conflict &conflict : decisions.conflicts)
      if (conflict.write != source && (conflict.read == source || (conflict.definition.op == source &&
                                                                   conflict.definition.argument == none)))
        reasons.push_back(describe(conflict));
    return reasons;
  }

  /// For a copy or an allocation that no conflict is behind.
  Reason ofNature(bool isCopy, bool isWhole) const {
    const Op &op = tensors->ops[source];
    std::string who = question.name({step, source}),
                option = bufferization::blameOption(decisions.options, false);
    Reason reason{.kind = isCopy ? "copy" : "allocation",
                  .evidence = evidence,
                  .related = {question.mention({step, source}, "source")}};
    bool onlyHandsOn = isTerminator(*tensors, source) || op.is(Trait::Call) || op.is(Trait::Loop) ||
                       op.is(Trait::Reshape) || isCast(op) ||
                       (op.is(Trait::Slice) && !op.is(Trait::InsertSlice)) ||
                       (op.info->moves == 1 && op.operands.size() == 1 && !op.hasRegions());
    if (isAllocation(op) && !isCopy) {
      reason.explanation = concat("This is the buffer of ", who,
                                  ". It goes only if its users are given a tensor that exists already.");
    } else if (onlyHandsOn || isAllocation(op) || (isWhole && destinationOf(*tensors, source) != none)) {
      reason.explanation = concat(
          "This was made for the buffer of ", who,
          !option.empty()               ? "."
          : evidence == Evidence::Exact ? ", where the analysis found no conflict."
                                        : ". Without the pass's own analysis, its cause cannot be told.",
          !option.empty() ? option
          : evidence == Evidence::Inferred
              ? ""
              : " Bufferization also copies where a call, a return or a reshape needs another layout, "
                "and where a loop or a branch must hand on a certain buffer.");
      reason.evidence = Evidence::Inferred;
    } else {
      reason.explanation = isCopy ? concat("This copy is the work of ", who,
                                           " itself, which moves elements into its result. It goes only if "
                                           "they are computed there in the first place.")
                                  : concat("This is the result of ", who,
                                           ", which has no destination that it could write in place.");
    }
    return reason;
  }

private:
  /// Of two ops with one destination, the analysis may name either as the write. It is the one that is moved.
  void turnToWrite(Conflict &conflict) const {
    OpId first = conflict.definition.op;
    if (conflict.definition.argument != none || conflict.written < 0 ||
        conflict.written >= tensors->operands(conflict.write).size())
      return;
    ValueId shared = tensors->operands(conflict.write)[conflict.written].value;
    for (auto [entry, last] = decisions.outOfPlace.equal_range(first); entry != last; ++entry)
      if (shared != none && entry->second < tensors->operands(first).size() &&
          tensors->operands(first)[entry->second].value == shared)
        conflict = {.definition = definitionOf(*tensors, shared),
                    .write = first,
                    .read = conflict.write,
                    .written = entry->second};
  }

  /// Whether a result of the source flows into the op.
  bool feeds(OpId op) const {
    std::vector<bool> isFed(tensors->ops.size());
    isFed[source] = true;
    for (OpId user = source + 1; user <= op; ++user)
      isFed[user] = std::ranges::any_of(tensors->operands(user), [&](const Operand &operand) {
        OpId definer = tensors->definer(operand.value);
        return definer != none && isFed[definer];
      });
    return isFed[op];
  }

  std::string nameOf(const Definition &definition) const {
    return concat(definition.argument == none ? "the result" : concat("argument ", definition.argument),
                  " of ", question.name({step, definition.op}));
  }

  Reason describe(const Conflict &conflict) const {
    std::string reader = conflict.read == conflict.write
                             ? "it reads that itself"
                             : question.name({step, conflict.read}) + " reads that later";
    std::string explanation = concat(
        question.name({step, conflict.write}), " writes into ", nameOf(conflict.definition), ", and ", reader,
        ". In place it would overwrite what is still to be read, so it gets a buffer of its own. Read before "
        "the write, or give the write another destination.");
    explanation[0] = 'T';
    return {.kind = "conflict",
            .explanation = explanation,
            .evidence = evidence,
            .related = {question.mention({step, conflict.definition.op}, "definition"),
                        question.mention({step, conflict.write}, "write"),
                        question.mention({step, conflict.read}, "read")},
            .links = {"", "overwrites", "read later"}};
  }

  /// The one that may not be written, among the tensors whose buffer the operand would share.
  const Definition *readOnlyBehind(int operand) const {
    std::vector<ValueId> pending{
        operand < tensors->operands(source).size() ? tensors->operands(source)[operand].value : none};
    std::set<ValueId> seen{none};
    for (size_t next = 0; next < pending.size(); ++next) {
      if (!seen.insert(pending[next]).second)
        continue;
      Definition definition = definitionOf(*tensors, pending[next]);
      if (auto found = std::ranges::find(decisions.readOnly, definition); found != decisions.readOnly.end())
        return &*found;
      if (int destination = destinationOf(*tensors, definition.op); !tensors->operands(definition.op).empty())
        pending.push_back(tensors->operands(definition.op)[std::max(destination, 0)].value);
    }
    return nullptr;
  }

  Reason withoutConflict(int operand) const {
    Reason reason{
        .kind = "out-of-place", .evidence = evidence, .related = {question.mention({step, source}, "write")}};
    reason.explanation = concat("The analysis gives operand ", operand, " of ", question.name({step, source}),
                                " a buffer of its own, and names no conflict for it.");
    if (const Definition *fixed = readOnlyBehind(operand)) {
      reason.kind = "not-writable";
      reason.explanation =
          concat("Operand ", operand, " of ", question.name({step, source}), " is ", nameOf(*fixed),
                 ", which may not be written: ",
                 fixed->argument == none ? "it is a constant, or a buffer that is not its own."
                                         : "the argument is not writable." +
                                               (tensors->ops[fixed->op].is(Trait::Function)
                                                    ? bufferization::blameOption(decisions.options, true)
                                                    : ""),
                 " So the write gets a buffer of its own.");
      reason.related.insert(reason.related.begin(), question.mention({step, fixed->op}, "definition"));
      reason.links = {"", "read-only"};
    }
    // An op that only passes a buffer on is copied for the sake of others that would share it.
    for (const Conflict &conflict :
         reason.kind == "out-of-place" ? decisions.conflicts : std::vector<Conflict>())
      if (!decisions.outOfPlace.contains(conflict.write) && (feeds(conflict.write) || feeds(conflict.read))) {
        reason = describe(conflict);
        reason.explanation =
            concat("In place, ", question.name({step, source}), " would share its operand's buffer. Then ",
                   question.name({step, conflict.write}), " would overwrite ", nameOf(conflict.definition),
                   ", which ", question.name({step, conflict.read}),
                   " reads later. So it gets a buffer of its own.");
        break;
      }
    return reason;
  }

  const Question &question;
  int step; ///< That of the tensors.
  SnapshotPtr tensors;
  OpId source;
  Evidence evidence;
  Decisions decisions;
};

} // namespace

std::vector<Reason> explainCopies(const Question &question,
                                  const std::function<bool(const Step &)> &bufferizes,
                                  const AskBufferization &ask) {
  const Analysis &analysis = question.analysis;
  const Trace &trace = analysis.trace();
  SnapshotPtr snapshot = analysis.snapshot(question.op.step, question.stop);
  if (!movesMemory(*snapshot, question.op.op)) {
    int step = question.nearestStep(bufferizes);
    OpId source = step == none || trace.steps[trace.steps[step].before].isMissing
                      ? none
                      : followOp(analysis, question.op, trace.steps[step].before, question.stop);
    if (source == none || !hasTensors(*analysis.snapshot(trace.steps[step].before, question.stop), source))
      return {};
    CopyExplainer explainer(question, step, ask(step), source);
    std::vector<Reason> reasons = explainer.ofWrites();
    std::ranges::move(explainer.ofOtherOps(), std::back_inserter(reasons));
    return reasons;
  }

  OpRef birth = birthOf(analysis, question.op, question.stop);
  int before = trace.steps[birth.step].before;
  if (birth.step == 0 || trace.steps[before].isMissing)
    return {};
  std::optional<Decisions> decisions = bufferizes(trace.steps[birth.step]) ? ask(birth.step) : std::nullopt;
  IrTextPtr located = decisions ? decisions->located : nullptr;
  auto sourceOf = [&](OpId op) {
    std::vector<SourcePoint> points =
        pointsIn(located ? located->locationAt(analysis.plainSnapshot(birth.step)->ops[op].lastLine) : "");
    return points.empty() ? followOp(analysis, {birth.step, op}, before, question.stop)
                          : analysis.plainSnapshot(before)->opAt(points[0].line, points[0].column);
  };
  OpRef source{before, sourceOf(birth.op)};
  if (!source)
    return {};
  SnapshotPtr earlier = analysis.snapshot(before, question.stop), born = analysis.plainSnapshot(birth.step);
  if (movesMemory(*earlier, source.op))
    return explainCopies({analysis, source, question.stop}, bufferizes, ask);
  if (!hasTensors(*earlier, source.op))
    return {};

  CopyExplainer explainer(question, birth.step, std::move(decisions), source.op);
  // The copy for a conflict fills the whole of a buffer that was allocated along with it.
  bool isCopy = !isAllocation(born->ops[birth.op]);
  OpId target =
      isCopy && born->operands(birth.op).size() > 1 ? born->definer(born->operands(birth.op)[1].value) : none;
  bool fillsFreshBuffer = target != none && isAllocation(born->ops[target]) && sourceOf(target) == source.op;
  std::vector<Reason> reasons = !isCopy || fillsFreshBuffer ? explainer.ofWrites() : std::vector<Reason>();
  return reasons.empty() ? std::vector{explainer.ofNature(isCopy, !isCopy || fillsFreshBuffer)} : reasons;
}

} // namespace lowerscope
