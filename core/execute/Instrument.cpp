#include "core/execute/Instrument.h"

#include "core/edit/Functions.h"
#include "core/execute/Instrumentation.h"
#include "core/execute/Observed.h"
#include "core/ir/Buffers.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"
#include <utility>

namespace lowerscope {
namespace {

/// What a dialect's conversions make of its tensor of values. Empty for any other type.
std::string builtinTensorOf(std::string_view text) {
  Type type = parseType(text);
  if (!type.info || type.info->toBuiltin.empty() || !type.ranked || !elementTypeNamed(type.element))
    return {};
  std::string builtin = "tensor<";
  for (Dim dim : type.dims)
    builtin += dim.text() + 'x';
  return concat(builtin, type.element.substr(startsWithAny(type.element, {"si", "ui"})), '>');
}

/// Appends an op with one operand and one result, at the location of another.
ValueId append(MutableModule &module, std::vector<MutableOp> &ops, std::string_view name, ValueId operand,
               std::string type, const std::string &location) {
  ValueId result = module.addValue(std::move(type));
  ops.push_back(
      {.name = std::string(name), .results = {result}, .operands = {operand}, .location = location});
  return result;
}

/// Later operands may be permutations, zero points or padding, which must be constant.
bool mayHideConstant(const MutableOp &op, size_t operand) {
  return operand < std::max(1, op.info().elementwise);
}

} // namespace

bool addBarriers(MutableModule &module) {
  size_t values = module.types.size();
  std::set<ValueId> constants;
  walk(module.root, [&](const MutableOp &op) {
    if (op.isHelper())
      constants.insert(op.results[0]);
  });
  walkBlocks(module.root, [&](MutableBlock &block) {
    std::vector<MutableOp> ops;
    for (MutableOp &op : block.ops) {
      const std::optional<DialectRoute> &route = op.info().dialect->route;
      for (size_t i = 0; route && route->hasBarriers && i < op.operands.size(); ++i) {
        ValueId &operand = op.operands[i];
        std::string type = module.types[operand], builtin = builtinTensorOf(type);
        if (!builtin.empty()) {
          operand = append(module, ops, typeInfo(type)->toBuiltin, operand, builtin, op.location);
          operand = append(module, ops, opaqueOp, operand, builtin, op.location);
          operand = append(module, ops, typeInfo(type)->fromBuiltin, operand, type, op.location);
        } else if (type.starts_with("tensor") && (!constants.contains(operand) || mayHideConstant(op, i))) {
          operand = append(module, ops, opaqueOp, operand, type, op.location);
        }
      }
      ops.push_back(std::move(op));
    }
    block.ops = std::move(ops);
  });
  return module.types.size() > values;
}

bool writeShapes(MutableModule &module, std::string_view entry, const Shapes &shapes) {
  MutableOp *function = functionNamed(module, entry);
  if (!function || argumentsOf(*function).size() != shapes.size())
    return false;
  std::vector<MutableOp> casts;
  for (size_t i = 0; i < shapes.size(); ++i) {
    ValueId &argument = argumentsOf(*function)[i];
    std::string type = module.types[argument];
    std::vector<Dim> dims = parseType(type).dims;
    for (size_t dim = 0; dim < dims.size() && dim < shapes[i].size(); ++dim)
      if (!dims[dim].isStatic())
        type.replace(type.find('?'), 1, concat(shapes[i][dim]));
    // An op takes a builtin tensor that is more static than it was, and a dialect's own type needs a cast.
    const TypeInfo *own = parseType(type).info;
    if (!own || own->cast.empty()) {
      module.types[argument] = type;
    } else if (type != module.types[argument]) {
      ValueId dynamic = std::exchange(argument, module.addValue(type));
      casts.push_back({.name = own->cast, .results = {dynamic}, .operands = {argument}});
    }
  }
  std::vector<MutableOp> &body = function->regions[0][0].ops;
  body.insert(body.begin(), casts.begin(), casts.end());
  mend(module);
  return true;
}

std::vector<Watch> addWatches(MutableModule &module, const Snapshot &source,
                              const std::function<bool(OpId)> &isWanted, int inAll) {
  // A watch on a cast's result would keep the cast, which nothing can lower.
  std::map<ValueId, ValueId> castFrom;
  std::set<const MutableBlock *> closed;
  walk(module.root, [&](const MutableOp &op) {
    if (op.info().is(Trait::UncheckedCast))
      for (ValueId result : op.results)
        castFrom[result] = op.operands.size() == 1 ? op.operands[0] : none;
    if (op.info().is(Trait::ClosedBody) && !op.regions.empty() && !op.regions[0].empty())
      closed.insert(op.regions[0].data());
  });

  std::vector<Watch> watches;
  walkBlocks(module.root, [&](MutableBlock &block) {
    if (closed.contains(&block))
      return;
    std::vector<MutableOp> ops;
    auto watch = [&](ValueId value, Watch what) {
      for (size_t hops = 0; hops < castFrom.size() && castFrom.contains(value); ++hops)
        value = castFrom[value];
      if (value == none || (isBuffer(module.types[value]) && !what.isResult))
        return;
      if (std::string builtin = builtinTensorOf(module.types[value]); !builtin.empty())
        value = append(module, ops, typeInfo(module.types[value])->toBuiltin, value, builtin, {});
      if (module.types[value].starts_with('!'))
        return;
      ops.push_back({.name = std::string(watchOp),
                     .operands = {value},
                     .attributes = {{"number", concat(watches.size())}, {"of", concat(inAll)}}});
      watches.push_back(what);
    };
    for (MutableOp &op : block.ops) {
      OpId id = op.source;
      bool isWatched = id != none && isWanted(id) && !isMaterialization(source.ops[id]) &&
                       !isAllocation(source.ops[id]) && op.info().dialect->level != DialectInfo::Script;
      std::vector<ValueId> results, operands = op.operands;
      std::ranges::transform(op.results, std::back_inserter(results),
                             [&](ValueId result) { return isBuffer(module.types[result]) ? none : result; });
      // An op that stores one element would have the whole buffer read for each.
      if (isWatched && (op.info().is(Trait::Structured) || op.info().is(Trait::Copy)) && results.empty() &&
          !operands.empty() && isBuffer(module.types[operands.back()]))
        results.push_back(operands.back());
      for (int i = 0; isWatched && i < operands.size(); ++i)
        watch(operands[i], {id, false, i});
      ops.push_back(std::move(op));
      for (int i = 0; isWatched && i < results.size(); ++i)
        watch(results[i], {id, true, i});
    }
    block.ops = std::move(ops);
  });
  return watches;
}

} // namespace lowerscope
