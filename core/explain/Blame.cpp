#include "core/explain/Blame.h"

#include "core/diff/CastChain.h"
#include "core/explain/Converters.h"
#include "core/explain/Explainers.h"
#include "core/ir/Accessors.h"
#include "core/ir/Buffers.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>
#include <set>

namespace lowerscope {
namespace {

/// Looks around an op that a pass broke for the op of the step before that the pass was working on.
class RewriteSite {
public:
  explicit RewriteSite(StepDiffPtr step)
      : diff(std::move(step)), before(*diff->before), after(*diff->after), lineage(*diff->lineage) {}

  OpId findMishandled(OpId broken) const {
    std::vector<OpId> definers;
    for (const Operand &operand : after.operands(broken))
      definers.push_back(after.definer(operand.value));

    OpId former = lineage.formerSelfOf(broken);
    if (former == none) {
      if (OpId asker = isCast(after.ops[broken]) ? askerBehind(broken) : none; asker != none)
        return asker;
      // A cast that has its operand's location was put in for its user's sake.
      OpId own = replacedBy(broken);
      bool borrows =
          isCast(after.ops[broken]) && sourceOf(broken) == sourceOf(definers.empty() ? none : definers[0]);
      OpId user = own == none || borrows ? firstRewritten(usersOf(broken), own) : none;
      return user != none ? user : own != none ? own : sourceOf(broken);
    }
    // The op is as it was, and was handed something else.
    for (size_t i = 0; i < std::min(before.operands(former).size(), after.operands(broken).size()); ++i) {
      const Operand &old = before.operands(former)[i], &now = after.operands(broken)[i];
      if (OpId definer = before.definer(old.value); definer != none &&
                                                    (old.type != now.type || now.value == none) &&
                                                    !(onlyServes(before, definer) && wasRewritten(broken)))
        return definer;
    }
    if (diff->changeOfAfter[broken] != none)
      return former;
    // Or a symbol that it names has gone, or has another type.
    for (OpId op = 0; !before.ops[former].hasRegions() && op < before.ops.size(); ++op)
      if (!before.ops[op].symbol.empty() && diff->changeOfBefore[op] != none &&
          !before.encloses(op, former) && mentions(before, former, concat('@', before.ops[op].symbol)))
        return op;
    // Or its surroundings changed: a yield's parent op, or a parent op's yields.
    definers.push_back(after.ops[broken].parent);
    for (OpId child : after.children(broken))
      for (const Operand &operand :
           isTerminator(after, child) ? after.operands(child) : std::span<const Operand>())
        definers.push_back(after.definer(operand.value));
    return firstRewritten(definers, none);
  }

private:
  /// A pass makes such an op anew for the sake of the one that it works on.
  static bool onlyServes(const Snapshot &snapshot, OpId op) {
    return isConstant(snapshot.ops[op]) || isAllocation(snapshot.ops[op]) || snapshot.ops[op].is(Trait::Fill);
  }

  bool wasRewritten(OpId op) const {
    int change = diff->changeOfAfter[op];
    return change != none && (diff->changes[change].status != ChangeStatus::Changed || attributesChanged(op));
  }

  std::vector<OpId> usersOf(OpId op) const {
    std::vector<OpId> users;
    for (ValueId result : after.ops[op].results.ids())
      for (Use use : after.uses(result))
        users.push_back(use.op);
    return users;
  }

  /// Folding carries a cast upwards through ops, and gives each the shape that was asked for. This is the op
  /// that asked, or none.
  OpId askerBehind(OpId cast) const {
    auto isReshaped = [&](OpId op) {
      return std::ranges::any_of(diff->types, [&](const TypeChange &change) {
        return change.op == op && change.verdict != TypeVerdict::Converted;
      });
    };
    for (OpId op = cast;;) {
      std::vector<OpId> users = usersOf(op);
      auto next = std::ranges::find_if(users, [&](OpId user) { return user > op && isReshaped(user); });
      if (next == users.end())
        return op == cast ? none : firstRewritten(users, sourceOf(cast));
      op = *next;
    }
  }

  OpId sourceOf(OpId op) const {
    std::optional<Link> link = op == none ? std::nullopt : mainSource(lineage, before, op);
    return link ? link->before : none;
  }

  OpId replacedBy(OpId op) const {
    OpId source = sourceOf(op);
    return source != none && lineage.survivorOf(source) == none ? source : none;
  }

