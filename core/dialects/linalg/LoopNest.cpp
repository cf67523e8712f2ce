#include "core/dialects/linalg/LoopNest.h"

#include "core/ir/Constants.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"

#include <algorithm>

namespace lowerscope {
namespace {

AffineMap identityMap(int loops) {
  AffineMap map;
  for (int loop = 0; loop < loops; ++loop)
    map.dims.push_back(concat('d', loop));
  map.results = map.dims;
  return map;
}

/// The maps of the ops that never print theirs, and are not generated from a table.
std::vector<AffineMap> impliedMaps(const Snapshot &snapshot, OpId op, const LoopNest &nest) {
  std::string_view name = snapshot.ops[op].name;
  bool reduces = name == "linalg.reduce", transposes = name == "linalg.transpose";
  bool isElementwise =
      isOneOf(snapshot.ops[op].mnemonic(),
              {"abs",   "add",   "ceil",   "copy", "div",    "div_unsigned", "erf",  "exp",
               "floor", "log",   "max",    "min",  "mul",    "negf",         "powf", "reciprocal",
               "round", "rsqrt", "select", "sqrt", "square", "sub",          "tanh"}) &&
      snapshot.ops[op].dialect() == "linalg" &&
      std::ranges::count(nest.operands, nest.operands[0].rank(), &Type::rank) == nest.operands.size();
  if (!reduces && !transposes && !isElementwise && name != "linalg.broadcast" && name != "linalg.map")
    return {};
  int loops = (reduces ? nest.operands.front() : nest.operands.back()).rank();
  Integers list =
      integersAttribute(snapshot, op, transposes ? "permutation" : "dimensions").value_or(Integers());
  std::vector<int64_t> sorted = list;
  std::ranges::sort(sorted);
  if (!list.empty() &&
      (sorted.front() < 0 || sorted.back() >= loops || std::ranges::adjacent_find(sorted) != sorted.end()))
    return {};
  if (transposes && list.size() != loops)
    return {};

  AffineMap whole = identityMap(loops), other = whole;
  if (transposes) {
    for (int loop = 0; loop < loops; ++loop)
      other.results[list[loop]] = whole.dims[loop];
  } else {
    for (int64_t dropped : sorted | std::views::reverse)
      other.results.erase(other.results.begin() + dropped);
  }
  std::vector<AffineMap> maps;
  int inputs = reduces ? nest.operands.size() / 2 : nest.operands.size() - 1;
  maps.insert(maps.end(), inputs, reduces ? whole : other);
  maps.insert(maps.end(), nest.operands.size() - inputs, reduces ? other : whole);
  return maps;
}

template <typename T> T mostCommon(const std::vector<T> &values) {
  return *std::ranges::max_element(values, {},
                                   [&](const T &value) { return std::ranges::count(values, value); });
}

} // namespace

bool LoopNest::isIndexed(int operand) const {
  return operand < maps.size() && maps[operand].results.size() == operands[operand].dims.size();
}

std::optional<Dim> LoopNest::sizeAlong(int operand, int loop) const {
  for (int dim = 0; isIndexed(operand) && dim < operands[operand].rank(); ++dim)
    if (maps[operand].plainDim(dim) == loop)
      return operands[operand].dims[dim];
  return std::nullopt;
}

std::vector<int64_t> LoopNest::loopSizes(int except) const {
  std::vector<int64_t> sizes;
  for (int loop = 0; loop < loops; ++loop) {
    std::vector<int64_t> votes;
    for (int operand = 0; operand < operands.size(); ++operand)
      if (std::optional<Dim> size = sizeAlong(operand, loop); operand != except && size && size->isStatic())
        votes.push_back(size->size);
    // Where some say 1 and others more, it is a broadcast that was left out.
    if (std::ranges::count(votes, 1) < votes.size())
      std::erase(votes, 1);
    sizes.push_back(votes.empty() ? Dim::dynamic : mostCommon(votes));
  }
  return sizes;
}

std::optional<LoopNest> readLoopNest(const Snapshot &snapshot, OpId op) {
  LoopNest nest;
  for (const Operand &operand : snapshot.operands(op)) {
    Type type = parseType(operand.type);
    if (type.text.empty() || (type.isShaped() && !type.ranked))
      return std::nullopt;
    // To linalg a vector is one element.
    if (type.container == Container::Vector)
      type.dims.clear();
    nest.operands.push_back(std::move(type));
  }
  if (!snapshot.ops[op].is(Trait::Structured) || nest.operands.empty())
    return std::nullopt;
  nest.outputs = countOutputs(snapshot, op);

  auto list = listAttribute(snapshot, op, "indexing_maps"),
       iterators = listAttribute(snapshot, op, "iterator_types");
  nest.hasWrittenMaps = list && iterators;
  if (!list)
    list = listAttribute(snapshot, op, "linalg.memoized_indexing_maps");
  if (list) {
    for (std::string_view text : *list) {
      std::optional<AffineMap> map = parseAffineMap(text);
      if (!map)
        return std::nullopt;
      nest.maps.push_back(std::move(*map));
    }
  } else {
    nest.maps = impliedMaps(snapshot, op, nest);
  }

  std::vector<size_t> loopCounts;
  loopCounts.reserve(nest.maps.size());
  for (const AffineMap &map : nest.maps)
    loopCounts.push_back(map.dims.size());
  if (!nest.hasWrittenMaps && loopCounts.empty())
    return std::nullopt;
  nest.loops = iterators ? iterators->size() : mostCommon(loopCounts);
  return nest;
}

bool statesReduction(const Snapshot &snapshot, OpId op) {
  return contains(snapshot.attribute(op, "iterator_types").value_or(""), "reduction");
}

} // namespace lowerscope
