#include "core/analysis/Ancestry.h"

#include "core/analysis/Phases.h"
#include "core/diff/Linking.h"
#include "core/ir/OpTraits.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"

#include <algorithm>
#include <map>

namespace lowerscope {
namespace {

/// Some ops of one step, on their way through the others.
struct Party {
  std::map<OpId, Evidence> members;
  OpId principal = none;

  /// A kernel's launch, and the modules around it, have the location of an op in it.
  bool isChief(const Snapshot &snapshot, OpId op) const {
    if (principal == none || op == principal || !isInKernelModule(snapshot, principal))
      return true;
    OpId function = principal;
    while (snapshot.ops[function].parent != none && !snapshot.ops[function].is(Trait::Function))
      function = snapshot.ops[function].parent;
    return op != function && snapshot.encloses(function, op);
  }

  void admit(OpId op, Evidence evidence) {
    Evidence &best = members.try_emplace(op, evidence).first->second;
    best = std::min(best, evidence);
  }
};

/// Two neighbours on a way.
class Hop {
public:
  Hop(const Analysis &analysis, int from, int to, const std::stop_token &stop)
      : lineage(analysis.lineage(from, to, stop)), before(analysis.plainSnapshot(from)),
        after(analysis.plainSnapshot(to)) {}

  Party backward(const Party &party) {
    Party earlier;
    for (auto [op, evidence] : party.members) {
      std::optional<Link> main = mainSource(*lineage, *before, op);
      touched |= !main;
      for (const Link &link : lineage->sourcesOf(op))
        if (link == main || carries(link))
          cross(link, link.before, evidence, earlier);
      if (main && (op == party.principal || earlier.principal == none))
        earlier.principal = main->before;
    }
    return earlier;
  }

  Party forward(const Party &party) {
    Party later;
    for (auto [op, evidence] : party.members) {
      bool wasTouched = touched;
      touched |= lineage->survivorOf(op) == none;
      for (const Link &link : lineage->targetsOf(op))
        if (carries(link))
          cross(link, link.after, evidence, later);
      touched = party.isChief(*before, op) ? touched : wasTouched;
    }
    std::optional<Link> main = mainTarget(*lineage, *after, party.principal);
    if (main && later.members.empty())
      cross(*main, main->after, party.members.at(party.principal), later);
    // Where the principal is gone, one that stood beside it takes over.
    std::vector<OpId> heirs;
    for (OpId op : party.members | std::views::keys)
      for (const Link &link : party.isChief(*before, op) ? lineage->targetsOf(op) : std::span<const Link>())
        if (later.members.contains(link.after))
          heirs.push_back(link.after);
    if (heirs.empty())
      std::ranges::copy(later.members | std::views::keys, std::back_inserter(heirs));
    std::ranges::sort(heirs);
    later.principal = main && later.members.contains(main->after) ? main->after : principalOp(*after, heirs);
    return later;
  }

  Evidence evidenceOfAbsence() const { return lineage->evidenceOfAbsence(*after); }

  bool touched = false;

private:
  /// An op that was folded away did not become the op whose value it passed on. A twin did.
  bool carries(const Link &link) const {
    const Op &old = before->ops[link.before], &now = after->ops[link.after];
    return link.kind != LinkKind::Merged || old.name == now.name || (isConstant(old) && isConstant(now));
  }

  void cross(const Link &link, OpId farEnd, Evidence soFar, Party &party) {
    party.admit(farEnd, std::max(soFar, link.evidence));
    touched |= link.kind != LinkKind::Same || !sameContent(*before, link.before, *after, link.after);
  }

