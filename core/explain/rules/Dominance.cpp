// Explains a value that is used where its definition does not dominate the use.
#include "core/explain/Explainers.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

#include <algorithm>
#include <deque>
#include <map>

namespace lowerscope {
namespace {

/// Blocks from the region's entry to `target` that do not include `avoided`. Empty if there is no such way.
std::vector<BlockId> wayAround(const Snapshot &snapshot, BlockId target, BlockId avoided) {
  const Block &goal = snapshot.blocks[target];
  std::map<BlockId, std::span<const BlockId>> successors;
  BlockId entry = none;
  for (OpId op : snapshot.children(goal.parent)) {
    BlockId block = snapshot.ops[op].block;
    successors[block] = snapshot.successors(op);
    if (entry == none && snapshot.blocks[block].region == goal.region)
      entry = block;
  }
  std::map<BlockId, BlockId> cameFrom;
  if (entry != avoided)
    cameFrom[entry] = none;
  for (std::deque<BlockId> pending(cameFrom.size(), entry); !pending.empty(); pending.pop_front())
    for (BlockId next : successors[pending.front()])
      if (next != avoided && next != none && cameFrom.try_emplace(next, pending.front()).second)
        pending.push_back(next);
  std::vector<BlockId> way;
  for (BlockId block = target; cameFrom.contains(block); block = cameFrom[block])
    way.push_back(block);
  std::ranges::reverse(way);
  return way;
}

/// The op of the same function that makes a value of this name, wherever it stands.
OpId definingOpNamed(const Snapshot &snapshot, OpId user, std::string_view name) {
  OpId function = enclosingFunction(snapshot, user);
  auto found = std::ranges::find_if(snapshot.values, [&](const Value &value) {
    return value.name == name && function != none && snapshot.encloses(function, value.op);
  });
  return found == snapshot.values.end() ? none : found->op;
}

/// The headline and the advice, or nothing if the value is there in time.
std::optional<Explanation> faultOf(const Snapshot &snapshot, OpId op, const Operand &operand,
                                   OpId definingOp) {
  auto fault = [&](const std::string &what, std::string advice) {
    return Explanation{.headline = concat(operand.name, ' ', what), .advice = std::move(advice)};
  };
  if (operand.value == none && definingOp == none)
    return fault("is used, but nothing defines it.",
                 "Define the value first. A pass that erases an op must replace all uses of its results.");
  BlockId home = definingOp == none ? snapshot.values[operand.value].block : snapshot.ops[definingOp].block;
  const Block &block = snapshot.blocks[home];
  OpId user = op;
  while (user != none && (snapshot.ops[user].parent != block.parent ||
                          snapshot.blocks[snapshot.ops[user].block].region != block.region))
    user = snapshot.ops[user].parent;
  if (user == none)
    return fault(
        concat("is made inside a region of ", snapshot.ops[block.parent].name, ", and used outside it."),
        "A value ends with its region. Yield it and use the result, or make it before the region.");
  if (block.parent == none || snapshot.ops[block.parent].is(Trait::Module))
    return std::nullopt; // The order of a module's ops means nothing.
  if (snapshot.ops[user].block == home) {
    if (definingOp < user)
      return std::nullopt;
    if (definingOp == user)
      return fault("is used by the op that makes it.",
                   "When an op is put after a value to replace it, its own use must keep the old value: "
                   "replaceAllUsesExcept does that.");
    return fault(concat("is used on line ", snapshot.ops[op].line, ", but made only on line ",
                        snapshot.ops[definingOp].line, '.'),
                 concat("A value must be made before its use. Put this ", snapshot.ops[op].name,
                        " after the ", snapshot.ops[definingOp].name,
                        "; in a pattern, that is a matter of the insertion point."));
  }
  std::vector<std::string_view> labels;
  for (BlockId passed : wayAround(snapshot, snapshot.ops[user].block, home))
    labels.push_back(snapshot.blocks[passed].label.empty() ? "the entry" : snapshot.blocks[passed].label);
  if (labels.empty())
    return std::nullopt;
  return fault(
      concat("is made in ", block.label, ", but the way ", join(labels, " → "),
             " reaches its use without it."),
      "Every way to a use must pass the definition. Make the value in a block that all ways share, or "
      "pass it as a block argument.");
}

std::optional<Explanation> explainDominance(const Snapshot &snapshot, OpId op) {
  for (int i = 0; snapshot.ops[op].parent != none && i < snapshot.operands(op).size(); ++i) {
    const Operand &operand = snapshot.operands(op)[i];
    OpId definingOp =
        operand.value == none ? definingOpNamed(snapshot, op, operand.name) : snapshot.definer(operand.value);
    std::optional<Explanation> out = faultOf(snapshot, op, operand, definingOp);
    if (!out)
      continue;
    out->kind = FindingKind::Dominance;
    out->operands = {i};
    out->table.header = {"line", "op", std::string(operand.name)};
    for (OpId shown : {std::min(op, definingOp), std::max(op, definingOp)})
      if (shown != none && (definingOp != op || out->table.rows.empty()))
        out->table.rows.push_back({{concat(snapshot.ops[shown].line), std::string(snapshot.ops[shown].name),
                                    shown == op ? "is used" : "is made"},
                                   shown == op});
    return out;
  }
  return std::nullopt;
}

const Registered<Explainer> explainer({"dominance", explainDominance, Explainer::Dominance});

} // namespace
} // namespace lowerscope
