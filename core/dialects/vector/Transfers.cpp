// Explains a vector transfer whose indices, map, bounds or mask do not fit it, and any other misfit mask.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/Accessors.h"
#include "core/ir/AffineMap.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

struct Transfer {
  Type source, vector;
  AffineMap map;
  int base = 0, indices = 0, mask = none; ///< The first and the last are operands.
  bool writes = false;

  /// A mask goes by the source's dimensions, in their order, and has none for a broadcast.
  std::vector<Dim> maskDims() const {
    std::map<int, Dim> bySourceDim;
    for (int result = 0; result < std::min<int>(map.results.size(), vector.rank()); ++result)
      if (std::optional<int> dim = map.plainDim(result))
        bySourceDim[*dim] = vector.dims[result];
    auto dims = bySourceDim | std::views::values;
    return dims.empty() ? std::vector{Dim{1}} : std::vector<Dim>(dims.begin(), dims.end());
  }
};

/// Only the generic form says which operand is which.
std::optional<Transfer> readTransfer(const Snapshot &snapshot, OpId op) {
  bool writes = snapshot.ops[op].name == "vector.transfer_write";
  if (!writes && (snapshot.ops[op].name != "vector.transfer_read" || snapshot.results(op).size() != 1))
    return std::nullopt;
  Integers counts =
      integersAttribute(snapshot, op, "operandSegmentSizes")
          .value_or(integersAttribute(snapshot, op, "operand_segment_sizes").value_or(Integers()));
  std::optional<AffineMap> map = parseAffineMap(snapshot.attribute(op, "permutation_map").value_or(""));
  std::span<const Operand> operands = snapshot.operands(op);
  if (!map || counts.size() != 4 || operands.size() < 2)
    return std::nullopt;
  Transfer transfer{.source = parseType(operands[writes].type),
                    .vector = parseType(writes ? operands[0].type : snapshot.results(op)[0].type),
                    .map = *map,
                    .base = writes,
                    .indices = int(counts[writes ? 2 : 1]),
                    .mask = counts[3] > 0 ? int(operands.size()) - 1 : none,
                    .writes = writes};
  // Rank 0, and elements that are vectors themselves, have rules of their own.
  return transfer.source.rank() > 0 && transfer.vector.ranked && !looksShaped(transfer.source.element)
             ? std::optional(transfer)
             : std::nullopt;
}

std::optional<Explanation> explainMask(const Type &mask, const std::vector<Dim> &needed, const Type &masked,
                                       int operand, std::string advice) {
  if (!mask.ranked || mask.dims == needed)
    return std::nullopt;
  std::string right = withDims(mask, needed);
  Explanation out{.kind = FindingKind::Mask,
                  .headline = concat("The mask is a ", spellType(mask.text), "; this ",
                                     spellType(masked.text), " needs a ", spellType(right), '.'),
                  .table = shapeTable({{"vector", masked}, {"mask", mask, true}}),
                  .advice = std::move(advice),
                  .operands = {operand}};
  return out;
}

constexpr const char *transferMaskRule =
    "The mask of a transfer has the vector's sizes in the order of the source's dimensions: before the "
    "permutation, and without broadcast ones.";

