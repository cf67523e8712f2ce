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
    return explainHandover({FindingKind::ReturnType, "The return gives", name + " is declared to return",
                            typesOf(snapshot, snapshot.operands(op)), type->results, 0});
  return explainHandover({FindingKind::ArgumentType, concat("The signature of ", name, " gives"),
                          "its entry block takes", type->inputs,
                          argumentTypes(snapshot, snapshot.ops[function + 1].block)});
}

const Registered<Explainer> explainer({"returns", explainReturns, Explainer::Handovers});

} // namespace
} // namespace lowerscope
