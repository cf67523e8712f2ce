#include "core/edit/Functions.h"

#include "core/ir/Scan.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// Edits `arg_attrs` or `res_attrs`, which have an entry for each argument or result.
void editList(MutableOp &function, std::string_view name, const auto &edit) {
  std::string *list = function.find(name);
  if (!list)
    return;
  std::vector<std::string_view> entries = splitTopLevel(unwrap(*list, '['));
  edit(entries);
  if (std::ranges::count(entries, "{}") == entries.size())
    return function.drop(name);
  *list = concat('[', join(entries, ", "), ']');
}

void dropEntry(MutableOp &function, std::string_view name, int index) {
  editList(function, name, [&](auto &entries) {
    if (index < entries.size())
      entries.erase(entries.begin() + index);
  });
}

void dropUnreachedBlocks(MutableRegion &region) {
  std::map<std::string_view, const MutableBlock *> unreached;
  for (const MutableBlock &block : region | std::views::drop(1))
    unreached[block.label] = &block;
  for (std::vector<const MutableBlock *> pending{region.data()}; !pending.empty();) {
    const MutableBlock *block = pending.back();
    pending.pop_back();
    for (const MutableOp &op : block->ops)
      for (const std::string &label : op.successors)
        if (auto next = unreached.extract(label))
          pending.push_back(next.mapped());
  }
  std::set<std::string> labels;
  for (std::string_view label : unreached | std::views::keys)
    labels.emplace(label);
  std::erase_if(region, [&](const MutableBlock &block) { return labels.contains(block.label); });
}

void adoptUndefinedValues(MutableOp &function) {
  std::set<ValueId> defined;
  walkBlocks(function, [&](const MutableBlock &block) {
    defined.insert(block.arguments.begin(), block.arguments.end());
    for (const MutableOp &op : block.ops)
      defined.insert(op.results.begin(), op.results.end());
  });
  walk(function, [&](const MutableOp &op) {
    for (ValueId operand : op.operands)
      if (defined.insert(operand).second)
        argumentsOf(function).push_back(operand);
  });
}

void writeType(const MutableModule &module, MutableOp &function) {
  auto typesOf = [&](const std::vector<ValueId> &values) {
    return join(values | std::views::transform([&](ValueId value) { return module.types[value]; }), ", ");
  };
  std::vector<MutableOp *> returns = returnsOf(function);
  std::string &type = *function.find("function_type");
  std::string inputs = typesOf(argumentsOf(function)),
              results = returns.empty() ? "" : typesOf(returns[0]->operands);
  if (type.starts_with('('))
    type = concat('(', inputs, ')',
                  returns.empty() ? type.substr(skipBrackets(type, 0)) : " -> (" + results + ')');
  // A dialect's own function type, such as `!llvm.func<void (i32)>`, has its one result first.
  else if (type.starts_with('!') && type.ends_with(")>") && !contains(type, "->") && !returns.empty() &&
           !contains(type, "..."))
    type = concat(type.substr(0, type.find('<') + 1), results.empty() ? "void" : results, " (", inputs, ")>");
  editList(function, "arg_attrs", [&](auto &entries) { entries.resize(argumentsOf(function).size(), "{}"); });
  if (!returns.empty())
    editList(function, "res_attrs",
             [&](auto &entries) { entries.resize(returns[0]->operands.size(), "{}"); });
}

} // namespace

std::vector<MutableOp *> functionsOf(MutableModule &module) {
  std::vector<MutableOp *> functions;
  walk(module.root, [&](MutableOp &op) {
    if (op.isFunction())
      functions.push_back(&op);
  });
  return functions;
}

std::vector<MutableOp *> returnsOf(MutableOp &function) {
  std::vector<MutableOp *> returns;
  for (MutableBlock &block : function.regions[0])
    if (!block.ops.empty() && block.ops.back().isReturn())
      returns.push_back(&block.ops.back());
  return returns;
}

void dropArgument(MutableOp &function, int index) {
  argumentsOf(function).erase(argumentsOf(function).begin() + index);
  dropEntry(function, "arg_attrs", index);
}

void dropResult(MutableOp &function, int index) {
  for (MutableOp *end : returnsOf(function))
    if (index < end->operands.size())
      end->operands.erase(end->operands.begin() + index);
  dropEntry(function, "res_attrs", index);
}

void replaceUses(MutableOp &within, const std::map<ValueId, ValueId> &replacements) {
  walk(within, [&](MutableOp &op) {
    for (ValueId &operand : op.operands) // Counted, since the values of a graph region may go in circles.
      for (size_t hops = 0; hops < replacements.size() && replacements.contains(operand); ++hops)
        operand = replacements.at(operand);
  });
}

std::set<ValueId> usedValues(const MutableOp &within) {
  std::set<ValueId> used;
  walk(within, [&](const MutableOp &op) { used.insert(op.operands.begin(), op.operands.end()); });
  return used;
}

void mend(MutableModule &module) {
  for (MutableOp *function : functionsOf(module) | std::views::reverse) {
    dropUnreachedBlocks(function->regions[0]);
    adoptUndefinedValues(*function);
    writeType(module, *function);
  }
}

} // namespace lowerscope
