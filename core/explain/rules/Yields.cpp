// Explains a region that is given or hands over other values than its parent op needs.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

using Types = std::vector<std::string>;

Types lastOf(Types types, size_t count) {
  types.erase(types.begin(), types.end() - std::min(count, types.size()));
  return types;
}

Types elementsOf(const Types &types) {
  Types elements;
  for (const std::string &type : types)
    elements.emplace_back(parseType(type).container == Container::Vector ? type : elementOf(parseType(type)));
  return elements;
}

/// Every edge along which an op with regions hands values on.
std::vector<Handover> edgesOf(const Snapshot &snapshot, OpId parentOp, OpId explained) {
  std::string_view name = snapshot.ops[parentOp].name;
  Yields yields = snapshot.ops[parentOp].info->yields;
  bool isWhile = yields == Yields::WhileLoop, isFor = yields == Yields::Carried;
  bool writesOutputs =
      yields == Yields::Outputs || yields == Yields::Reduced || yields == Yields::AllOperands;
  bool makesElements = writesOutputs || yields == Yields::Elements;
  std::vector<BlockId> blocks = snapshot.blocksOf(parentOp);
  if (blocks.empty() || yields == Yields::Unknown)
    return {};
  Types results = typesOf(snapshot, snapshot.results(parentOp)),
        operands = typesOf(snapshot, snapshot.operands(parentOp));
  Types entry = argumentTypes(snapshot, blocks.front()), yielded = results;
  std::string itReturns = concat("its ", name, " returns"), taker = itReturns;
  if (makesElements) {
    int outputs = yields == Yields::Reduced ? operands.size() / 2 : countOutputs(snapshot, parentOp);
    yielded = elementsOf(writesOutputs ? lastOf(operands, std::max(outputs, 1)) : results);
    taker = concat("its ", name, " writes");
  } else if (isWhile) {
    yielded = entry;
    taker = "the loop's first region takes";
  }

  std::vector<Handover> edges;
  for (OpId child : snapshot.children(parentOp)) {
    if (!snapshot.ops[child].is(Trait::Terminator) || snapshot.ops[child].is(Trait::Unreachable) ||
        !snapshot.successors(child).empty())
      continue;
    Types given = typesOf(snapshot, snapshot.operands(child));
    std::string giver = child == explained ? concat("The ", snapshot.ops[child].mnemonic())
                                           : concat("The ", snapshot.ops[child].mnemonic(), " in region ",
                                                    snapshot.blocks[snapshot.ops[child].block].region);
    if (!isWhile || snapshot.blocks[snapshot.ops[child].block].region > 0) {
      edges.push_back({.kind = FindingKind::YieldType,
                       .giver = giver + " gives",
                       .taker = taker,
                       .given = given,
                       .expected = yielded,
                       .firstOperand = child == explained ? 0 : none});
    } else if (!given.empty()) {
      given.erase(given.begin());
      int first = child == explained ? 1 : none;
      edges.push_back({.kind = FindingKind::YieldType,
                       .giver = giver + " passes",
                       .taker = itReturns,
                       .given = given,
                       .expected = results,
                       .firstOperand = first});
      if (blocks.size() > 1)
        edges.push_back({.kind = FindingKind::YieldType,
                         .giver = giver + " passes",
                         .taker = "the loop's second region takes",
                         .given = given,
                         .expected = argumentTypes(snapshot, blocks.back()),
                         .firstOperand = first});
    }
  }
  if (isFor || isWhile) {
    Types carried = isFor ? lastOf(entry, entry.size() - 1) : entry;
    Types initial = isFor ? lastOf(operands, carried.size()) : operands;
    edges.push_back({.kind = FindingKind::YieldType,
                     .giver = "The loop starts with",
                     .taker = "its body takes",
                     .given = initial,
                     .expected = carried,
                     .firstOperand = parentOp == explained ? int(operands.size() - initial.size()) : none});
    if (isFor)
      edges.push_back({.kind = FindingKind::YieldType,
                       .giver = "The loop carries",
                       .taker = "it returns",
                       .given = carried,
                       .expected = results});
  }
  if (yields == Yields::AllOperands)
    edges.push_back({.kind = FindingKind::ElementType,
                     .giver = "The operands give",
                     .taker = "the body takes",
                     .given = elementsOf(operands),
                     .expected = entry,
                     .firstOperand = parentOp == explained ? 0 : none});
  return edges;
}

std::optional<Explanation> explainYields(const Snapshot &snapshot, OpId op) {
  OpId parentOp = isTerminator(snapshot, op) ? snapshot.ops[op].parent : op;
  if (parentOp == none)
    return std::nullopt;
  for (const Handover &edge : edgesOf(snapshot, parentOp, op))
    if (std::optional<Explanation> fault = explainHandover(edge))
      return fault;
  return std::nullopt;
}

const Registered<Explainer> explainer({"yields", explainYields, Explainer::Handovers});

} // namespace
} // namespace lowerscope
