#include "core/diff/CastChain.h"

#include "core/ir/Buffers.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

constexpr size_t mostChains = 8;

bool isSlice(const Op &op) {
  return op.is(Trait::Slice) || op.is(Trait::InsertSlice);
}

std::string listDims(const std::vector<int> &dims) {
  return concat(dims.size() == 1 ? "dimension " : "dimensions ", join(dims, ", "));
}

/// `known` is the sum of what the chain has said of the shape so far, and learns from this cast.
void judge(Cast &cast, Type &known) {
  Type from = parseType(cast.from), to = parseType(cast.to);
  std::vector<std::string> notes;
  if (from.ranked && to.isShaped() && !to.ranked)
    notes.emplace_back("forgets the rank");
  if (to.ranked && !known.ranked) {
    if (from.isShaped())
      notes.push_back(concat("assumes rank ", to.rank()));
    known.ranked = true;
    known.dims = from.isShaped() ? std::vector<Dim>(to.rank()) : to.dims;
  }
  if (to.ranked && known.rank() != to.rank()) {
    cast.isImpossible = true;
    notes.push_back(concat("claims rank ", to.rank(), ", but it is ", known.rank()));
    known.dims = to.dims;
  }
  std::vector<int> restored;
  std::vector<std::string> assumed;
  for (int i = 0; i < to.rank(); ++i) {
    bool wasStatic = from.rank() == to.rank() && from.dims[i].isStatic();
    if (!to.dims[i].isStatic()) {
      if (wasStatic)
        cast.forgets.push_back(i);
      continue;
    }
    if (!known.dims[i].isStatic()) {
      cast.assumes.push_back(i);
      assumed.push_back(concat("dimension ", i, " is ", to.dims[i].text()));
    } else if (known.dims[i] != to.dims[i]) {
      cast.contradicts.push_back(i);
      cast.isImpossible = true;
      notes.push_back(concat("claims that dimension ", i, " is ", to.dims[i].text(), ", but it is ",
                             known.dims[i].text()));
    } else if (!wasStatic && from.isShaped()) {
      restored.push_back(i);
    }
    known.dims[i] = to.dims[i];
  }
  if (!assumed.empty())
    notes.push_back("assumes that " + join(assumed, ", "));
  if (!cast.forgets.empty())
    notes.push_back("forgets " + listDims(cast.forgets));
  if (!restored.empty())
    notes.push_back("restores " + listDims(restored));
  if (from.containerName() != to.containerName())
    notes.push_back(concat("turns ", from.containerName(), " into ", to.containerName()));
  else if (from.layout != to.layout)
    notes.emplace_back("changes the layout");
  if (from.isShaped() && to.isShaped() && from.element != to.element)
    notes.push_back(concat("reads ", from.element.empty() ? "unk" : from.element, " as ",
                           to.element.empty() ? "unk" : to.element));
  cast.note = cast.isSlice           ? "copies the whole tensor, and cuts nothing"
              : !notes.empty()       ? join(notes, "; ")
              : cast.from == cast.to ? "changes nothing"
                                     : "keeps the shape";
}

/// Containers are named only in a chain that has several.
std::string spell(const std::vector<Cast> &casts) {
  std::vector<Type> types{parseType(casts[0].from)};
  for (const Cast &cast : casts)
    if (!cast.isSlice)
      types.push_back(parseType(cast.to));
  bool isMixed = std::ranges::any_of(types, [&](const Type &type) {
    return type.container != types[0].container || type.info != types[0].info;
  });
  std::vector<std::string> parts;
  parts.reserve(types.size());
  for (const Type &type : types)
    parts.push_back(isMixed && type.isShaped() ? concat(type.containerName(), ' ', shapeText(type))
                                               : shapeText(type));
  return join(parts, " -> ");
}

} // namespace

std::string shapeText(const Type &type) {
  if (!type.isShaped())
    return shorten(type.text, 40);
  if (!type.ranked || type.dims.empty())
    return type.ranked ? "rank 0" : "unranked";
  return join(type.dims | std::views::transform(&Dim::text), "x");
}

bool isChainLink(const Snapshot &snapshot, OpId op) {
  if (op == none || snapshot.operands(op).empty() || snapshot.results(op).size() != 1)
    return false;
  ValueId source = snapshot.operands(op)[0].value;
  std::string_view type = snapshot.results(op)[0].type;
  bool copiesAll = source != none && isSlice(snapshot.ops[op]) &&
                   !snapshot.ops[op].info->dialect->isHighLevel && !isBuffer(type) &&
                   snapshot.values[source].type == type && !contains(type, "?");
  return (copiesAll || (isCast(snapshot.ops[op]) && snapshot.operands(op).size() == 1)) && source != none &&
         snapshot.definer(source) < op; // Invalid IR may go in circles.
}

CastChain chainEndingAt(const Snapshot &snapshot, OpId cast) {
  CastChain chain;
  for (; isChainLink(snapshot, cast); cast = snapshot.definer(snapshot.operands(cast)[0].value))
    chain.casts.push_back(
        {.op = cast,
         .line = snapshot.ops[cast].line,
         .name = std::string(snapshot.ops[cast].name),
         .from = snapshot.aliases.expand(snapshot.values[snapshot.operands(cast)[0].value].type),
         .to = snapshot.aliases.expand(snapshot.results(cast)[0].type),
         .isSlice = isSlice(snapshot.ops[cast])});
  if (std::ranges::all_of(chain.casts, &Cast::isSlice))
    return {};
  std::ranges::reverse(chain.casts);
  Type known = parseType(chain.casts[0].from);
  for (Cast &link : chain.casts)
    judge(link, known);
  chain.text = spell(chain.casts);
  return chain;
}

std::vector<CastChain> castChainsAt(const Snapshot &snapshot, OpId op) {
  std::vector<OpId> ends, pending{op};
  for (const Operand &operand : snapshot.operands(op))
    if (OpId definer = snapshot.definer(operand.value); !isChainLink(snapshot, op) &&
                                                        isChainLink(snapshot, definer) &&
                                                        std::ranges::count(ends, definer) == 0)
      ends.push_back(definer);
  while (!pending.empty() && ends.size() < mostChains) {
    OpId at = pending.back();
    pending.pop_back();
    size_t waiting = pending.size();
    for (ValueId result : snapshot.ops[at].results.ids())
      for (Use use : snapshot.uses(result))
        if (use.operand == 0 && isChainLink(snapshot, use.op))
          pending.push_back(use.op);
    if (pending.size() == waiting && isChainLink(snapshot, at))
      ends.push_back(at);
  }
  std::vector<CastChain> chains;

  for (OpId end : ends)
    if (CastChain chain = chainEndingAt(snapshot, end); !chain.casts.empty())
      chains.push_back(std::move(chain));
  return chains;
}

} // namespace lowerscope
