#include "core/explain/Explainers.h"
#include "core/explain/Parts.h"
#include "core/ir/FunctionType.h"
#include "core/support/Text.h"

namespace lowerscope {

std::optional<Explanation> explainReturns(const Snapshot &snapshot, OpId op) {
  bool returns = snapshot.ops[op].mnemonic() == "return";
  OpId function = returns ? snapshot.ops[op].parent : op;
  std::optional<FunctionType> type = functionTypeOf(snapshot, function);
  if (!type || snapshot.children(function).empty())
    return std::nullopt;
  std::string name = concat('@', snapshot.ops[function].symbol);
  if (returns)
    return explainHandover({"return-type", "The return gives", name + " is declared to return",
                            typesOf(snapshot, snapshot.operands(op)), type->results, 0});
  return explainHandover({"argument-type", concat("The signature of ", name, " gives"),
                          "its entry block takes", type->inputs,
                          argumentTypes(snapshot, snapshot.ops[function + 1].block)});
}

} // namespace lowerscope
