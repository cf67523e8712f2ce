// Warns of a chain of casts that no value can satisfy.
#include "core/diff/CastChain.h"
#include "core/explain/Checks.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/OpTraits.h"
#include "core/ir/SliceOp.h"
#include "core/ir/Strides.h"
#include "core/support/Text.h"

#include <algorithm>
#include <unordered_map>

namespace lowerscope {
namespace {

/// The value's type, with the sizes that its op was given as constants.
Type evidentType(const Snapshot &snapshot, ValueId value) {
  Type type = parseType(snapshot.values[value].type);
  OpId op = snapshot.definer(value);
  if (op == none || !type.isDynamic())
    return type;
  MixedIntegers sizes;
  if (std::optional<SliceOp> slice = readSliceOp(snapshot, op, true); slice && !slice->inserts) {
    sizes = slice->sizes;
  } else if (isAllocation(snapshot.ops[op]) &&
             snapshot.operands(op).size() == std::ranges::count(type.dims, Dim::dynamic, &Dim::size)) {
    auto next = snapshot.operands(op).begin();
    for (const Dim &dim : type.dims)
      sizes.push_back(dim.isStatic() ? dim.known() : constantInteger(snapshot, next++->value));
  }
  for (int dim = 0; sizes.size() == type.rank() && dim < type.rank(); ++dim)
    if (int64_t size = sizes[dim].value_or(-1); size >= 0 && !type.dims[dim].isStatic())
      type.dims[dim].size = size;
  return type;
}

/// What `to` says that cannot be true of a value of type `from`, or empty.
std::string falseClaim(const Type &from, const Type &to) {
  if (!from.ranked || !to.ranked)
    return {};
  if (from.rank() != to.rank())
    return concat("rank ", to.rank(), ", but it is ", from.rank());
  for (int dim = 0; dim < to.rank(); ++dim)
    if (from.dims[dim].conflictsWith(to.dims[dim]))
      return concat("that dimension ", dim, " is ", to.dims[dim].size, ", but it is ", from.dims[dim].size);
  std::optional<Strides> layout = stridesOf(from), claim = stridesOf(to);
  return layout && claim && layout->conflictsWith(*claim, from)
             ? concat("the layout ", claim->text(), ", but it is ", layout->text())
             : "";
}

/// `to`, with what it leaves to run time taken from a type that does not contradict it.
Type refined(Type to, const Type &from) {
  if (!to.ranked)
    return from;
  for (int dim = 0; dim < from.rank(); ++dim)
    if (!to.dims[dim].isStatic())
      to.dims[dim] = from.dims[dim];
  if (std::optional<Strides> claim = stridesOf(to); claim && !claim->offset && stridesOf(from))
    to.layout = from.layout;
  return to;
}

Explanation explain(const Snapshot &snapshot, OpId op, const std::string &claim) {
  constexpr size_t mostRows = 8;
  std::vector<ShapeRow> rows;
  ValueId value = snapshot.ops[op].results.begin;
  for (OpId cast = op; isChainLink(snapshot, cast); cast = snapshot.definer(value)) {
    if (rows.size() < mostRows)
      rows.push_back(
          {std::string(snapshot.values[value].name), parseType(snapshot.values[value].type), cast == op});
    value = snapshot.operands(cast)[0].value;
  }
  rows.push_back({std::string(snapshot.values[value].name), evidentType(snapshot, value)});
  std::ranges::reverse(rows);
  return {.kind = FindingKind::ImpossibleCast,
          .headline = concat("No value can satisfy this cast: it claims ", claim, '.'),
          .table = shapeTable(rows),
          .advice =
              "The verifier sees one cast at a time, and nothing checks a cast at run time, so later ops "
              "work with the wrong size. The cast must agree with the value that it started from.",
          .operands = {0}};
}

std::vector<Suspect> findImpossibleCasts(const Snapshot &snapshot) {
  std::vector<Suspect> suspects;
  std::unordered_map<ValueId, Type> known; // All that the casts up to a value have said of it.
  for (OpId op = 0; op < snapshot.ops.size(); ++op) {
    // An unrealized cast may stand for any change at all.
    if (snapshot.ops[op].is(Trait::UncheckedCast) || !isChainLink(snapshot, op))
      continue;
    ValueId source = snapshot.operands(op)[0].value;
    auto found = known.find(source);
    Type from = found == known.end() ? evidentType(snapshot, source) : found->second;
    Type to = parseType(snapshot.results(op)[0].type);
    if (std::string claim = falseClaim(from, to); !claim.empty())
      suspects.push_back({op, explain(snapshot, op, claim)});
    else
      to = refined(std::move(to), from);
    known[snapshot.ops[op].results.begin] = std::move(to);
  }
  return suspects;
}

const Registered<StepCheck> check({"casts", findImpossibleCasts});

} // namespace
} // namespace lowerscope
