// Explains an affine op whose map does not fit its operands, or whose operand is no dimension or symbol.
#include "core/explain/Explainers.h"
#include "core/ir/AffineMap.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Type.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// Goes by the most lenient of MLIR's versions.
class Validity {
public:
  explicit Validity(const Snapshot &snapshot) : snapshot(snapshot) {}

  /// The value that keeps this one from being a symbol or, with `mayVary`, a dimension. None if it is one.
  ValueId obstacleTo(ValueId value, bool mayVary) {
    if (value == none || !seen.emplace(value, mayVary).second)
      return none;
    OpId definer = snapshot.definer(value),
         holder = definer == none ? snapshot.blocks[snapshot.values[value].block].parent
                                  : snapshot.ops[definer].parent;
    if (holder == none || snapshot.ops[holder].is(Trait::Function) || snapshot.ops[holder].is(Trait::Module))
      return none;
    if (definer == none)
      return mayVary && isOneOf(snapshot.ops[holder].name, {"affine.for", "affine.parallel"}) &&
                     snapshot.values[value].type == "index"
                 ? none
                 : value;
    const Op &op = snapshot.ops[definer];
    if (op.is(Trait::SizeQuery))
      return none;
    if (!op.is(Trait::Pure) || op.hasRegions())
      return value;
    for (const Operand &operand : snapshot.operands(definer))
      if (ValueId obstacle = obstacleTo(operand.value, mayVary && op.dialect() == "affine"); obstacle != none)
        return obstacle;
    return none;
  }

private:
  const Snapshot &snapshot;
  std::set<std::pair<ValueId, bool>> seen;
};

std::string describe(const Snapshot &snapshot, ValueId id) {
  const Value &value = snapshot.values[id];
  if (value.op != none)
    return concat("the result of ", snapshot.ops[value.op].name);
  const Op &holder = snapshot.ops[snapshot.blocks[value.block].parent];
  constexpr int axes = 3;
  if (holder.name == "gpu.launch" && value.index < 2 * axes)
    return concat(value.index < axes ? "the block id" : "the thread id", " of the gpu.launch");
  return concat(holder.is(Trait::Loop) && value.index == 0 ? "the induction variable"
                                                           : concat("argument ", value.index),
                " of the ", holder.name);
}

/// Only later versions hold the symbols of a load or a store to the rule for symbols, which `isStrict` does.
std::optional<Explanation> findFault(const Snapshot &snapshot, OpId op, bool isStrict) {
  std::string_view name = snapshot.ops[op].name;
  std::span<const Operand> operands = snapshot.operands(op);
  int next = name.ends_with("store") ? 2 : name.ends_with("load") || name == "affine.prefetch" ? 1 : 0;
  for (std::string_view attribute : {"map", "lowerBoundMap", "upperBoundMap"}) {
    std::optional<AffineMap> map = parseAffineMap(snapshot.attribute(op, attribute).value_or(""));
    // Custom form writes the map of an access as its indices, and the tool has then found those to fit.
    if (!map && attribute == "map" && next > 0 && next <= operands.size() && !snapshot.ops[op].isGeneric)
      map = AffineMap{.dims = std::vector<std::string>(operands.size() - next),
                      .results = std::vector<std::string>(parseType(operands[next - 1].type).rank())};
    if (!map || next > operands.size())
      continue;
    size_t takes = map->dims.size() + map->symbols.size(), given = operands.size() - next;
    Explanation out{.kind = FindingKind::AffineOperand};
    if (attribute == "map" ? takes != given : takes > given) {
      out.headline =
          concat("The map of this ", name, " takes ", counted(map->dims.size(), "dimension"), " and ",
                 counted(map->symbols.size(), "symbol"), ", and is given ", counted(given, "operand"), '.');
      out.advice = "It needs one operand for each dimension, and then one for each symbol.";
      return out;
    }
    if (Type buffer = parseType(next > 0 && attribute == "map" ? operands[next - 1].type : "");
        buffer.ranked && buffer.rank() != map->results.size()) {
      out.headline =
          concat("The map of this ", name, " gives ", counted(map->results.size(), "index", "indices"),
                 " for a buffer of rank ", buffer.rank(), '.');
      out.advice = "It needs one result for each dimension of the buffer.";
      out.operands = {next - 1};
      return out;
    }
    for (size_t i = 0; i < takes; ++i, ++next) {
      bool isSymbol = (i >= map->dims.size() ||
                       (operands[next].value != none &&
                        contains(snapshot.text(snapshot.ops[op].span),
                                 concat("symbol(", snapshot.values[operands[next].value].name, ')')))) &&
                      (isStrict || (!name.ends_with("load") && !name.ends_with("store")));
      ValueId value = operands[next].value, obstacle = Validity(snapshot).obstacleTo(value, !isSymbol);
      if (obstacle == none)
        continue;
      std::string what = describe(snapshot, value);
      out.headline = concat("Operand ", next, " of this ", name, " is ", what,
                            obstacle == value ? "" : " on " + describe(snapshot, obstacle),
                            ", which is no valid affine ", isSymbol ? "symbol." : "index.");
      out.advice = concat("A dimension is the induction variable of an affine loop, or an affine.apply of "
                          "such. A symbol is fixed for the whole function. ",
                          isSymbol && Validity(snapshot).obstacleTo(value, true) == none
                              ? "This one varies, so pass it as a dimension."
                              : "This is neither. Use an op that takes any index, such as memref.load. If a "
                                "pass made it so, run lower-affine before that pass.");
      out.operands = {next};
      out.someVersionsAccept = true;
      return out;
    }
  }
  return std::nullopt;
}

std::optional<Explanation> explainOperands(const Snapshot &snapshot, OpId op) {
  if (snapshot.ops[op].dialect() != "affine")
    return std::nullopt;
  std::optional<Explanation> fault = findFault(snapshot, op, false);
  return fault ? fault : findFault(snapshot, op, true);
}

const Registered<Explainer> explainer({"affine-operands", explainOperands});

} // namespace
} // namespace lowerscope