  OpId firstRewritten(const std::vector<OpId> &ops, OpId except) const {
    for (OpId op : ops)
      if (op != none && diff->changeOfAfter[op] != none && !isTerminator(after, op) && sourceOf(op) != none &&
          sourceOf(op) != except && (lineage.formerSelfOf(op) == none || attributesChanged(op)))
        return sourceOf(op);
    return none;
  }

  /// More than its operands, which change whenever a neighbour is replaced.
  bool attributesChanged(OpId op) const {
    OpId former = lineage.formerSelfOf(op);
    return before.ops[former].genericAttributes != after.ops[op].genericAttributes ||
           !std::ranges::equal(before.results(former), after.results(op), {}, &Value::type, &Value::type);
  }

  StepDiffPtr diff;
  const Snapshot &before, &after;
  const Lineage &lineage;
};

/// Sizes that conflict once the op's operands are given what casts made them forget.
std::optional<Explanation> faultBehindCasts(const Snapshot &snapshot, OpId op) {
  std::vector<Operand> operands(snapshot.operands(op).begin(), snapshot.operands(op).end());
  bool hides = false;
  for (Operand &operand : operands)
    for (OpId cast = snapshot.definer(operand.value);
         cast != none && isChainLink(snapshot, cast) && !snapshot.ops[cast].is(Trait::UncheckedCast) &&
         parseType(operand.type).isDynamic();
         cast = snapshot.definer(operand.value)) {
      operand = snapshot.operands(cast)[0];
      hides = true;
    }
  std::optional<Explanation> fault =
      hides ? explainInvalidOp(*snapshot.withOperands(op, operands), op) : std::nullopt;
  // Other faults, such as a result that is vaguer than its operands, come of the looking.
  using enum FindingKind;
  if (!fault || !std::set{IndexingMap, Product, Broadcast, Window}.contains(fault->kind))
    return std::nullopt;
  fault->headline = "A cast hid its sizes from the verifier.";
  return fault;
}

/// What is wrong with an op that the compiler's verifier let through.
std::optional<Explanation> hiddenFaultOf(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  SnapshotPtr snapshot = analysis.snapshot(op.step, stop);
  std::optional<Explanation> fault = explainInvalidOp(*snapshot, op.op);
  if (!fault)
    fault = faultBehindCasts(*snapshot, op.op);
  return fault && !fault->someVersionsAccept ? fault : std::nullopt;
}

} // namespace

Cause blameInvalidOp(const Analysis &analysis, const Finding &finding, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  int before = trace.steps[finding.step].before;
  if (finding.op == none || trace.steps[before].isMissing)
    return {.step = finding.step};
  OpRef op{before, RewriteSite(analysis.diff(finding.step, stop)).findMishandled(finding.op)};
  if (!op)
    return {.step = finding.step};
  Cause cause{.step = finding.step, .origin = originOf(analysis, op, stop), .op = op};
  SnapshotPtr earlier = analysis.plainSnapshot(before);
  if (const Op &guilty = earlier->ops[op.op]; cause.isOtherThan(finding.origin))
    cause.reason = !guilty.symbol.empty() && mentions(*analysis.plainSnapshot(finding.step), finding.op,
                                                      concat('@', guilty.symbol))
                       ? concat(trace.steps[finding.step].pass, " rewrote or removed @", guilty.symbol,
                                ", which the op that fails names.")
                       : concat(trace.steps[finding.step].pass, " rewrote the ", guilty.name,
                                " next to the op that fails.");

  // A pass that folds a cast away may only bring to light what was wrong with its user.
  if (isCast(earlier->ops[op.op]))
    if (OpId user = followOp(analysis, {finding.step, finding.op}, before, stop); user != none)
      cause = blameHiddenFault(analysis, {before, user}, stop).value_or(cause);
  return blameHiddenFault(analysis, op, stop).value_or(cause);
}

std::optional<Cause> blameHiddenFault(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  std::optional<Cause> cause;
  while (std::optional<Explanation> fault = op ? hiddenFaultOf(analysis, op, stop) : std::nullopt) {
    while (op.step > 0 && !trace.steps[op.step].changed)
      op.step = trace.steps[op.step].before;
    cause = {.step = op.step,
             .origin = cause ? cause->origin : originOf(analysis, op, stop),
             .op = op,
             .reason = concat(op.step == 0 ? "The input verifies, but contradicts itself. "
                                           : "It still verified there, but was wrong already. ",
                              fault->headline)};
    int earlier = trace.steps[op.step].before;
    op = {earlier, op.step == 0 ? none : followOp(analysis, op, earlier, stop)};
  }
  return cause;
}

Cause blameRefusal(const Analysis &analysis, const Finding &finding, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  OpRef op{finding.step, finding.op};
  if (!op)
    return {.step = finding.step,
            .reason = "No op is blamed, since nothing that the compiler said points at one op of this step."};
  SnapshotPtr snapshot = analysis.plainSnapshot(op.step);
  const Op &refused = snapshot->ops[op.op];
  const std::string &pass = trace.steps[op.step].pass;
  if (std::optional<Cause> earlier = blameHiddenFault(analysis, op, stop); earlier && earlier->step < op.step)
    return *earlier;
  if (!refused.is(Trait::Function) && !refused.is(Trait::Module) &&
      hasWholeConverter(convertersOf(analysis, refused.dialect(), op.step, stop)))
    if (std::optional<Cause> left = blameSurvivor(analysis, op, stop); left && left->step < op.step)
      return *left;

  Cause cause{.step = op.step, .origin = finding.origin, .op = op};
  // A deallocation stands at the end of its block, and is there for its buffer.
  if (OpId buffer = refused.is(Trait::Deallocation) && refused.operands.size() > 0 &&
                            snapshot->operands(op.op)[0].value != none
                        ? snapshot->definer(underlyingBuffer(*snapshot, snapshot->operands(op.op)[0].value))
                        : none;
      buffer != none)
    cause.origin = originOf(analysis, {op.step, buffer}, stop);
  int maker = blameCreator(analysis, op, stop).step;
  if (maker == 0 || maker == op.step)
    return cause;
  std::vector<int> way = trace.route(0, maker);
  auto firstRun = std::ranges::find_if(way | std::views::reverse, [&](int step) {
    return trace.steps[step].pass == pass && trace.steps[step].changed;
  });
  cause.reason =
      concat("The ", refused.name, " was made by ", trace.steps[maker].pass, " in step ", maker, '.');
  if (firstRun != way.rend()) {
    cause.accomplices = {*firstRun, maker};
    cause.reason = concat(pass, " runs a second time here, and refuses the ", refused.name, " that ",
                          *firstRun == maker ? "it" : trace.steps[maker].pass, " made in step ", maker,
                          *firstRun == maker ? "" : concat(" after its first run in step ", *firstRun), '.');
  }
  return cause;
}

bool leadsTo(const Analysis &analysis, const Finding &fault, const Finding &failure,
             const std::stop_token &stop) {
  SnapshotPtr snapshot = analysis.plainSnapshot(fault.step);
  for (OpRef later : {OpRef{failure.step, failure.op}, failure.cause.value_or(Cause()).op})
    if (OpId op = later ? followOp(analysis, later, fault.step, stop) : none;
        op != none &&
        (op == fault.op || consumes(*snapshot, fault.op, op) || consumes(*snapshot, op, fault.op)))
      return true;
  return false;
}

Cause blameCreator(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  OpRef birth = birthOf(analysis, op, stop);
  const std::vector<Step> &steps = analysis.trace().steps;
  // All ops look new in the first dump of a log that lacks its input.
  bool isUnseen = birth.step > 0 && steps[steps[birth.step].before].isMissing;
  return {.step = isUnseen ? 0 : birth.step, .origin = originOf(analysis, op, stop), .op = birth};
}

std::optional<Cause> blameSurvivor(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  SnapshotPtr snapshot = analysis.plainSnapshot(op.step);
  std::string_view name = snapshot->ops[op.op].name;
  std::vector<Converter> converters = convertersOfOp(analysis, snapshot->ops[op.op], op.step, stop);
  if (converters.empty())
    return std::nullopt;
  Cause cause = blameCreator(analysis, op, stop);
  if (int last = converters.back().step; last < cause.step) {
    cause.reason = concat(trace.steps[cause.step].pass, " made the ", name, " in step ", cause.step,
                          ", after ", trace.steps[last].pass, " had run in step ", last, '.');
    cause.accomplices = {last};
    return cause;
  }
  std::erase_if(converters, [&](const Converter &one) { return one.step < cause.step; });
  cause.step = converters.back().step == op.step && trace.steps[op.step].status != StepStatus::Done
                   ? op.step
                   : mainConverter(converters);
  cause.op = {cause.step, followOp(analysis, op, cause.step, stop)};
  if (cause.step != op.step)
    cause.reason = concat(trace.steps[cause.step].pass, " left the ", name, " as it was, and said nothing.");
  return cause;
}

} // namespace lowerscope
