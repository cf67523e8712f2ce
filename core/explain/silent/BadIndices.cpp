#include "core/explain/Explainers.h"
#include "core/explain/Parts.h"
#include "core/explain/silent/Checks.h"
#include "core/ir/OpSignature.h"
#include "core/ir/Scan.h"
#include "core/ir/Strides.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

/// Indices that an op uses along one dimension of one operand.
struct Access {
  int operand = 0; ///< Has the indices.
  int dim = 0;
  Dim size;
  MixedIntegers indices;
  bool countsFromEnd = false; ///< Where it is negative.
};

/// Ops with one scalar index for each dimension, right after what they index.
std::vector<Access> elementAccesses(const Snapshot &snapshot, OpId op, int indexed) {
  std::span<const Operand> operands = snapshot.operands(op);
  Type type = indexed < operands.size() ? parseType(operands[indexed].type) : Type();
  std::vector<Access> accesses;
  for (int dim = 0, at = indexed + 1; dim < type.rank() && at < operands.size(); ++dim, ++at)
    accesses.push_back({at, dim, type.dims[dim], {constantInteger(snapshot, operands[at].value)}});
  return accesses;
}

/// Ops with one index, or a tensor of them, into one dimension of their first operand.
std::vector<Access> gatherAccess(const Snapshot &snapshot, OpId op, std::optional<int64_t> dim, int at,
                                 bool countsFromEnd) {
  std::span<const Operand> operands = snapshot.operands(op);
  Type type = parseType(operands[0].type);
  if (!dim || at >= operands.size() || *dim >= type.rank() || *dim < -type.rank())
    return {};
  int along = *dim < 0 ? *dim + type.rank() : *dim;
  return {{at, along, type.dims[along],
           constantList(snapshot, operands[at].value)
               .value_or(MixedIntegers{constantInteger(snapshot, operands[at].value)}),
           countsFromEnd}};
}

/// A transfer reaches further than its index, unless a mask or padding holds it back.
std::vector<Access> transferAccesses(const Snapshot &snapshot, OpId op, bool writes) {
  std::string own = snapshot.ownText(op);
  std::vector<Access> accesses = elementAccesses(snapshot, op, writes ? 1 : 0);
  std::span<const Value> results = snapshot.results(op);
  Type vector = parseType(writes ? snapshot.operands(op)[0].type : results.empty() ? "" : results[0].type);
  if (!contains(own, "in_bounds") || contains(own, "false") || contains(own, "permutation_map") ||
      snapshot.operands(op).size() != accesses.size() + 2 ||
      (snapshot.ops[op].parent != none && snapshot.ops[snapshot.ops[op].parent].name == "vector.mask"))
    return {};
  // Where the elements are vectors, the last dimensions are theirs.
  int rank = vector.rank() - parseType(parseType(snapshot.operands(op)[writes ? 1 : 0].type).element).rank();
  for (int dim = 0; dim < rank && rank <= accesses.size(); ++dim) {
    MixedIntegers &indices = accesses[accesses.size() - rank + dim].indices;
    indices.push_back(plus(indices[0], vector.dims[dim].size - 1));
  }
  return accesses;
}

/// Those indices of an affine op that are written as numbers.
std::vector<Access> affineAccesses(const Snapshot &snapshot, OpId op, int indexed) {
  std::string own = snapshot.ownText(op);
  size_t open = own.find('['), close = open == npos ? npos : skipBrackets(own, open);
  Type type =
      indexed < snapshot.operands(op).size() ? parseType(snapshot.operands(op)[indexed].type) : Type();
  std::vector<Access> accesses;
  for (std::string_view index :
       splitTopLevel(close == npos ? "" : std::string_view(own).substr(open + 1, close - open - 2)))
    if (int dim = accesses.size(); dim < type.rank())
      accesses.push_back({indexed, dim, type.dims[dim], {parseInteger(index)}});
  return accesses;
}

