#include "core/edit/Functions.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Type.h"
#include "core/reduce/Reductions.h"
#include "core/support/Text.h"

#include <utility>

namespace lowerscope {
namespace {

void dropFunctions(Candidate &candidate, Batch &batch) {
  walkBlocks(candidate.module.root, [&](MutableBlock &block) {
    std::erase_if(block.ops, [&](const MutableOp &op) { return op.find("sym_name") && batch.takes(); });
  });
}

std::set<int> takeOps(const MutableModule &module, Batch &batch, const auto &qualifies) {
  std::set<int> ids;
  walk(module.root, [&](const MutableOp &op) {
    if (&op != &module.root && !op.find("sym_name") && !op.endsBlock() && qualifies(op) && batch.takes())
      ids.insert(op.id);
  });
  return ids;
}

void eraseOps(MutableModule &module, const std::set<int> &ids) {
  walkBlocks(module.root, [&](MutableBlock &block) {
    std::erase_if(block.ops, [&](const MutableOp &op) { return ids.contains(op.id); });
  });
}

void dropUnusedOps(Candidate &candidate, Batch &batch) {
  std::set<ValueId> used = usedValues(candidate.module.root);
  eraseOps(candidate.module, takeOps(candidate.module, batch, [&](const MutableOp &op) {
             return std::ranges::none_of(op.results, [&](ValueId result) { return used.contains(result); });
           }));
}

/// Constants and lists are left for later: most ops mean nothing without them.
void dropWorkingOps(Candidate &candidate, Batch &batch) {
  removeOps(candidate.module,
            takeOps(candidate.module, batch, [](const MutableOp &op) { return !op.isHelper(); }));
}

/// A small constant or a list, where the candidate keeps those. Weights are never such settings.
bool isKeptSetting(const Candidate &candidate, const MutableOp &op) {
  constexpr int64_t mostElements = 8;
  return candidate.keepsConstants && op.isHelper() &&
         elementCount(parseType(candidate.module.types[op.results[0]]).dims).value_or(0) <= mostElements;
}

void makeArguments(Candidate &candidate, Batch &batch) {
  eraseOps(candidate.module, takeOps(candidate.module, batch,
                                     [&](const MutableOp &op) { return !isKeptSetting(candidate, op); }));
}

/// Replaces an op's results by values of their types: its operands, or else the nearest before it. No
/// signature changes, so this works in a function that is called.
void bypassOps(Candidate &candidate, Batch &batch) {
  MutableModule &module = candidate.module;
  std::map<ValueId, ValueId> replacements;
  walkBlocks(module.root, [&](MutableBlock &block) {
    std::map<std::string_view, ValueId> nearest;
    auto offer = [&](const std::vector<ValueId> &values) {
      for (ValueId value : values | std::views::reverse)
        nearest[module.types[value]] = value;
    };
    offer(block.arguments);
    std::erase_if(block.ops, [&](const MutableOp &op) {
      offer(op.operands);
      bool goes = !op.results.empty() && !op.isHelper() &&
                  std::ranges::all_of(op.results,
                                      [&](ValueId value) { return nearest.contains(module.types[value]); }) &&
                  batch.takes();
      if (goes)
        for (ValueId result : op.results)
          replacements[result] = nearest[module.types[result]];
      else
        offer(op.results);
      return goes;
    });
  });
  replaceUses(module.root, replacements);
}

void mergeEqualHelpers(Candidate &candidate, Batch &batch) {
  std::map<ValueId, ValueId> replacements;
  walkBlocks(candidate.module.root, [&](MutableBlock &block) {
    std::map<std::string, ValueId> earlier;
    std::erase_if(block.ops, [&](const MutableOp &op) {
      if (!op.isHelper())
        return false;
      std::string key =
          concat(op.name, ' ', join(op.operands, " "), ' ', candidate.module.types[op.results[0]]);
      for (const std::vector<Attribute> *entries : {&op.properties, &op.attributes})
        key += join(*entries | std::views::transform(&Attribute::value), "\n");
      auto [first, isNew] = earlier.try_emplace(key, op.results[0]);
      return !isNew && batch.takes() && replacements.emplace(op.results[0], first->second).second;
    });
  });
  replaceUses(candidate.module.root, replacements);
}

/// Puts the ops of one region in the place of the op that holds it.
void unwrapRegions(Candidate &candidate, Batch &batch) {
  MutableModule &module = candidate.module;
  std::map<ValueId, ValueId> replacements;
  walkBlocks(module.root, [&](MutableBlock &block) {
    std::vector<MutableOp> ops;
    for (MutableOp &op : block.ops) {
      MutableBlock *body = nullptr;
      for (MutableRegion &region : op.regions)
        if (region.size() == 1 && !op.isFunction() && batch.takes())
          body = region.data();
      if (!body) {
        ops.push_back(std::move(op));
        continue;
      }
      if (!body->ops.empty() && body->ops.back().endsBlock()) {
        const std::vector<ValueId> &yielded = body->ops.back().operands;
        for (size_t back = 1; back <= std::min(yielded.size(), op.results.size()); ++back)
          if (module.types[yielded.end()[-back]] == module.types[op.results.end()[-back]])
            replacements[op.results.end()[-back]] = yielded.end()[-back];
        body->ops.pop_back();
      }
      std::ranges::move(body->ops, std::back_inserter(ops));
    }
    block.ops = std::move(ops);
  });
  replaceUses(module.root, replacements);
}

/// Loops and conditionals list what they carry last: in their operands, their block arguments and their
/// yields.
void dropCarriedValues(Candidate &candidate, Batch &batch) {
  const std::vector<std::string> &types = candidate.module.types;
  walk(candidate.module.root, [&](MutableOp &op) {
    for (int back = op.regions.empty() ? 0 : op.results.size(); back > 0; --back) {
      if (!batch.takes())
        continue;
      const std::string &type = types[op.results.end()[-back]];
      auto dropFrom = [&](std::vector<ValueId> &values) {
        if (back <= values.size() && types[values.end()[-back]] == type)
          values.erase(values.end() - back);
      };
      dropFrom(op.results);
      dropFrom(op.operands);
      for (MutableRegion &region : op.regions)
        if (region.size() == 1 && !region[0].ops.empty()) {
          dropFrom(region[0].arguments);
          dropFrom(region[0].ops.back().operands);
        }
    }
  });
}

void returnInsteadOfBranching(Candidate &candidate, Batch &batch) {
  for (MutableOp *function : functionsOf(candidate.module)) {
    std::vector<MutableOp *> returns = returnsOf(*function);
    MutableOp bare{.name = returns.empty() ? function->name.substr(0, function->name.find('.')) + ".return"
                                           : returns[0]->name};
    for (MutableBlock &block : function->regions[0]) {
      if (block.ops.empty() || block.ops.back().successors.empty() || !batch.takes())
        continue;
      while (!returns.empty() && !returns[0]->operands.empty())
        dropResult(*function, 0);
      std::tie(bare.id, bare.source) = std::pair(block.ops.back().id, block.ops.back().source);
      block.ops.back() = bare;
    }
  }
}

/// Joins a block to one of its successors, whose arguments become the function's.
void joinBlocks(Candidate &candidate, Batch &batch) {
  for (MutableOp *function : functionsOf(candidate.module)) {
    MutableRegion &blocks = function->regions[0];
    for (MutableBlock &block : blocks) {
      auto next = blocks.end();
      for (const std::string &label :
           block.ops.empty() ? std::vector<std::string>() : block.ops.back().successors)
        if (label != block.label && batch.takes())
          next = std::ranges::find(blocks, label, &MutableBlock::label);
      if (next == blocks.end())
        continue;
      block.ops.pop_back();
      std::ranges::move(std::exchange(next->ops, {}), std::back_inserter(block.ops));
    }
  }
}

/// An op keeps its last use: a pass may erase a dead op before it gets to its bug, or once that is mended.
void dropResults(Candidate &candidate, Batch &batch) {
  for (MutableOp *function : functionsOf(candidate.module)) {
    std::vector<MutableOp *> returns = returnsOf(*function);
    std::map<ValueId, int> definers;
    std::map<int, int> uses;
    walk(*function, [&](const MutableOp &op) {
      for (ValueId result : op.results)
        definers[result] = op.isHelper() ? none : op.id;
    });
    auto definerOf = [&](ValueId value) { return definers.contains(value) ? definers[value] : none; };
    walk(*function, [&](const MutableOp &op) {
      for (ValueId operand : op.operands)
        ++uses[definerOf(operand)];
    });
    for (int i = returns.empty() ? -1 : int(returns[0]->operands.size()) - 1; i >= 0; --i)
      if (int definer = definerOf(returns[0]->operands[i]);
          (definer == none || uses[definer]-- > 1) && batch.takes())
        dropResult(*function, i);
  }
}

void dropArguments(Candidate &candidate, Batch &batch) {
  for (MutableOp *function : functionsOf(candidate.module)) {
    std::set<ValueId> used = usedValues(*function);
    for (int i = int(argumentsOf(*function).size()) - 1; i >= 0; --i)
      if (!used.contains(argumentsOf(*function)[i]) && batch.takes())
        dropArgument(*function, i);
  }
}

} // namespace

std::vector<Reduction> structureReductions() {
  return {{"functions", dropFunctions},
          {"ops", dropWorkingOps},
          {"unused ops", dropUnusedOps},
          {"results", dropResults},
          {"regions", unwrapRegions},
          {"carried values", dropCarriedValues},
          {"branches", returnInsteadOfBranching},
          {"blocks", joinBlocks},
          {"values", makeArguments},
          {"detours", bypassOps},
          {"repeats", mergeEqualHelpers},
          {"arguments", dropArguments}};
}

} // namespace lowerscope