std::optional<Explanation> explainTransfer(const Snapshot &snapshot, OpId op) {
  std::optional<Transfer> transfer = readTransfer(snapshot, op);
  if (!transfer)
    return std::nullopt;
  const auto &[source, vector, map, base, indices, mask, writes] = *transfer;
  Explanation out{.kind = FindingKind::Transfer,
                  .table = shapeTable({{writes ? "target" : "source", source}, {"vector", vector}}, true),
                  .operands = {base}};
  auto fault = [&out](std::string headline, std::string advice) {
    std::tie(out.headline, out.advice) = std::pair(std::move(headline), std::move(advice));
    return out;
  };
  if (indices != source.rank())
    return fault(
        concat("This transfer has ", counted(indices, "index", "indices"), " into rank ", source.rank(), '.'),
        "It needs one for each dimension of the tensor or buffer, also for those that the vector does not "
        "run along.");
  if (map.dims.size() != source.rank())
    return fault(
        concat("The permutation_map takes ", counted(map.dims.size(), "dimension"), "; the ",
               source.containerName(), " has rank ", source.rank(), '.'),
        "It takes every dimension of the tensor or buffer, and gives those that the vector runs along.");
  if (map.results.size() != vector.rank())
    return fault(concat("The permutation_map gives ", counted(map.results.size(), "dimension"),
                        "; the vector has rank ", vector.rank(), '.'),
                 "It has one result for each dimension of the vector: the dimension that it runs along, or 0 "
                 "for a broadcast.");
  std::set<int> used;
  for (int result = 0; result < vector.rank(); ++result)
    if (std::optional<int> dim = map.plainDim(result);
        dim ? !used.insert(*dim).second : writes || map.results[result] != "0")
      return fault(concat("Result ", result, " of the permutation_map is ", map.results[result],
                          dim ? ", which it has already." : ", which is no dimension."),
                   writes ? "A write runs along each dimension at most once, and cannot broadcast."
                          : "Each result is a dimension that no other has, or 0 for a broadcast.");
  if (std::string bounds = snapshot.attribute(op, "in_bounds").value_or(""); !bounds.empty())
    if (size_t count = listAttribute(snapshot, op, "in_bounds").value_or(std::vector<std::string>()).size();
        count != vector.rank())
      return fault(concat("in_bounds has ", counted(count, "entry", "entries"), "; the vector has rank ",
                          vector.rank(), '.'),
                   "It has one for each dimension of the vector, and not of the tensor or buffer.");
  if (int padding = base + 1 + indices; !writes && padding < snapshot.operands(op).size() &&
                                        !snapshot.operands(op)[padding].type.empty() &&
                                        snapshot.operands(op)[padding].type != source.element) {
    out.operands = {padding};
    return fault(concat("The padding is ", snapshot.operands(op)[padding].type, "; the elements are ",
                        source.element, '.'),
                 "What is read beyond the bounds has the type of an element.");
  }
  return mask == none ? std::nullopt
                      : explainMask(parseType(snapshot.operands(op)[mask].type), transfer->maskDims(), vector,
                                    mask, transferMaskRule);
}

std::optional<Explanation> explainMasks(const Snapshot &snapshot, OpId op) {
  std::string_view name = snapshot.ops[op].name;
  std::span<const Operand> operands = snapshot.operands(op);
  Type result = parseType(snapshot.results(op).empty() ? "" : snapshot.results(op)[0].type);
  if (isOneOf(name, {"vector.create_mask", "vector.constant_mask"}) && result.rank() > 0) {
    std::optional<Integers> sizes = integersAttribute(snapshot, op, "mask_dim_sizes");
    Explanation out{
        .kind = FindingKind::Mask,
        .advice = "A mask takes one bound for each of its dimensions, from 0 to that dimension's size."};
    if (size_t count = sizes ? sizes->size() : operands.size();
        count != result.rank() && (sizes || name == "vector.create_mask"))
      out.headline =
          concat("This ", name, " has ", counted(count, "bound"), " for a mask of rank ", result.rank(), '.');
    for (int dim = 0; sizes && out.headline.empty() && dim < result.rank(); ++dim)
      if (int64_t size = (*sizes)[dim]; size < 0 || size > result.dims[dim].size)
        out.headline = concat("The bound of dimension ", dim, " is ", size, "; the mask has ",
                              result.dims[dim].size, " there.");
    return out.headline.empty() ? std::nullopt : std::optional(out);
  }
  constexpr const char *plainRule = "A mask has one bit for each element of the vector that it masks.";
  if (isOneOf(name, {"vector.maskedload", "vector.maskedstore", "vector.gather", "vector.scatter"}) &&
      operands.size() > 2) {
    Type values = parseType(operands.back().type), mask = parseType(operands[operands.size() - 2].type);
    return values.ranked && mask.element == "i1"
               ? explainMask(mask, values.dims, values, int(operands.size()) - 2, plainRule)
               : std::nullopt;
  }
  if (name != "vector.mask" || operands.empty() || snapshot.ops[op].end == op + 1)
    return std::nullopt;
  Type mask = parseType(operands[0].type);
  if (std::optional<Transfer> transfer = readTransfer(snapshot, op + 1))
    return explainMask(mask, transfer->maskDims(), transfer->vector, 0, transferMaskRule);
  Type reduced =
      parseType(snapshot.ops[op + 1].name.ends_with("reduction") && !snapshot.operands(op + 1).empty()
                    ? snapshot.operands(op + 1)[0].type
                    : "");
  return reduced.ranked ? explainMask(mask, reduced.dims, reduced, 0, plainRule) : std::nullopt;
}

const Registered<Explainer> transfers({"vector-transfers", explainTransfer}),
    masks({"vector-masks", explainMasks});

} // namespace
} // namespace lowerscope
