#include "core/analysis/Analysis.h"

#include "core/compilers/Compilers.h"
#include "core/diff/Linking.h"
#include "core/ir/Accessors.h"
#include "core/ir/GenericForm.h"
#include "core/ir/LocationIndex.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Reader.h"
#include "core/support/Error.h"
#include "core/support/Memo.h"
#include "core/support/Sequence.h"
#include "core/support/Text.h"

#include <future>

namespace lowerscope {
namespace {

constexpr size_t megabyte = 1 << 20;

size_t costOf(const Snapshot &snapshot) {
  return 1024 + snapshot.ops.size() * 400;
}

/// The user's file, and for each op of step 0 the op of that file.
struct SourceMap {
  SnapshotPtr source;
  std::vector<OpId> written;
  SnapshotPtr first; ///< Step 0, or the first step that a log has.
  LocationIndex locations;
  std::map<std::string, OpId> onlyCalls; ///< In the file, by their callee. None for one that has several.
};

SourceMap mapToSource(const Trace &trace, const SnapshotPtr &first) {
  const Snapshot &input = *first;
  SourceMap map{.source = trace.source ? readIr(trace.source) : first,
                .written = std::vector<OpId>(input.ops.size(), none),
                .first = first,
                .locations = LocationIndex(input)};
  if (!trace.source)
    return map;
  for (OpId op = 0; op < map.source->ops.size(); ++op)
    if (map.source->ops[op].is(Trait::Call))
      if (auto [entry, isNew] = map.onlyCalls.try_emplace(calleeOf(*map.source, op), op); !isNew)
        entry->second = none;
  auto names = [](const Snapshot &snapshot) {
    std::vector<uint64_t> keys;
    keys.reserve(snapshot.ops.size());
    for (const Op &op : snapshot.ops)
      keys.push_back(hashText(op.mnemonic()));
    return keys;
  };
  for (auto [op, written] : alignSequences(names(input), names(*map.source)))
    map.written[op] = written;
  // An op that was written without a location got its place in the file as one, which is certain.
  for (OpId op = 0; op < input.ops.size(); ++op) {
    std::vector<SourcePoint> points = pointsIn(input.ops[op].location);
    OpId written = points.size() == 1 ? map.source->opAt(points[0].line, points[0].column) : none;
    if (written != none && map.source->ops[written].location.empty() &&
        map.source->ops[written].mnemonic() == input.ops[op].mnemonic())
      map.written[op] = written;
  }
  return map;
}

} // namespace

/// Keyed by text and not by step number: steps that changed nothing share their entries, and a
/// recording that starts over cannot meet stale ones.
struct Analysis::Caches {
  using Pair = std::pair<IrTextPtr, IrTextPtr>;
  Memo<IrTextPtr, Snapshot> plain{24 * megabyte, costOf};
  Memo<IrTextPtr, Snapshot> exact{96 * megabyte, costOf};
  Memo<Pair, Lineage> lineages{128 * megabyte,
                               [](const Lineage &l) { return 256 + 2 * l.links().size_bytes(); }};
  Memo<Pair, ReplayedFailure> failures{4, [](const ReplayedFailure &) { return 1; }};
  /// By the pass too: passes that change nothing share their texts, and try other patterns.
  std::map<std::tuple<IrTextPtr, std::string, std::string>, std::shared_ptr<const OpNames>> patterns;
  std::map<std::tuple<IrTextPtr, std::string, std::string>, std::map<OpId, Decline>> declines;
  std::mutex patternsMutex;
  Memo<IrTextPtr, AliasNamesPtr> aliasNames{256, [](const AliasNamesPtr &) { return 1; }};
  Memo<IrTextPtr, SourceMap> sourceMaps{1, [](const SourceMap &) { return 1; }};

