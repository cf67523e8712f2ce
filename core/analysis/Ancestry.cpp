#include "core/analysis/Ancestry.h"

#include "core/diff/Linking.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>
#include <map>

namespace lowerscope {
namespace {

/// Some ops of one step, on their way through the others.
struct Party {
  std::map<OpId, Evidence> members;
  OpId principal = none;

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
      touched |= lineage->survivorOf(op) == none;
      for (const Link &link : lineage->targetsOf(op))
        if (carries(link))
          cross(link, link.after, evidence, later);
    }
    std::optional<Link> main = mainTarget(*lineage, *after, party.principal);
    if (main && later.members.empty())
      cross(*main, main->after, party.members.at(party.principal), later);
    auto ops = later.members | std::views::keys;
    later.principal = main && later.members.contains(main->after)
                          ? main->after
                          : principalOp(*after, std::vector(ops.begin(), ops.end()));
    return later;
  }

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
  entry.name = snapshot->ops[party.principal].name;
  if (!snapshot->results(party.principal).empty()) {
    if (snapshot->results(party.principal)[0].isGuessed)
      snapshot = analysis.snapshot(step, stop);
    entry.type = snapshot->results(party.principal)[0].type;
    entry.typeIsGuessed = snapshot->results(party.principal)[0].isGuessed;
  }
  return entry;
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

Ancestry ancestryOf(const Analysis &analysis, int step, const std::vector<OpId> &ops,
                    const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  std::vector<int> way = wayThrough(trace, step);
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

  party = asked;
  for (int place = start + 1; place < way.size() && !party.members.empty(); ++place) {
    bool touched = false;
    if (!isIdle(place)) {
      Hop hop(analysis, way[place - 1], way[place], stop);
      party = hop.forward(party);
      touched = hop.touched;
    }
    Evidence soFar = ancestry.steps.back().evidence;
    ancestry.steps.push_back(describe(analysis, way[place], party, touched, stop));
    if (party.members.empty())
      ancestry.steps.back().evidence = soFar;
  }
  return ancestry;
}

OpId followOp(const Analysis &analysis, OpRef op, int step, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  // Back to the step that both descend from, and forward from there.
  while (op && op.step != step && trace.route(op.step, step).empty()) {
    int before = trace.steps[op.step].before;
    if (trace.steps[op.step].changed) {
      std::optional<Link> link =
          mainSource(*analysis.lineage(op.step, stop), *analysis.plainSnapshot(before), op.op);
      op.op = link ? link->before : none;
    }
    op.step = before;
  }
  for (int hop : trace.route(op.step, step)) {
    if (!op || !trace.steps[hop].changed)
      continue;
    std::optional<Link> link = mainTarget(*analysis.lineage(hop, stop), *analysis.plainSnapshot(hop), op.op);
    op.op = link ? link->after : none;
  }
  return op.op;
}

OpRef birthOf(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  std::string name(analysis.plainSnapshot(op.step)->ops[op.op].name);
  while (op.step > 0) {
    const Step &step = analysis.trace().steps[op.step];
    OpId former = op.op;
    if (step.changed) {
      SnapshotPtr before = analysis.plainSnapshot(step.before);
      std::optional<Link> link = mainSource(*analysis.lineage(op.step, stop), *before, op.op);
      if (!link || before->ops[link->before].name != name)
        break;
      former = link->before;
    }
    op = {step.before, former};
  }
  return op;
}

std::optional<Origin> originOf(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  Evidence evidence = Evidence::Exact;
  for (const Trace &trace = analysis.trace(); op.step > 0; op.step = trace.steps[op.step].before) {
    if (!trace.steps[op.step].changed)
      continue;
    std::optional<Link> link = mainSource(*analysis.lineage(op.step, stop),
                                          *analysis.plainSnapshot(trace.steps[op.step].before), op.op);
    if (!link)
      return std::nullopt;
    op.op = link->before;
    evidence = std::max(evidence, link->evidence);
  }
  std::optional<InputOp> input = analysis.inputOp(op.op);
  return input ? std::optional(Origin{std::move(*input), evidence}) : std::nullopt;
}

} // namespace lowerscope
