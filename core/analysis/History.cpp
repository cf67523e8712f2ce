#include "core/analysis/History.h"

#include "core/diff/Linking.h"

#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

/// The closest link on one side. Of several ops made from one, it is the link to the principal.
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

/// An inlined op is made from its original and from the call. It is the original that it was.
const Link &mainSource(const Analysis &analysis, int step, std::span<const Link> sources) {
  if (sources.size() == 1 || sources[1].kind != sources[0].kind)
    return sources[0];
  return contains(analysis.plainSnapshot(analysis.trace().steps[step].before)->ops[sources[0].before].name,
                  "call")
             ? sources[1]
             : sources[0];
}

HistoryEntry describe(const Analysis &analysis, int step, std::vector<OpId> ops, OpId principal,
                      Evidence evidence) {
  HistoryEntry entry{step, std::move(ops), principal, {}, {}, evidence};
  if (principal == none)
    return entry;
  SnapshotPtr snapshot = analysis.plainSnapshot(step);
  entry.name = snapshot->ops[principal].name;
  if (!snapshot->results(principal).empty())
    entry.type = snapshot->results(principal)[0].type;
  return entry;
}

bool touched(const Analysis &analysis, const Step &step, const Link &link) {
  return link.kind != LinkKind::Same || !sameContent(*analysis.plainSnapshot(step.before), link.before,
                                                     *analysis.plainSnapshot(step.number), link.after);
}

} // namespace

std::vector<HistoryEntry> historyOf(const Analysis &analysis, OpRef start, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  std::vector<HistoryEntry> entries;
  Evidence evidence = Evidence::Exact;
  for (OpRef at = start;; at.step = trace.steps[at.step].before) {
    const Step &step = trace.steps[at.step];
    if (step.before != none && !step.changed)
      continue;
    LineagePtr lineage = step.before == none ? nullptr : analysis.lineage(at.step, stop);
    std::span<const Link> sources = lineage ? lineage->sourcesOf(at.op) : std::span<const Link>();
    if (sources.empty() || touched(analysis, step, sources[0]))
      entries.push_back(describe(analysis, at.step, {at.op}, at.op, evidence));
    if (sources.empty())
      break;
    at.op = mainSource(analysis, at.step, sources).before;
    evidence = std::max(evidence, sources[0].evidence);
  }
  std::ranges::reverse(entries);

  evidence = Evidence::Exact;
  for (OpRef at = start; (at.step = trace.next(at.step)) != none;) {
    if (!trace.steps[at.step].changed)
      continue;
    LineagePtr lineage = analysis.lineage(at.step, stop);
    std::optional<Link> link = mainTarget(*lineage, *analysis.plainSnapshot(at.step), at.op);
    if (!link) {
      entries.push_back(describe(analysis, at.step, {}, none, evidence));
      break;
    }
    evidence = std::max(evidence, link->evidence);
    std::vector<OpId> heirs;
    for (const Link &target : lineage->targetsOf(at.op))
      heirs.push_back(target.after);
    if (touched(analysis, trace.steps[at.step], *link))
      entries.push_back(describe(analysis, at.step, std::move(heirs), link->after, evidence));
    at.op = link->after;
  }
  return entries;
}

OpId followOp(const Analysis &analysis, OpRef op, int step, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  // Back to the step that both descend from, and forward from there.
  while (op && op.step != step && trace.route(op.step, step).empty()) {
    if (trace.steps[op.step].changed) {
      LineagePtr lineage = analysis.lineage(op.step, stop);
      std::span<const Link> sources = lineage->sourcesOf(op.op);
      op.op = sources.empty() ? none : sources[0].before;
    }
    op.step = trace.steps[op.step].before;
  }
  for (int hop : trace.route(op.step, step)) {
    if (!op || !trace.steps[hop].changed)
      continue;
    std::optional<Link> link = mainTarget(*analysis.lineage(hop, stop), *analysis.plainSnapshot(hop), op.op);
    op.op = link ? link->after : none;
  }
  return op.op;
}

std::optional<Origin> originOf(const Analysis &analysis, OpRef op, const std::stop_token &stop) {
  Evidence evidence = Evidence::Exact;
  for (const Trace &trace = analysis.trace(); op.step > 0; op.step = trace.steps[op.step].before) {
    if (!trace.steps[op.step].changed)
      continue;
    LineagePtr lineage = analysis.lineage(op.step, stop);
    std::span<const Link> sources = lineage->sourcesOf(op.op);
    if (sources.empty())
      return std::nullopt;
    op.op = mainSource(analysis, op.step, sources).before;
    evidence = std::max(evidence, sources[0].evidence);
  }
  std::optional<InputOp> input = analysis.inputOp(op.op);
  return input ? std::optional(Origin{std::move(*input), evidence}) : std::nullopt;
}

} // namespace lowerscope
