#include "core/analysis/TypeHistory.h"

#include "core/analysis/Ancestry.h"
#include "core/compilers/Compilers.h"
#include "core/ir/OpTraits.h"

#include <algorithm>

namespace lowerscope {
namespace {

/// A value, and the op for whose sake it is followed. After bufferization that op only writes to it.
struct Carrier {
  OpId op = none;
  ValueId value = none;
  int index = 0;
};

Carrier carrierOf(const Snapshot &snapshot, ValueId value) {
  if (value == none)
    return {};
  const Value &info = snapshot.values[value];
  return {info.op != none ? info.op : snapshot.blocks[info.block].parent, value, info.index};
}

Carrier carrierAt(const Snapshot &snapshot, OpId op, int index) {
  std::vector<ValueId> values = valuesOf(snapshot, op);
  return index < values.size() ? Carrier{op, values[index], index} : Carrier();
}

bool writesBuffers(const Snapshot &snapshot, OpId op) {
  return op != none && snapshot.results(op).empty() && countOutputs(snapshot, op) > 0;
}

/// What a user that is on both sides gets in the value's place.
ValueId inPlaceOf(const Snapshot &here, ValueId value, const Snapshot &there, auto twinOf) {
  for (Use use : here.uses(value)) {
    OpId twin = twinOf(use.op);
    if (twin == none || here.ops[use.op].operands.size() != there.ops[twin].operands.size())
      continue;
    ValueId other = there.operands(twin)[use.operand].value;
    OpId definer = there.definer(other);
    return definer != none && isMaterialization(there.ops[definer]) ? there.operands(definer)[0].value
                                                                    : other;
  }
  return none;
}

Carrier forward(const StepDiff &diff, Carrier carrier) {
  const Snapshot &before = *diff.before, &after = *diff.after;
  std::optional<Link> link = mainTarget(*diff.lineage, after, carrier.op);
  if (link && link->kind != LinkKind::Merged && writesBuffers(after, link->after))
    return carrierAt(after, link->after, carrier.index);
  if (auto found = std::ranges::find(diff.formerValue, carrier.value); found != diff.formerValue.end())
    return carrierOf(after, found - diff.formerValue.begin());
  if (ValueId value =
          inPlaceOf(before, carrier.value, after, [&](OpId user) { return diff.lineage->survivorOf(user); });
      value != none)
    return carrierOf(after, value);
  if (link && before.definer(carrier.value) == carrier.op &&
      after.results(link->after).size() == before.results(carrier.op).size())
    return carrierAt(after, link->after, carrier.index);
  // A cast that was folded away leaves the value that it was cast from.
  if (ValueId source = behindCasts(before, carrier.value); source != carrier.value)
    return forward(diff, carrierOf(before, source));
  return {};
}

Carrier backward(const StepDiff &diff, Carrier carrier) {
  const Snapshot &before = *diff.before, &after = *diff.after;
  std::optional<Link> link = mainSource(*diff.lineage, before, carrier.op);
  if (link && writesBuffers(after, carrier.op) && countOutputs(before, link->before) > 0)
    return carrierAt(before, link->before, carrier.index);
  if (diff.formerValue[carrier.value] != none)
    return carrierOf(before, diff.formerValue[carrier.value]);
  // A rewrite's result often reaches its users through a cast, which then stands for the old value.
  for (Use use : after.uses(carrier.value))
    if (const Op &user = after.ops[use.op]; isCast(user) && user.results.size() == 1 &&
                                            diff.formerValue[user.results.begin] != none &&
                                            diff.lineage->formerSelfOf(use.op) == none)
      return carrierOf(before, diff.formerValue[user.results.begin]);
  return carrierOf(before, inPlaceOf(after, carrier.value, before,
                                     [&](OpId user) { return diff.lineage->formerSelfOf(user); }));
}

} // namespace

std::vector<ValueId> valuesOf(const Snapshot &snapshot, OpId op) {
  const Op &info = snapshot.ops[op];
  int outputs = info.results.size() > 0 ? 0 : countOutputs(snapshot, op);
  if (Span own = info.results.size() > 0 ? info.results : snapshot.entryArguments(op);
      outputs == 0 && own.size() > 0)
    return {own.ids().begin(), own.ids().end()};
  std::vector<ValueId> values;
  for (const Operand &operand : outputs > 0 ? snapshot.operands(op).last(outputs) : snapshot.operands(op))
    values.push_back(operand.value);
  return values;
}

std::vector<TypeStage> typeHistoryOf(const Analysis &analysis, OpRef op, int index,
                                     const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  std::vector<int> way = wayThrough(trace, op.step);
  int start = std::ranges::find(way, op.step) - way.begin();
  SnapshotPtr own = analysis.snapshot(op.step, stop);
  Carrier asked = carrierAt(*own, op.op, index);
  if (asked.value == none)
    return {};
  if (!writesBuffers(*own, op.op))
    asked = carrierOf(*own, asked.value);

  std::vector<TypeStage> stages;
  for (int direction : {-1, 1}) {
    if (direction > 0)
      std::ranges::reverse(stages);
    Carrier carrier = asked;
    for (int place = start; carrier.value != none && carrier.op != none; place += direction) {
      SnapshotPtr snapshot = analysis.snapshot(way[place], stop);
      const Value &value = snapshot->values[carrier.value];
      stages.push_back({.step = way[place],
                        .op = carrier.op,
                        .type = std::string(value.type),
                        .isGuessed = value.isGuessed,
                        .aliasNames = snapshot->aliasNames});
      int next = place + direction;
      if (next < 0 || next == way.size())
        break;
      int from = way[std::min(place, next)], to = way[std::max(place, next)];
      if (trace.steps[from].ir != trace.steps[to].ir)
        carrier = (direction < 0 ? backward : forward)(*analysis.diff(from, to, stop), carrier);
    }
  }
  std::erase_if(stages, [](const TypeStage &stage) { return stage.type.empty(); });
  stages.erase(std::ranges::unique(stages, {}, &TypeStage::type).begin(), stages.end());
  for (size_t i = 1; i < stages.size(); ++i) {
    Type before = parseType(stages[i - 1].type), after = parseType(stages[i].type);
    stages[i].verdict = diffTypes(before, after).verdict;
    // A vector holds one tile of the value, so its shape may be any.
    if (stages[i].verdict == TypeVerdict::Conflict &&
        (after.container == Container::Vector ||
         isListed(trace.steps[stages[i].step].pass, &CompilerInfo::repackingPasses)))
      stages[i].verdict = TypeVerdict::Converted;
  }
  return stages;
}

} // namespace lowerscope
