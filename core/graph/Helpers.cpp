#include "core/graph/Helpers.h"

#include "core/ir/Buffers.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Type.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {

static bool isList(const Op &op) {
  return op.is(Trait::Aggregate);
}

static bool isData(std::string_view type) {
  return looksShaped(type) || isBuffer(type);
}

bool carriesData(const Op &helper) {
  return isList(helper) || isCast(helper);
}

std::vector<bool> findHelpers(const Snapshot &snapshot, OpId function, std::span<const OpId> kept) {
  std::vector<bool> helper(snapshot.ops.size());
  Span body{function + 1, snapshot.ops[function].end};
  // Where there is little else, or nothing else, scalar arithmetic is the subject.
  constexpr int smallFunction = 24;
  bool foldsScalars =
      body.size() > smallFunction && std::ranges::any_of(body.ids(), [&](OpId op) {
        return std::ranges::any_of(snapshot.operands(op), [](auto &use) { return isData(use.type); });
      });
  for (OpId id : body.ids()) {
    const Op &op = snapshot.ops[id];
    std::span<const Operand> operands = snapshot.operands(id);
    std::span<const Value> results = snapshot.results(id);
    bool fromHelpers = std::ranges::all_of(operands, [&](const Operand &operand) {
      OpId definer = snapshot.definer(operand.value);
      return definer == none ? operand.type == "index" : bool(helper[definer]);
    });
    bool isIdleCast =
        isCast(op) && operands.size() == 1 && results.size() == 1 && operands[0].type == results[0].type;
    bool isScalar =
        !op.hasRegions() && op.successors.size() == 0 && !op.is(Trait::Call) &&
        std::ranges::none_of(results, [](const Value &value) { return isData(value.type); }) &&
        (results.empty() ? op.is(Trait::Assert) : true) &&
        (op.is(Trait::SizeQuery) ||
         (fromHelpers && std::ranges::none_of(operands, [](auto &use) { return isData(use.type); })));
    bool isFill = op.is(Trait::Fill) && fromHelpers && !operands.empty() && !results.empty();
    bool returned = std::ranges::any_of(op.results.ids(), [&](ValueId value) {
      return std::ranges::any_of(snapshot.uses(value), [&](Use use) {
        return snapshot.ops[use.op].parent == function && isTerminator(snapshot, use.op) &&
               snapshot.successors(use.op).empty();
      });
    });
    helper[id] = isIdleCast || (isAllocation(op) && (!returned || isBuffer(results[0].type))) ||
                 (!returned && (isConstant(op) || isList(op) || isFill || op.is(Trait::Helper) ||
                                (foldsScalars && isScalar)));
    if (std::ranges::count(kept, id) > 0)
      helper[id] = false;
  }
  return helper;
}

} // namespace lowerscope
