#include "core/explain/Limits.h"

#include "core/explain/Blame.h"
#include "core/ir/Buffers.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Type.h"
#include "core/support/Text.h"
#include "core/trace/Wording.h"

namespace lowerscope {
namespace {

using wording::Limit;

struct Sized {
  OpId op = none;
  std::optional<int64_t> bytes; ///< Nothing for a dynamic size.
};

/// The largest first. Of equal vectors, the one that computes stands before those that only serve it.
std::vector<Sized> consumersOf(const Snapshot &snapshot, OpId function, Limit::Resource resource) {
  std::vector<Sized> found;
  for (OpId id = function + 1; id < snapshot.ops[function].end; ++id) {
    const Op &op = snapshot.ops[id];
    Type type = parseType(op.results.size() == 0 ? "" : snapshot.results(id)[0].type);
    if (resource == Limit::Vector
            ? type.container == Container::Vector && !op.hasRegions()
            : isAllocation(op) && isBuffer(type.text) && op.is(Trait::Stack) == (resource == Limit::Stack))
      found.push_back({id, byteSize(type)});
  }
  std::ranges::stable_sort(found, std::greater(), [&](const Sized &one) {
    const Op &op = snapshot.ops[one.op];
    return std::tuple(one.bytes.value_or(INT64_MAX), op.is(Trait::Multiplication), !isConstant(op),
                      op.info->reads.empty());
  });
  return found;
}

/// The op that does most with a buffer, through any views of it.
OpId chiefUserOf(const Snapshot &snapshot, OpId buffer) {
  std::vector<OpId> users;
  for (std::vector<OpId> pending{buffer}; !pending.empty();) {
    OpId view = pending.back();
    pending.pop_back();
    for (Use use : snapshot.uses(snapshot.ops[view].results.begin))
      (use.op > view && snapshot.results(use.op).size() == 1 && isBuffer(snapshot.results(use.op)[0].type)
           ? pending
           : users)
          .push_back(use.op);
  }
  std::ranges::sort(users);
  return principalOp(snapshot, users);
}

Explanation explain(const Snapshot &snapshot, const std::vector<Sized> &sizes, const Limit &limit) {
  constexpr size_t mostRows = 6;
  const Sized &largest = sizes[0];
  std::string type = shorten(snapshot.results(largest.op)[0].type, 60);
  std::string size = largest.bytes ? concat(" takes ", *largest.bytes, " bytes") : " has a dynamic size";
  Explanation out{.kind = FindingKind::OverLimit, .table = {{"op", "type", "bytes"}}};
  out.headline =
      limit.resource == Limit::Vector
          ? concat("A ", type, size, ", and the limit is ", limit.bytes, '.')
          : concat(limit.resource == Limit::Stack ? "On the stack, a " : "In shared memory, a ", type, size,
                   limit.needed && limit.needed != largest.bytes
                       ? concat(". The function needs ", *limit.needed)
                       : "",
                   ", and the limit is ", limit.bytes, '.');
  for (const Sized &one : sizes | std::views::take(mostRows))
    out.table.rows.push_back(
        {{concat(snapshot.ops[one.op].name, ", line ", snapshot.ops[one.op].line),
          shortType(snapshot.results(one.op)[0].type), one.bytes ? concat(*one.bytes) : "?"},
         &one == &largest});
  out.table.rows.push_back({{"the limit", "", concat(limit.bytes)}});
  out.advice = limit.resource == Limit::Vector
                   ? "A vector is as large as the tile that it was made from. Look at the op's tile sizes, "
                     "and at whether it was tiled at all."
                   : "A value needs a buffer of its own where it is written to no result. That is as large "
                     "as its tile, or as the upper bound of a dynamic size.";
  return out;
}

/// For an op that asks for a size: the loop or the branch that hands on the tensor without it.
std::string describeLostSize(const Snapshot &snapshot, OpId op) {
  ValueId tensor = snapshot.ops[op].is(Trait::SizeQuery) && !snapshot.operands(op).empty()
                       ? behindCasts(snapshot, snapshot.operands(op)[0].value)
                       : none;
  OpId holder = tensor == none                     ? none
                : snapshot.definer(tensor) != none ? snapshot.definer(tensor)
                                                   : snapshot.blocks[snapshot.values[tensor].block].parent;
  if (holder == none ||
      !(snapshot.ops[holder].is(Trait::Loop) || snapshot.ops[holder].is(Trait::Conditional)))
    return {};
  bool isLoop = snapshot.ops[holder].is(Trait::Loop);
  return concat("This ", snapshot.ops[op].name, " asks for the size of a tensor that the ",
                snapshot.ops[holder].name, isLoop ? " carries" : " yields",
                ". No pass made that size a value of the ", isLoop ? "loop" : "branch",
                " too, so there is nothing to put in its place. Give the tensor a static size, or hand its "
                "size on beside it.");
}

} // namespace

void explainFailedCheck(const Analysis &analysis, const Diagnostic &diagnostic, Finding &finding,
                        const std::stop_token &stop) {
  std::optional<Limit> limit = wording::limitIn(diagnostic.message);
  finding.explanation.advice =
      concat(analysis.trace().steps[finding.step].pass,
             " checks the IR, and refuses this op. An earlier pass should have removed it.");
  if (finding.op == none)
    return;
  if (!limit) {
    finding.cause = blameRefusal(analysis, finding, stop);
    if (std::string lost = describeLostSize(*analysis.plainSnapshot(finding.step), finding.op); !lost.empty())
      finding.explanation.advice = lost;
    return;
  }
  SnapshotPtr snapshot = analysis.snapshot(finding.step, stop);
  OpId function = enclosingFunction(*snapshot, finding.op);
  std::vector<Sized> sizes =
      function == none ? std::vector<Sized>() : consumersOf(*snapshot, function, limit->resource);
  if (sizes.empty() ||
      (limit->resource == Limit::Vector && sizes[0].bytes.value_or(INT64_MAX) < limit->bytes))
    return;
  OpRef guilty{finding.step, sizes[0].op};
  if (wording::opNameIn(diagnostic.message).empty()) {
    Finding placed = findingAt(analysis, guilty, {}, stop);
    std::tie(finding.op, finding.line, finding.origin) = std::tie(placed.op, placed.line, placed.origin);
  }
  finding.explanation = explain(*snapshot, sizes, *limit);
  Cause &cause = finding.cause.emplace(blameCreator(analysis, guilty, stop));
  if (cause.step > 0)
    cause.reason =
        concat(analysis.trace().steps[cause.step].pass, " made the ", snapshot->ops[guilty.op].name, ". ",
               analysis.trace().steps[finding.step].pass, " only checks it.");
  if (OpId user = limit->resource == Limit::Vector ? none : chiefUserOf(*snapshot, guilty.op); user != none) {
    finding.related.push_back(mention(analysis, {finding.step, user}, "Used by", stop));
    // Buffers of one shape are shared before they are allocated, so the buffer's own location may be any
    // user's.
    if (finding.related.back().origin)
      cause.origin = finding.related.back().origin;
  }
  if (OpId written = limit->resource == Limit::Stack && cause.origin ? cause.origin->input.op : none;
      written != none) {
    SnapshotPtr input = analysis.plainSnapshot(0);
    for (ValueId result : input->ops[written].results.ids())
      if (input->uses(result).empty() && input->ops[written].results.size() > 1)
        finding.explanation.notes.push_back(
            concat("Result ", input->values[result].index, " of the ", input->ops[written].name,
                   " is unused, so it is written to no result. This is likely its buffer."));
  }
}

} // namespace lowerscope
