// Explains a pack or an unpack whose tiles do not lead from the one shape to the other.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/Constants.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// Whether each is one of `rank` dimensions, and none is there twice.
bool areDistinctDims(const Integers &dims, int rank) {
  std::set<int64_t> each(dims.begin(), dims.end());
  return each.size() == dims.size() && (each.empty() || (*each.begin() >= 0 && *each.rbegin() < rank));
}

std::optional<Explanation> explainPacking(const Snapshot &snapshot, OpId op) {
  // They were in the tensor dialect up to MLIR 20.
  std::string_view name = snapshot.ops[op].name;
  bool packs = isOneOf(name, {"linalg.pack", "tensor.pack"});
  std::optional<Integers> positions = integersAttribute(snapshot, op, "inner_dims_pos"),
                          tiles = integersAttribute(snapshot, op, "static_inner_tiles");
  if ((!packs && !isOneOf(name, {"linalg.unpack", "tensor.unpack"})) || !positions || !tiles ||
      snapshot.operands(op).size() < 2)
    return std::nullopt;
  Type plain = parseType(snapshot.operands(op)[packs ? 0 : 1].type),
       packed = parseType(snapshot.operands(op)[packs ? 1 : 0].type);
  if (!plain.ranked || !packed.ranked)
    return std::nullopt;
  Integers order = integersAttribute(snapshot, op, "outer_dims_perm").value_or(Integers());
  auto listed = [](const Integers &list) { return concat('[', join(list, ", "), ']'); };
  auto fault = [&](std::string headline, std::string advice) {
    return Explanation{.kind = FindingKind::Packing,
                       .headline = std::move(headline),
                       .table = shapeTable({{"unpacked", plain}, {"packed", packed, true}}),
                       .advice = std::move(advice),
                       .operands = {packs ? 1 : 0}};
  };
  if (positions->size() != tiles->size())
    return fault(concat("This ", name, " has ", counted(tiles->size(), "tile size"), " for ",
                        counted(positions->size(), "tiled dimension"), '.'),
                 "inner_tiles has one size for each entry of inner_dims_pos.");
  if (!areDistinctDims(*positions, plain.rank()))
    return fault(concat("inner_dims_pos is ", listed(*positions), "; the unpacked tensor has rank ",
                        plain.rank(), '.'),
                 "It names dimensions of the unpacked tensor, each at most once.");
  if (!order.empty() && (order.size() != plain.rank() || !areDistinctDims(order, plain.rank())))
    return fault(concat("outer_dims_perm is ", listed(order), ", which is no permutation of ",
                        counted(plain.rank(), "dimension"), '.'),
                 "It names every dimension of the unpacked tensor once, tiled or not.");

  std::vector<Dim> outer = plain.dims, expected;
  for (size_t i = 0; i < tiles->size(); ++i) {
    int64_t tile = (*tiles)[i];
    Dim &size = outer[(*positions)[i]];
    bool hasPadding =
        snapshot.operands(op).size() > 2 + std::ranges::count_if(*tiles, [](int64_t one) { return one < 0; });
    if (packs && !hasPadding && tile > 0 && size.isStatic() && size.size % tile != 0)
      return fault(concat("Tiles of ", tile, " do not divide dimension ", (*positions)[i],
                          ", which has size ", size.size, '.'),
                   concat("The last tile would have only ", size.size % tile,
                          ". Give a padding_value to fill it, or choose a size that divides."));
    size = tile > 0 && size.isStatic() ? Dim{(size.size / tile) + (size.size % tile != 0)} : Dim();
  }
  expected.reserve(outer.size() + tiles->size());
  for (int dim = 0; dim < plain.rank(); ++dim)
    expected.push_back(outer[order.empty() ? dim : order[dim]]);
  for (int64_t tile : *tiles)
    expected.push_back(tile > 0 ? Dim{tile} : Dim());
  auto [wants, has] =
      std::ranges::mismatch(expected, packed.dims, [](Dim a, Dim b) { return !a.conflictsWith(b); });
  if (wants == expected.end() && has == packed.dims.end())
    return std::nullopt;
  int dim = wants - expected.begin();
  Explanation out =
      fault(expected.size() != packed.rank()
                ? concat("The packed tensor has rank ", packed.rank(), "; rank ", plain.rank(), " with ",
                         counted(tiles->size(), "tile"), " gives ", expected.size(), '.')
            : dim >= plain.rank() ? concat("Dimension ", dim, " of the packed tensor is a tile of ",
                                           wants->size, ", but has size ", has->size, '.')
                                  : concat("Dimension ", order.empty() ? dim : order[dim],
                                           " of the unpacked tensor makes ", counted(wants->size, "tile"),
                                           "; the packed tensor has ", has->size, " in dimension ", dim, '.'),
            "A packed shape has the number of tiles along each dimension, in the order of outer_dims_perm, "
            "and then the sizes of a tile.");
  out.someVersionsAccept = expected.size() == packed.rank() && dim < plain.rank() && has->size > wants->size;
  suggestType(out, "For these tiles it is:", packed, withDims(packed, expected));
  return out;
}

const Registered<Explainer> explainer({"linalg-packing", explainPacking});

} // namespace
} // namespace lowerscope
