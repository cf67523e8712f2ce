#include "core/execute/Observed.h"

#include "core/dialects/func/Names.h"
#include "core/edit/Functions.h"
#include "core/ir/Scan.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

/// Returns the callee's ops, with values of their own, or nothing if the op is no call that can be inlined.
std::optional<std::vector<MutableOp>> inlined(MutableModule &module, const MutableOp &call,
                                              std::map<ValueId, ValueId> &results) {
  const std::string *symbol = call.find("callee");
  MutableOp *callee = symbol && call.info().is(Trait::DirectCall)
                          ? functionNamed(module, unquote(std::string_view(*symbol).substr(1)))
                          : nullptr;
  if (!callee || callee->regions[0].size() != 1 || returnsOf(*callee).empty())
    return std::nullopt;
  MutableOp copy = *callee;
  std::map<ValueId, ValueId> fresh;
  auto renew = [&](std::vector<ValueId> &values) {
    for (ValueId &value : values)
      value = fresh[value] = module.addValue(module.types[value]);
  };
  walkBlocks(copy, [&](MutableBlock &block) {
    renew(block.arguments);
    for (MutableOp &op : block.ops)
      renew(op.results);
  });
  for (size_t i = 0; i < call.operands.size(); ++i)
    fresh[argumentsOf(copy)[i]] = call.operands[i];
  replaceUses(copy, fresh);
  std::vector<MutableOp> ops = std::move(copy.regions[0][0].ops);
  for (size_t i = 0; i < call.results.size(); ++i)
    results[call.results[i]] = ops.back().operands[i];
  ops.pop_back();
  return ops;
}

} // namespace

MutableOp *functionNamed(MutableModule &module, std::string_view name) {
  for (MutableOp *function : functionsOf(module))
    if (const std::string *symbol = function->find("sym_name"); symbol && unquote(*symbol) == name)
      return function;
  return nullptr;
}

Observed::Observed(MutableModule program, std::string name)
    : module(std::move(program)), entry(std::move(name)) {
  constexpr int mostCalls = 1000; // A function may call itself.
  MutableOp *function = functionNamed(module, entry);
  if (!function || function->name != func::functionOp || returnsOf(*function).size() != 1)
    return;
  std::vector<MutableOp> &ops = function->regions[0][0].ops;
  std::map<ValueId, ValueId> results;
  for (int at = 0, calls = 0; at < ops.size(); ++at)
    if (auto body = calls < mostCalls ? inlined(module, ops[at], results) : std::nullopt) {
      ++calls;
      ops.insert(ops.erase(ops.begin() + at--), body->begin(), body->end());
    }
  replaceUses(*function, results);
  walkBlocks(*function, [](MutableBlock &block) {
    std::erase_if(block.ops, [](const MutableOp &op) {
      return op.info().is(Trait::Deallocation) && op.results.empty();
    });
  });
  for (const MutableOp &op : ops)
    for (int i = 0; i < op.results.size(); ++i)
      // The first has no values yet, and the second none once the function has returned.
      if (std::optional<Port> port = Port::of(module.types[op.results[i]]);
          port && port->kind != Port::Vector && !op.isHelper() &&
          (!op.info().is(Trait::Allocation) || port->kind != Port::Tensor) && !op.info().is(Trait::Stack))
        all.push_back({.id = op.results[i], .source = op.source, .result = i, .port = std::move(*port)});
}

std::pair<std::string, ExecutionSpec> Observed::returning(const std::vector<Value> &wanted,
                                                          ExecutionSpec asking) const {
  MutableModule edited = module;
  MutableOp &function = *functionNamed(edited, entry);

  function.drop("res_attrs");
  std::vector<ValueId> &returned = returnsOf(function)[0]->operands;
  returned.clear();
  asking.signature.results.clear();
  for (const Value &value : wanted) {
    returned.push_back(value.id);
    asking.signature.results.push_back(value.port);
  }
  mend(edited);

  return {edited.text(), std::move(asking)};
}

} // namespace lowerscope
