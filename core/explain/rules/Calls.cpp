// Explains a call that does not fit its callee, or has none.
#include "core/explain/Explainers.h"
#include "core/explain/ShapeTables.h"
#include "core/ir/FunctionType.h"
#include "core/ir/OpTraits.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

std::optional<Explanation> explainCalls(const Snapshot &snapshot, OpId op) {
  if (!snapshot.ops[op].is(Trait::DirectCall) || snapshot.ops[op].parent == none)
    return std::nullopt;
  std::string callee = calleeOf(snapshot, op);
  OpId table = snapshot.ops[op].parent;
  while (table != none && !snapshot.ops[table].is(Trait::Module))
    table = snapshot.ops[table].parent;

  for (OpId function : snapshot.children(table)) {
    if (snapshot.ops[function].symbol != callee)
      continue;
    std::optional<FunctionType> type = functionTypeOf(snapshot, function);
    if (!type)
      return std::nullopt;
    if (std::optional<Explanation> fault = explainHandover({.kind = FindingKind::CallType,
                                                            .giver = "The call passes",
                                                            .taker = concat('@', callee, " takes"),
                                                            .given = typesOf(snapshot, snapshot.operands(op)),
                                                            .expected = type->inputs,
                                                            .firstOperand = 0}))
      return fault;
    return explainHandover({.kind = FindingKind::CallType,
                            .giver = concat('@', callee, " returns"),
                            .taker = "the call expects",
                            .given = type->results,
                            .expected = typesOf(snapshot, snapshot.results(op))});
  }
  return Explanation{.kind = FindingKind::CallType,
                     .headline = concat("The call names @", callee, ", which its module does not have."),
                     .advice = "Declare the function in the same module as the call. A pass that renames or "
                               "erases a function must mend its calls too."};
}

const Registered<Explainer> explainer({"calls", explainCalls, Explainer::Handovers});

} // namespace
} // namespace lowerscope