  LineagePtr lineage;
  SnapshotPtr before, after;
};

AncestryEntry describe(const Analysis &analysis, int step, const Party &party, bool touched,
                       const std::stop_token &stop) {
  AncestryEntry entry{.step = step, .principal = party.principal, .touched = touched};
  for (auto [op, evidence] : party.members) {
    entry.ops.push_back(op);
    entry.evidences.push_back(evidence);
  }
  if (party.principal == none)
    return entry;
  SnapshotPtr snapshot = analysis.plainSnapshot(step);
  entry.evidence = party.members.at(party.principal);
  std::ranges::copy_if(entry.ops, std::back_inserter(entry.chiefOps),
                       [&](OpId op) { return party.isChief(*snapshot, op); });
  if (OpId function =
          isInKernelModule(*snapshot, party.principal) ? enclosingFunction(*snapshot, party.principal) : none;
      function != none)
    entry.kernel = snapshot->ops[function].symbol;
  entry.name = snapshot->ops[party.principal].name;
  if (!snapshot->results(party.principal).empty()) {
    if (snapshot->results(party.principal)[0].isGuessed)
      snapshot = analysis.snapshot(step, stop);
    entry.type = snapshot->results(party.principal)[0].type;
    entry.typeIsGuessed = snapshot->results(party.principal)[0].isGuessed;
  }
  return entry;
}

/// What the op's own location says, where no replay could say more.
std::vector<Origin> locatedOrigins(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  int maker = op.step;
  while (maker > 0 && !trace.steps[maker].changed)
    maker = trace.steps[maker].before;
  std::vector<Origin> origins;
  if (maker > 0 && !trace.isComparison && trace.steps[op.step].stage == 0 &&
      (trace.steps[0].isMissing || !analysis.canReplay(maker, stop))) {
    SnapshotPtr snapshot = analysis.plainSnapshot(op.step);
    for (InputOp &input : analysis.inputOpsAt(snapshot->ops[op.op].location, snapshot->ops[op.op].name))
      origins.push_back({std::move(input), Evidence::Located});
  }
  return origins;
}

/// Holds the heirs of some input ops against their locations, which outlast what a chain of links loses or
/// picks up on its way.
class Heirs {
public:
  Heirs(const Analysis &analysis, int step, const std::vector<OpId> &ops)
      : analysis(analysis), asked(ops.begin(), ops.end()),
        isDefinition(!analysis.plainSnapshot(step)->ops[ops[0]].symbol.empty()) {}

  void correct(Party &party, int step) {
    SnapshotPtr snapshot = analysis.plainSnapshot(step);
    std::vector<OpId> shared;
    // A kernel that was merged into its twin goes on under the twin's locations.
    if (party.principal != none && isInKernelModule(*snapshot, party.principal) &&
        ask(snapshot->ops[party.principal].location) == Stranger)
      isMerged = true;
    for (OpId op = 0; op < snapshot->ops.size(); ++op) {
      Says says = ask(snapshot->ops[op].location);
      const Op &heir = snapshot->ops[op];
      // What schedules or holds many ops has all their locations, and was not made from any one of them.
      bool isShared = says == Shared && (party.principal == none || !isInKernelModule(*snapshot, op));
      if (op != party.principal && ((says == Stranger && !(isMerged && isInKernelModule(*snapshot, op))) ||
                                    isShared || (heir.is(Trait::Module) && !heir.is(Trait::KernelModule))))
        party.members.erase(op);
      else if (says >= Heir)
        party.members[op] = Evidence::Located;
      if (isShared)
        shared.push_back(op);
    }
    for (OpId op : party.members.empty() ? shared : std::vector<OpId>())
      party.members[op] = Evidence::Located;
    if (party.principal != none && (snapshot->ops[party.principal].symbol.empty() || isDefinition))
      return;
    std::vector<OpId> ops;
    std::ranges::copy_if(party.members | std::views::keys, std::back_inserter(ops), [&](OpId op) {
      return snapshot->ops[op].symbol.empty() && !snapshot->ops[op].is(Trait::Module);
    });
    party.principal = !ops.empty()            ? principalOp(*snapshot, ops)
                      : party.members.empty() ? none
                                              : party.members.begin()->first;
  }

private:
  enum Says { Nothing, Stranger, Heir, Shared };

  Says ask(std::string_view location) {
    auto known = answers.find(location);
    if (known != answers.end())
      return known->second;
    std::vector<InputOp> named = analysis.inputOpsAt(location);
    size_t own = std::ranges::count_if(named, [&](const InputOp &input) { return asked.contains(input.op); });
    return answers[std::string(location)] = named.empty()         ? Nothing
                                            : own == 0            ? Stranger
                                            : own == named.size() ? Heir
                                                                  : Shared;
  }

