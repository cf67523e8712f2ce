// Warns of a lowering that fixes a dynamic size which its op would have accepted any value of.
#include "core/diff/CastChain.h"
#include "core/explain/Checks.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/Constants.h"
#include "core/ir/FunctionType.h"
#include "core/ir/Liveness.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>
#include <map>

namespace lowerscope {
namespace {

/// Whether a reshape takes operands of several shapes that all fit its type.
bool reshapesFreely(const Snapshot &snapshot, OpId op, const Type &from, const Type &to) {
  int free = std::ranges::count(from.dims, Dim::dynamic, &Dim::size),
      open = std::ranges::count(to.dims, Dim::dynamic, &Dim::size);
  std::vector<Dim> fixed = from.dims;
  std::erase(fixed, Dim());
  if (open == 0) // One unknown size follows from the element count, and so do several that can only be 1.
    return free > 1 && elementCount(to.dims) != elementCount(fixed);

  // A size that is given at run time is taken to be one of the operand's own, unless it is a product.
  OpId list = snapshot.operands(op).size() > 1 ? snapshot.definer(snapshot.operands(op)[1].value) : none;
  bool merges = list == none || !isAggregate(snapshot, list);
  for (const Operand &entry : merges ? std::span<const Operand>() : snapshot.operands(list)) {
    OpId definingOp = snapshot.definer(entry.value);
    merges |= constantInteger(snapshot, entry.value) == -1 ||
              (definingOp != none && snapshot.ops[definingOp].is(Trait::Multiplication));
  }
  return merges || free - open > 1;
}

/// Whether the op would do its work just as well if its first operand had another size in this dimension.
bool acceptsOtherSizes(const Snapshot &snapshot, OpId op, int dim, std::optional<int64_t> assumed) {
  const Op &info = snapshot.ops[op];
  Type from = parseType(snapshot.operands(op)[0].type), to = parseType(snapshot.results(op)[0].type);
  if (dim >= from.rank() || from.dims[dim].isStatic() || !to.ranked)
    return false;
  if (isReshape(info) || info.is(Trait::Flatten))
    return reshapesFreely(snapshot, op, from, to);
  if (info.is(Trait::Slice))
    return true;
  if (info.is(Trait::CutsDimension) && info.operands.size() > 1)
    if (std::optional<int64_t> cut = constantInteger(snapshot, snapshot.operands(op)[1].value);
        cut == dim || cut == dim - from.rank())
      return true;

  // These take any size, unless the type of their result has pinned it.
  return info.is(Trait::AnySize) && std::ranges::count(to.dims, assumed, &Dim::known) == 0;
}

bool mayAcceptOtherSizes(const Snapshot &snapshot, OpId op) {
  if (snapshot.operands(op).empty() || snapshot.results(op).empty() ||
      !contains(snapshot.operands(op)[0].type, "?"))
    return false;
  return std::ranges::any_of(std::views::iota(0, parseType(snapshot.operands(op)[0].type).rank()),
                             [&](int dim) { return acceptsOtherSizes(snapshot, op, dim, -1); });
}

/// Otherwise every `?` stands for one size that the compiler merely has not worked out yet.
bool hasOpenArguments(const Snapshot &snapshot, OpId op) {
  std::optional<FunctionType> type = functionTypeOf(snapshot, enclosingFunction(snapshot, op));
  return type && std::ranges::any_of(type->inputs,
                                     [](const std::string &input) { return parseType(input).isDynamic(); });
}

/// Sizes that an op demands of a value.
struct Demand {
  ValueId value = none;
  std::map<int, int64_t> sizes;
};

Demand demandOf(const Snapshot &snapshot, OpId op) {
  Demand demand;
  if (isCast(snapshot.ops[op]) && isChainLink(snapshot, op)) {
    demand.value = snapshot.operands(op)[0].value;
    Type type = parseType(snapshot.results(op)[0].type);
    CastChain chain = chainEndingAt(snapshot, op);
    for (int dim : chain.casts.back().assumes)
      if (dim < type.rank())
        demand.sizes[dim] = type.dims[dim].size;
    return demand;
  }
  OpId test = snapshot.ops[op].is(Trait::Assert) && !snapshot.operands(op).empty()
                  ? snapshot.definer(snapshot.operands(op)[0].value)
                  : none;
  if (test == none || !snapshot.ops[test].is(Trait::Comparison) || predicateOf(snapshot, test) != "eq" ||
      snapshot.operands(test).size() != 2)
    return demand;
  for (int side : {0, 1}) {
    OpId query = snapshot.definer(behindIntegerCasts(snapshot, snapshot.operands(test)[side].value));
    if (query == none || !snapshot.ops[query].is(Trait::Dim) || snapshot.operands(query).size() != 2)
      continue;
    std::optional<int64_t> dim = constantInteger(snapshot, snapshot.operands(query)[1].value),
                           size = constantInteger(snapshot, snapshot.operands(test)[1 - side].value);
    if (dim && size && *dim >= 0 && *dim < parseType(snapshot.operands(query)[0].type).rank())
      demand = {snapshot.operands(query)[0].value, {{int(*dim), *size}}};
  }
  return demand;
}

Explanation explain(const Snapshot &before, OpId op, bool asserts, const std::map<int, int64_t> &sizes) {
  Type given = parseType(before.operands(op)[0].type), assumed = given;
  std::vector<std::string> claims;
  for (auto [dim, size] : sizes) {
    assumed.dims[dim].size = size;
    claims.push_back(concat("dimension ", dim, " is ", size));
  }
  return {
      .kind = FindingKind::AssumedSize,
      .headline = concat("The lowering of ", before.ops[op].name, " assumes that ", join(claims, ", "),
                         ", but the op accepts other sizes."),
      .table = shapeTable({{"operand", given},
                           {"assumed", assumed, true},
                           {"result", parseType(before.results(op)[0].type)}}),
      .advice = concat(
          "The program is right only for inputs of shape ", shapeText(assumed), ". With others, ",
          asserts ? "this assertion stops it"
                  : "nothing checks the cast, and it gives wrong results or crashes",
          ". The lowering should read these sizes at run time; until then, make them static in the input."),
      .operands = {0}};
}

/// The first op, among those that `op` became in the step, that demands too much of its operand.
std::optional<Suspect> findDemanding(const Snapshot &before, OpId op, const Snapshot &after,
                                     const Lineage &lineage) {
  std::span<const Link> targets = lineage.targetsOf(op);
  OpId first = none;
  std::map<int, int64_t> sizes;
  for (const Link &link : targets) {
    Demand demand = link.kind == LinkKind::Derived ? demandOf(after, link.after) : Demand();
    if (demand.sizes.empty())
      continue;
    // Casts of what the lowering computed itself only restate what it knows.
    OpId definingOp = after.definer(behindCasts(after, demand.value));
    if (std::ranges::count(targets, definingOp, &Link::after) > 0 ||
        parseType(after.values[demand.value].type).rank() != parseType(before.operands(op)[0].type).rank())
      continue;
    std::erase_if(demand.sizes,
                  [&](const auto &size) { return !acceptsOtherSizes(before, op, size.first, size.second); });
    if (demand.sizes.empty() || isConditional(after, link.after))
      continue;
    first = first == none ? link.after : std::min(first, link.after);
    sizes.merge(demand.sizes);
  }
  if (first == none)
    return std::nullopt;
  return Suspect{first, explain(before, op, !isCast(after.ops[first]), sizes)};
}

std::vector<Finding> findAssumedSizes(const Analysis &analysis, const std::stop_token &stop) {
  std::vector<int> steps = changingSteps(analysis.trace());
  SnapshotPtr input = analysis.plainSnapshot(steps[0]);
  std::vector<bool> live = liveOps(*input);
  std::vector<OpId> flexible;
  for (OpId op = 0; op < input->ops.size(); ++op)
    if (live[op] && mayAcceptOtherSizes(*input, op) && hasOpenArguments(*input, op))
      flexible.push_back(op);

  std::vector<Finding> findings;
  for (size_t i = 1; i < steps.size() && !flexible.empty(); ++i) {
    SnapshotPtr before = analysis.plainSnapshot(steps[i - 1]), after = analysis.plainSnapshot(steps[i]);
    LineagePtr lineage = analysis.lineage(steps[i], stop);
    std::vector<OpId> still;
    for (OpId op : flexible) {
      if (std::optional<Suspect> suspect = findDemanding(*before, op, *after, *lineage)) {
        findings.push_back(
            warningAt(analysis, {steps[i], suspect->op}, std::move(suspect->explanation), stop));
        continue;
      }
      for (const Link &link : lineage->targetsOf(op))
        if (link.kind != LinkKind::Merged && mayAcceptOtherSizes(*after, link.after))
          still.push_back(link.after);
    }
    std::ranges::sort(still);
    still.erase(std::ranges::unique(still).begin(), still.end());
    flexible = std::move(still);
  }
  return findings;
}

const Registered<RunCheck> check({"assumed-sizes", findAssumedSizes});

} // namespace
} // namespace lowerscope
