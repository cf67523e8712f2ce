#include "core/edit/Functions.h"
#include "core/reduce/Reductions.h"

namespace lowerscope {
namespace {

/// The dataflow between the ops of one function, in which an op stands for all that is nested in it.
class Flow {
public:
  explicit Flow(const MutableOp &function) {
    std::map<ValueId, int> definers;
    for (const MutableBlock &block : function.regions[0])
      for (const MutableOp &op : block.ops) {
        ops[op.id] = &op;
        for (ValueId result : op.results)
          definers[result] = op.id;
      }
    for (auto [id, op] : ops)
      for (ValueId value : usedValues(*op))
        if (auto definer = definers.find(value); definer != definers.end()) {
          sources[id].push_back(definer->second);
          users[definer->second].push_back(id);
        }
  }

  std::set<int> around(const std::set<OpId> &focus, int reach) {
    std::set<int> kept;
    for (auto [id, op] : ops)
      walk(*op, [&, id](const MutableOp &inner) {
        if (focus.contains(inner.source))
          kept.insert(id);
      });
    if (kept.empty())
      return kept;
    auto any = [](const MutableOp &) { return true; };
    std::set<int> before = spread(kept, sources, any), after = spread(kept, users, any);
    std::ranges::set_intersection(before, after, std::inserter(kept, kept.end()));
    for (int step = 0; step < reach; ++step)
      for (int id : std::set(kept))
        for (Edges *edges : {&sources, &users})
          if (!ops[id]->isHelper() || edges == &sources)
            kept.insert((*edges)[id].begin(), (*edges)[id].end());
    return spread(kept, sources, [](const MutableOp &op) { return op.isHelper(); });
  }

private:
  using Edges = std::map<int, std::vector<int>>;

  std::set<int> spread(std::set<int> reached, Edges &edges, const auto &admits) {
    for (std::vector<int> pending(reached.begin(), reached.end()); !pending.empty();) {
      int id = pending.back();
      pending.pop_back();
      for (int next : edges[id])
        if (admits(*ops[next]) && reached.insert(next).second)
          pending.push_back(next);
    }
    return reached;
  }

  std::map<int, const MutableOp *> ops;
  Edges sources, users;
};

/// A function that returns in one place hands out what would otherwise be dead.
void keepAlive(MutableOp &function, const std::set<ValueId> &wereUsed, const std::set<ValueId> &gone) {
  std::vector<MutableOp *> returns = returnsOf(function);
  if (returns.size() != 1)
    return;
  std::vector<ValueId> &returned = returns[0]->operands;
  for (int i = int(returned.size()) - 1; i >= 0; --i)
    if (gone.contains(returned[i]))
      dropResult(function, i);
  std::set<ValueId> used = usedValues(function);
  bool returnsOne = !function.find("function_type")->starts_with('(');
  for (const MutableOp &op : function.regions[0][0].ops)
    for (ValueId result : op.results)
      if (wereUsed.contains(result) && !used.contains(result) && !op.isHelper() &&
          (!returnsOne || returned.empty()))
        returned.push_back(result);
}

} // namespace

void removeOps(MutableModule &module, const std::set<int> &ids) {
  std::set<ValueId> wereUsed = usedValues(module.root), gone;
  walkBlocks(module.root, [&](MutableBlock &block) {
    std::erase_if(block.ops, [&](const MutableOp &op) {
      if (ids.contains(op.id))
        gone.insert(op.results.begin(), op.results.end());
      return ids.contains(op.id);
    });
  });
  for (MutableOp *function : functionsOf(module))
    keepAlive(*function, wereUsed, gone);
}

void isolate(MutableModule &module, const std::set<OpId> &focus, int reach) {
  std::set<int> others;
  for (const MutableOp *function : functionsOf(module)) {
    std::set<int> kept = Flow(*function).around(focus, reach);
    if (kept.empty() && !focus.contains(function->source))
      others.insert(function->id);
    for (const MutableBlock &block : function->regions[0])
      for (const MutableOp &op : block.ops)
        if (!kept.contains(op.id) && &op != &block.ops.back())
          others.insert(op.id);
  }
  removeOps(module, others);
}

} // namespace lowerscope