  const Analysis &analysis;
  std::set<OpId> asked;
  bool isDefinition, isMerged = false;
  std::map<std::string, Says, std::less<>> answers;
};

/// The steps that lead to `step`, from the first that has IR.
std::vector<int> wayTo(const Analysis &analysis, int step, const std::stop_token &stop) {
  std::vector<int> way;
  for (; step != none && !analysis.trace().steps[step].isMissing; step = predecessorOf(analysis, step, stop))
    way.push_back(step);
  std::ranges::reverse(way);
  return way;
}

/// As `wayThrough`, and through the child steps that no replay leaps over.
std::vector<int> fineWayThrough(const Analysis &analysis, int step, const std::stop_token &stop) {
  std::vector<int> way = wayTo(analysis, step, stop);
  for (int later : wayThrough(analysis.trace(), step)) {
    size_t known = way.size();
    for (int last = way.back(); later > last; later = predecessorOf(analysis, later, stop))
      way.push_back(later);
    std::reverse(way.begin() + known, way.end());
  }
  return way;
}

/// The op's chief source in the step that it is followed from. Its op is none where it has no source.
std::pair<OpRef, Evidence> stepBack(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  int earlier = predecessorOf(analysis, op.step, stop);
  if (analysis.trace().steps[earlier].ir == analysis.trace().steps[op.step].ir)
    return {{earlier, op.op}, Evidence::Exact};
  Link link = mainSource(*analysis.lineage(earlier, op.step, stop), *analysis.plainSnapshot(earlier), op.op)
                  .value_or(Link());
  return {{earlier, link.before}, link.evidence};
}

/// Works out the links of a long way on every core.
void linkAhead(const Analysis &analysis, std::span<const int> way, const std::stop_token &stop) {
  constexpr size_t stretch = 16;
  if (way.size() > 4 * stretch && !analysis.canReplay(way.back(), stop))
    forEachInParallel((way.size() + stretch - 1) / stretch, [&](size_t part) {
      for (size_t at = std::max<size_t>(part * stretch, 1); at < std::min(way.size(), (part + 1) * stretch);
           ++at)
        if (analysis.trace().steps[way[at - 1]].ir != analysis.trace().steps[way[at]].ir)
          analysis.lineage(way[at - 1], way[at], stop);
      return true;
    });
}

/// The ops on their way through a step's children. A replay leaps over those, with better links as a rule.
struct ChildWalk {
  Party party;
  int last = none;                     ///< The child that `party` is in, or none if none changed the IR.
  std::vector<AncestryEntry> touching; ///< Of the children that touched the ops.
};

/// `start` is in the step before `step` on the way.
ChildWalk walkChildren(const Analysis &analysis, const AncestryEntry &start, int step,
                       const std::stop_token &stop) {
  const std::vector<Step> &steps = analysis.trace().steps;
  ChildWalk walk;
  if (steps[step].before != start.step || isSideCompilation(steps[step]))
    return walk;
  Party &party = walk.party;
  party.principal = start.principal;
  for (size_t i = 0; i < start.ops.size(); ++i)
    party.admit(start.ops[i], start.evidences[i]);
  for (int child = start.step + 1; child < step && party.principal != none; ++child) {
    if (steps[child].parent != step || !steps[child].changed)
      continue;
    Hop hop(analysis, steps[child].before, child, stop);
    Evidence soFar = party.members.at(party.principal);
    party = hop.forward(party);
    walk.last = child;
    if (hop.touched)
      walk.touching.push_back(describe(analysis, child, party, true, stop));
    if (hop.touched && party.members.empty())
      walk.touching.back().evidence = std::max(soFar, hop.evidenceOfAbsence());
  }
  return walk;
}

/// For ops that a step's replay has lost, as it does one that is folded to a constant: what its children
/// kept.
Party rescue(const Analysis &analysis, const AncestryEntry &start, int step, const std::stop_token &stop) {
  ChildWalk walk = walkChildren(analysis, start, step, stop);
  if (walk.last == none || walk.party.principal == none)
    return {};
  // The children after the last one have its IR.
  return Hop(analysis, step - 1, step, stop).forward(walk.party);
}

std::vector<AncestryEntry> withChildren(const Analysis &analysis, const std::vector<AncestryEntry> &way,
                                        const std::stop_token &stop) {
  std::vector<AncestryEntry> entries;
  for (size_t at = 0; at < way.size(); ++at) {
    if (at > 0 && way[at].touched)
      std::ranges::move(walkChildren(analysis, way[at - 1], way[at].step, stop).touching,
                        std::back_inserter(entries));
    entries.push_back(way[at]);
  }
  return entries;
}

std::vector<Origin> originsOf(const Analysis &analysis, const Party &inInput) {
  std::vector<Origin> origins;
  for (auto [op, evidence] : inInput.members)
    if (std::optional<InputOp> input = analysis.inputOp(op))
      origins.insert(op == inInput.principal ? origins.begin() : origins.end(),
                     {std::move(*input), evidence});
  return origins;
}

} // namespace

std::optional<Link> mainTarget(const Lineage &lineage, const Snapshot &after, OpId from) {
  std::span<const Link> targets = lineage.targetsOf(from);
  if (targets.empty())
    return std::nullopt;
  std::vector<OpId> closest;
  for (const Link &link : targets)
    if (link.kind == targets[0].kind)
      closest.push_back(link.after);
  return *std::ranges::find(targets, principalOp(after, closest), &Link::after);
}

std::optional<Link> mainSource(const Lineage &lineage, const Snapshot &before, OpId to) {
  std::span<const Link> sources = lineage.sourcesOf(to);
  if (sources.empty())
    return std::nullopt;
  bool isInlined = sources.size() > 1 && sources[1].kind == sources[0].kind &&
                   before.ops[sources[0].before].is(Trait::Call);
  return sources[isInlined ? 1 : 0];
}

std::vector<int> wayThrough(const Trace &trace, int step) {
  std::vector<int> way{step};
  for (int at = trace.steps[step].before; at != none && !trace.steps[at].isMissing;
       at = trace.steps[at].before)
    way.push_back(at);
  std::ranges::reverse(way);
  for (int at = step; at != none && !trace.steps[at].isMissing;) {
    int next = trace.next(at);
    at = next != none ? next : trace.steps[at].parent;
    if (at != none)
      way.push_back(at);
  }
  return way;
}

int predecessorOf(const Analysis &analysis, int step, const std::stop_token &stop) {
  const std::vector<Step> &steps = analysis.trace().steps;
  bool entersChildren = step > 0 && steps[step - 1].parent == step && steps[step].changed &&
                        !isSideCompilation(steps[step]) && !analysis.canReplay(step, stop);
  return entersChildren ? step - 1 : steps[step].before;
}

Ancestry ancestryOf(const Analysis &analysis, int step, const std::vector<OpId> &ops,
                    const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  std::vector<int> way = fineWayThrough(analysis, step, stop);
  linkAhead(analysis, way, stop);
  int start = std::ranges::find(way, step) - way.begin();
  auto isIdle = [&](int place) { return trace.steps[way[place - 1]].ir == trace.steps[way[place]].ir; };
  Party asked{.principal = ops.at(0)};
  for (OpId op : ops)
    asked.admit(op, Evidence::Exact);

  Ancestry ancestry;
  Party party = asked;
  for (int place = start; !party.members.empty(); --place) {
    ancestry.steps.push_back(describe(analysis, way[place], party, place == 0, stop));
    if (way[place] == 0)
      ancestry.origins = originsOf(analysis, party);
    if (place == 0)
      break;
    if (isIdle(place))
      continue;
    Hop hop(analysis, way[place - 1], way[place], stop);
    party = hop.backward(party);
    ancestry.steps.back().touched = hop.touched;
  }
  std::ranges::reverse(ancestry.steps);
  if (std::vector<Origin> located = locatedOrigins(analysis, {step, ops[0]}, stop);
      !located.empty() || ancestry.origins.empty()) {
    ancestry.origins.clear();
    for (OpId op : ops) {
      located = locatedOrigins(analysis, {step, op}, stop);
      if (std::optional<Origin> origin =
              located.empty() ? originOf(analysis, {step, op}, stop) : std::nullopt)
        located.push_back(std::move(*origin));
      for (Origin &origin : located)
        if (std::ranges::none_of(ancestry.origins,
                                 [&](const Origin &other) { return other.input.isSameAs(origin.input); }))
          ancestry.origins.push_back(std::move(origin));
    }
  }
  Heirs heirs(analysis, step, ops);

  party = asked;
  for (int place = start + 1; place < way.size() && !party.members.empty(); ++place) {
    bool touched = false;
    Evidence soFar = ancestry.steps.back().evidence;
    if (!isIdle(place)) {
      Hop hop(analysis, way[place - 1], way[place], stop);
      party = hop.forward(party);
      touched = hop.touched;
      if (party.members.empty())
        party = rescue(analysis, ancestry.steps.back(), way[place], stop);
      if (step == 0 && trace.steps[way[place]].stage == 0 && !trace.isComparison &&
          !analysis.canReplay(way[place], stop))
        heirs.correct(party, way[place]);
      if (party.members.empty())
        soFar = std::max(soFar, hop.evidenceOfAbsence());
    }
    ancestry.steps.push_back(describe(analysis, way[place], party, touched, stop));
    if (party.members.empty())
      ancestry.steps.back().evidence = soFar;
  }
  ancestry.steps = withChildren(analysis, ancestry.steps, stop);
  return ancestry;
}

OpId followOp(const Analysis &analysis, OpRef op, int step, const std::stop_token &stop) {
  const std::vector<Step> &steps = analysis.trace().steps;
  std::vector<int> way = wayTo(analysis, step, stop);
  // Back to the step that both descend from, and forward from there.
  while (op && op.step > 0 && !std::ranges::binary_search(way, op.step))
    op = stepBack(analysis, op, stop).first;
  if (!op || !std::ranges::binary_search(way, op.step))
    return none;
  way.erase(way.begin(), std::ranges::find(way, op.step));
  linkAhead(analysis, way, stop);
  for (int next : way) {
    if (op && steps[op.step].ir != steps[next].ir)
      op.op = mainTarget(*analysis.lineage(op.step, next, stop), *analysis.plainSnapshot(next), op.op)
                  .value_or(Link())
                  .after;
    op.step = next;
  }
  return op.op;
}

OpRef birthOf(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  std::string name(analysis.plainSnapshot(op.step)->ops[op.op].name);
  while (op.step > 0) {
    OpRef former = stepBack(analysis, op, stop).first;
    if (!former || analysis.plainSnapshot(former.step)->ops[former.op].name != name)
      break;
    op = former;
  }
  return op;
}

std::optional<Origin> originOf(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  Evidence evidence = Evidence::Exact;
  std::optional<Origin> own; // For a log whose first dump is of another function.
  while (op && op.step > 0) {
    if (std::vector<Origin> located = locatedOrigins(analysis, op, stop); !located.empty())
      return Origin{std::move(located[0].input), std::max(evidence, Evidence::Located)};
    if (analysis.trace().steps[0].isMissing) {
      SnapshotPtr snapshot = analysis.plainSnapshot(op.step);
      if (std::vector<SourcePoint> stack = pointsIn(snapshot->ops[op.op].location);
          !stack.empty() && (!own || own->input.stack == stack))
        own = {{.name = std::string(snapshot->ops[op.op].name), .where = stack[0], .stack = stack},
               own ? own->evidence : std::max(evidence, Evidence::Located)};
    }
    auto [former, link] = stepBack(analysis, op, stop);
    op = former;
    evidence = std::max(evidence, link);
  }
  std::optional<InputOp> input = op ? analysis.inputOp(op.op) : std::nullopt;
  return input ? std::optional(Origin{std::move(*input), evidence}) : own;
}

} // namespace lowerscope