std::optional<Explanation> explainSizeQuery(const Snapshot &snapshot, OpId op) {
  Type type = parseType(snapshot.operands(op)[0].type);
  int64_t dim = constantInteger(snapshot, snapshot.operands(op)[1].value).value_or(0);
  if (type.rank() == 0 || (dim >= 0 && dim < type.rank()))
    return std::nullopt;
  return Explanation{.headline = concat("This ", snapshot.ops[op].name, " asks for dimension ", dim, " of ",
                                        spellType(type.text), '.'),
                     .advice = concat("The dimensions are 0 to ", type.rank() - 1,
                                      ". For any other, the answer is undefined."),
                     .operands = {0}};
}

std::vector<Access> accessesOf(const Snapshot &snapshot, OpId op) {
  std::string_view name = snapshot.ops[op].name;
  if (isOneOf(name, {"affine.load", "affine.store"}))
    return affineAccesses(snapshot, op, name == "affine.store" ? 1 : 0);
  if (snapshot.operands(op).size() < 2)
    return {};
  if (isOneOf(name, {"vector.transfer_read", "vector.transfer_write"}))
    return transferAccesses(snapshot, op, name == "vector.transfer_write");
  if (isOneOf(name, {"tensor.extract", "memref.load", "vector.load", "memref.generic_atomic_rmw"}))
    return elementAccesses(snapshot, op, 0);
  if (isOneOf(name, {"tensor.insert", "memref.store", "vector.store", "memref.atomic_rmw"}))
    return elementAccesses(snapshot, op, 1);
  if (isOneOf(name, {"tosa.gather", "tosa.scatter", "torch.aten.embedding"}))
    return gatherAccess(snapshot, op, name.starts_with("tosa") ? 1 : 0, 1, false);
  if (isOneOf(name, {"torch.aten.select.int", "torch.aten.index_select", "torch.aten.gather"}))
    return gatherAccess(snapshot, op, constantInteger(snapshot, snapshot.operands(op)[1].value), 2,
                        name.ends_with(".int"));
  return {};
}

std::optional<Explanation> explainAccesses(std::string_view name, const std::vector<Access> &accesses) {
  Explanation out{.table = {{"dim", "size", "index"}}};
  for (const Access &access : accesses) {
    auto bad = std::ranges::find_if(access.indices, [&](std::optional<int64_t> index) {
      int64_t at = index.value_or(0);
      if (at < 0 && !access.countsFromEnd)
        return true;
      // An empty dimension is indexed only in a loop that never runs.
      return index && access.size.size > 0 && (at >= access.size.size || at < -access.size.size);
    });
    bool isBad = bad != access.indices.end();
    std::string index = listText(isBad ? MixedIntegers{*bad} : access.indices);
    index = shorten(index.substr(1, index.size() - 2), 30);
    out.table.rows.push_back({{concat(access.dim), access.size.text(), index}, isBad});
    if (!isBad || !out.headline.empty())
      continue;
    out.operands = {access.operand};
    out.headline = concat("This ", name, " uses index ", index, " in dimension ", access.dim,
                          ", which has size ", access.size.text(), '.');
    out.advice =
        concat(index.starts_with('-') && !access.countsFromEnd
                   ? "An index does not count from the end here, as it does in Python: add the size first. "
                   : "The last index is one less than the size. ",
               "Nothing checks this at run time, so the op reaches memory that is not the operand's.");
  }
  return out.headline.empty() ? std::nullopt : std::optional(out);
}

} // namespace

std::vector<Suspect> findBadIndices(const Snapshot &snapshot) {
  std::vector<Suspect> suspects;
  for (OpId op = 0; op < snapshot.ops.size(); ++op) {
    std::optional<Explanation> fault;
    if (std::optional<SliceOp> slice = readSliceOp(snapshot, op, true))
      fault = explainSliceBounds(*slice);
    else if (isOneOf(snapshot.ops[op].name, {"tensor.dim", "memref.dim"}) &&
             snapshot.operands(op).size() == 2)
      fault = explainSizeQuery(snapshot, op);
    else if (std::vector<Access> accesses = accessesOf(snapshot, op); !accesses.empty())
      fault = explainAccesses(snapshot.ops[op].name, accesses);
    if (!fault)
      continue;
    fault->kind = "index-out-of-bounds";
    suspects.push_back({op, std::move(*fault)});
  }
  return suspects;
}

} // namespace lowerscope