  std::shared_ptr<const SourceMap> sourceMapOf(const Analysis &analysis) {
    const Trace &trace = analysis.trace();
    int first = trace.steps[0].isMissing && trace.steps.size() > 1 ? 1 : 0;
    return sourceMaps.get(trace.steps[first].ir, [&] {
      return std::make_shared<const SourceMap>(mapToSource(trace, analysis.plainSnapshot(first)));
    });
  }
};

Analysis::Analysis(TracePtr trace, std::shared_ptr<const Replayer> replayer)
    : current(std::move(trace)), replayer(std::move(replayer)), caches(std::make_shared<Caches>()) {}

Analysis Analysis::withTrace(TracePtr later) const {
  Analysis copy = *this;
  copy.current = std::move(later);
  return copy;
}

SnapshotPtr Analysis::plainSnapshot(int step) const {
  const IrTextPtr &ir = current->steps[step].ir;
  return caches->plain.get(ir, [&] { return readIr(ir); });
}

SnapshotPtr Analysis::snapshot(int number, const std::stop_token &stop) const {
  const Step &step = current->steps[number];
  return caches->exact.get(step.ir, [&] {
    throwIfStopped(stop);
    std::shared_ptr<Snapshot> snapshot = readIr(step.ir);
    if (std::optional<IrText> generic =
            replayer && !step.isMissing ? replayer->genericForm(*current, step, stop) : std::nullopt)
      adoptGenericForm(*snapshot, *readIr(std::make_shared<const IrText>(std::move(*generic))));
    if (AliasNamesPtr names = snapshot->aliases.empty() ? aliasNames(number, stop) : nullptr)
      snapshot->aliasNames = std::move(names);
    return snapshot;
  });
}

AliasNamesPtr Analysis::aliasNames(int number, const std::stop_token &stop) const {
  const Step &step = current->steps[number];
  if (step.ir->aliasNames || !replayer)
    return step.ir->aliasNames;
  AliasNamesPtr own = *caches->aliasNames.get(step.ir, [&] {
    return std::make_shared<const AliasNamesPtr>(replayer->aliasNames(*current, step, stop));
  });
  // No tool reads the IR that a failed pass may leave.
  return own || step.status == StepStatus::Done || step.before == none ? own : aliasNames(step.before, stop);
}

ReplayedFailure Analysis::replay(int step, const std::stop_token &stop) const {
  bool hasStart = !current->steps[current->steps[step].before].isMissing;
  std::optional<Replay> again =
      replayer && hasStart ? replayer->replay(*current, current->steps[step], stop) : std::nullopt;
  if (!again)
    return {};
  std::optional<IrText> located = trustedLocations(*plainSnapshot(step), std::move(again->after));
  return {located ? std::make_shared<const IrText>(std::move(*located)) : nullptr,
          std::move(again->diagnostics)};
}

std::shared_ptr<const ReplayedFailure> Analysis::replayedFailure(int number,
                                                                 const std::stop_token &stop) const {
  const Step &step = current->steps[number];
  return caches->failures.get({current->steps[step.before].ir, step.ir},
                              [&] { return std::make_shared<const ReplayedFailure>(replay(number, stop)); });
}

bool Analysis::canReplay(int step, const std::stop_token &stop) const {
  return replayer && replayer->canReplay(*current, current->steps[step], stop);
}

LineagePtr Analysis::lineage(int number, const std::stop_token &stop) const {
  const Step &step = current->steps[number];
  const IrTextPtr &earlier = step.before == none ? step.ir : current->steps[step.before].ir;
  return caches->lineages.get({earlier, step.ir}, [&] {
    if (earlier == step.ir)
      return std::make_shared<const Lineage>(Lineage::identity(plainSnapshot(number)->ops.size()));
    IrTextPtr located = step.status == StepStatus::Done ? replay(number, stop).located
                                                        : replayedFailure(number, stop)->located;
    throwIfStopped(stop);
    // The generic form costs a run of the tool, and matters only for comparing across forms.
    bool sameForm = step.status == StepStatus::Done && step.stage == current->steps[step.before].stage;
    auto read = [&](int which) { return sameForm ? plainSnapshot(which) : snapshot(which, stop); };
    // Another tool, another run or another file has other locations.
    bool sharesLocations =
        step.stage == current->steps[step.before].stage && !step.isInput() && !current->isComparison;
    return std::make_shared<const Lineage>((sharesLocations ? linkLocatedSteps : linkSteps)(
        *read(step.before), *read(number), located.get(), stop));
  });
}

LineagePtr Analysis::lineage(int from, int to, const std::stop_token &stop) const {
  const IrTextPtr &earlier = current->steps[from].ir, &later = current->steps[to].ir;
  if (earlier == later)
    return caches->lineages.get({earlier, later}, [&] {
      return std::make_shared<const Lineage>(Lineage::identity(plainSnapshot(to)->ops.size()));
    });
  if (from + 1 == to && current->steps[from].parent == to && !current->isComparison)
    return caches->lineages.get({earlier, later}, [&] {
      return std::make_shared<const Lineage>(
          linkLocatedSteps(*plainSnapshot(from), *plainSnapshot(to), nullptr, stop));
    });
  std::vector<int> route = current->route(std::min(from, to), std::max(from, to));
  // One is within a pass, on a way that does not lead to the other; or they are two runs that agree.
  if (std::ranges::none_of(route, [&](int hop) { return current->steps[hop].changed; }))
    return std::make_shared<const Lineage>(
        linkSteps(*plainSnapshot(from), *plainSnapshot(to), nullptr, stop));

  LineagePtr across;
  for (int hop : route)
    if (current->steps[hop].changed)
      across =
          across ? std::make_shared<const Lineage>(across->then(*lineage(hop, stop))) : lineage(hop, stop);
  if (from < to)
    return across;
  std::vector<Link> reversed;
  for (const Link &link : across->links())
    reversed.push_back(
        {.before = link.after, .after = link.before, .kind = link.kind, .evidence = link.evidence});
  return std::make_shared<const Lineage>(std::move(reversed));
}

StepDiffPtr Analysis::diff(int from, int to, const std::stop_token &stop) const {
  // Each side is a run of the tool, unless it has been worked out before.
  auto links = std::async(std::launch::async, [&] { return lineage(from, to, stop); });
  SnapshotPtr after = snapshot(to, stop), before = snapshot(from, stop);
  StepDiff found = diffSteps(from, std::move(before), to, std::move(after), links.get());
  bool repacks = std::ranges::any_of(current->route(from, to), [&](int step) {
    return isListed(current->steps[step].pass, &CompilerInfo::repackingPasses);
  });
  for (TypeChange &change : found.types)
    change.verdict =
        repacks && change.verdict == TypeVerdict::Conflict ? TypeVerdict::Converted : change.verdict;
  return std::make_shared<const StepDiff>(std::move(found));
}

StepDiffPtr Analysis::diff(int step, const std::stop_token &stop) const {
  int before = current->steps[step].before;
  return diff(before == none || current->steps[before].isMissing ? step : before, step, stop);
}

static auto patternKey(const Trace &trace, const Step &step) {
  return std::tuple(trace.steps[std::max(step.before, 0)].ir, step.pass, step.options);
}

std::shared_ptr<const OpNames> Analysis::opsWithConversionPatterns(int number,
                                                                   const std::stop_token &stop) const {
  const Step &step = current->steps[number];
  std::unique_lock lock(caches->patternsMutex);
  if (auto known = caches->patterns.find(patternKey(*current, step)); known != caches->patterns.end())
    return known->second;
  lock.unlock();
  auto answer =
      std::make_shared<const OpNames>(replayer && !current->steps[step.before].isMissing
                                          ? replayer->opsWithConversionPatterns(*current, step, stop)
                                          : OpNames());
  lock.lock();
  caches->patterns[patternKey(*current, step)] = answer;
  return answer;
}

std::map<int, OpNames> Analysis::knownConversionPatterns() const {
  std::scoped_lock lock(caches->patternsMutex);
  std::map<int, OpNames> known;
  for (const Step &step : current->steps)
    if (auto found = caches->patterns.find(patternKey(*current, step)); found != caches->patterns.end())
      known[step.number] = *found->second;
  return known;
}

Decline Analysis::decline(int number, OpId op, bool varies, const std::stop_token &stop) const {
  const Step &step = current->steps[number];
  if (std::map<OpId, Decline> known = knownDeclines(number);
      known.contains(op) && (known[op].wasVaried || !varies))
    return known[op];
  Decline answer = replayer && step.before != none && !current->steps[step.before].isMissing
                       ? replayer->decline(*current, step, op, varies, stop)
                       : Decline();
  std::scoped_lock lock(caches->patternsMutex);
  return caches->declines[patternKey(*current, step)][op] = answer;
}

std::map<OpId, Decline> Analysis::knownDeclines(int step) const {
  std::scoped_lock lock(caches->patternsMutex);
  auto found = caches->declines.find(patternKey(*current, current->steps[step]));
  return found == caches->declines.end() ? std::map<OpId, Decline>() : found->second;
}

std::optional<uint64_t> Analysis::weightsHash(const std::stop_token &stop) const {
  if (!contains(current->steps[0].ir->text, "dense_resource"))
    return 0;
  uint64_t hash = replayer ? replayer->weightsHash(*current, stop) : current->weightsHash;
  return hash == 0 ? std::nullopt : std::optional(hash);
}

std::vector<InputOp> Analysis::inputOpsAt(std::string_view location, std::string_view name) const {
  std::shared_ptr<const SourceMap> map = caches->sourceMapOf(*this);
  std::vector<OpId> named;
  for (const LocationIndex::Holders *holders : map->locations.resolve(location).sources) {
    if (holders->size() > 1 && !current->steps[0].isMissing)
      return {};
    auto namesake = std::ranges::find(*holders, name, [&](OpId op) { return map->first->ops[op].name; });
    if (OpId op = namesake != holders->end() ? *namesake : principalOp(*map->first, *holders);
        std::ranges::count(named, op) == 0)
      named.push_back(op);
  }
  std::ranges::stable_partition(named, [&](OpId op) { return !isAuxiliary(*map->first, op); });
  std::vector<InputOp> found;
  for (OpId op : named) {
    const Op &first = map->first->ops[op];
    if (!current->steps[0].isMissing) {
      if (std::optional<InputOp> input = inputOp(op))
        found.push_back(std::move(*input));
    } else if (std::vector<SourcePoint> stack = pointsIn(first.location); !stack.empty()) {
      found.push_back({.name = std::string(first.name), .where = stack[0], .stack = stack});
    }
  }
  return found;
}

std::vector<SourcePoint> Analysis::framesAt(std::string_view location) const {
  std::vector<SourcePoint> points = pointsIn(location);
  // A place in the input stands for the stack that the op has there.
  if (std::vector<InputOp> ops =
          points.size() == 1 && current->source ? inputOpsAt(location) : std::vector<InputOp>();
      !ops.empty() && !ops[0].stack.empty())
    return ops[0].stack;
  return points;
}

std::optional<InputOp> Analysis::inputOp(OpId op) const {
  std::shared_ptr<const SourceMap> map = caches->sourceMapOf(*this);
  const SnapshotPtr &input = map->first;
  if (const Op &dumped = input->ops[op]; !current->source)
    return InputOp{.name = std::string(dumped.name),
                   .where = {std::string(firstDump), dumped.nameLine, dumped.nameColumn},
                   .stack = pointsIn(dumped.location),
                   .op = op};
  if (map->written[op] == none)
    return std::nullopt;
  const Op &written = map->source->ops[map->written[op]];
  // JAX gives the ops of a private function only names, and the stack to its call.
  std::vector<SourcePoint> stack;
  for (OpId located = map->written[op], depth = 0; located != none && stack.empty() && depth < 8; ++depth) {
    stack = pointsIn(map->source->aliases.expand(map->source->ops[located].location));
    OpId function = stack.empty() ? enclosingFunction(*map->source, located) : none;
    auto call = function == none ? map->onlyCalls.end()
                                 : map->onlyCalls.find(std::string(map->source->ops[function].symbol));
    located = call == map->onlyCalls.end() ? none : call->second;
  }
  return InputOp{.name = std::string(input->ops[op].name),
                 .where = {current->recipe.input, written.nameLine, written.nameColumn},
                 .stack = std::move(stack),
                 .op = op};
}

} // namespace lowerscope
