// Explains a return or an entry block that does not fit its function's type.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/FunctionType.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::optional<Explanation> explainReturns(const Snapshot &snapshot, OpId op) {
  bool returns = isReturn(snapshot, op);
  OpId function = returns ? snapshot.ops[op].parent : op;
  std::optional<FunctionType> type = functionTypeOf(snapshot, function);
  if (!type || snapshot.children(function).empty())
    return std::nullopt;
  std::string name = concat('@', snapshot.ops[function].symbol);
  if (returns)
    return explainHandover({.kind = FindingKind::ReturnType,
                            .giver = "The return gives",
                            .taker = name + " is declared to return",
                            .given = typesOf(snapshot, snapshot.operands(op)),
                            .expected = type->results,
                            .firstOperand = 0});
  return explainHandover({.kind = FindingKind::ArgumentType,
                          .giver = concat("The signature of ", name, " gives"),
                          .taker = "its entry block takes",
                          .given = type->inputs,
                          .expected = argumentTypes(snapshot, snapshot.ops[function + 1].block)});
}

const Registered<Explainer> explainer({"returns", explainReturns, Explainer::Handovers});

} // namespace
} // namespace lowerscope
