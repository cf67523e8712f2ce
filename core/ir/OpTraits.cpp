#include "core/ir/OpTraits.h"

#include "core/ir/Scan.h"

#include <algorithm>

namespace lowerscope {

bool namesConstant(std::string_view op) {
  std::string_view mnemonic = op.substr(op.find('.') + 1);
  return contains(mnemonic, "const") || mnemonic.ends_with("literal") || mnemonic.ends_with("poison") ||
         mnemonic.ends_with("undef") || mnemonic.ends_with("zero");
}

bool namesAggregate(std::string_view op) {
  return op.ends_with("Construct");
}

bool namesTerminator(std::string_view op) {
  return op.ends_with("return") || op.ends_with("yield") || op.ends_with(".condition") ||
         op.ends_with(".terminator");
}

bool isConstant(const Op &op) {
  return op.operands.size() == 0 && op.results.size() == 1 && !op.hasRegions() && namesConstant(op.name);
}

bool isCast(const Op &op) {
  return op.name == "tensor.cast" || op.name == "memref.cast" || op.dialect() == "torch_c" ||
         op.name == "builtin.unrealized_conversion_cast" || op.name == "torch.tensor_static_info_cast" ||
         op.name == "bufferization.to_tensor" || op.name == "bufferization.to_memref" ||
         op.name == "bufferization.to_buffer";
}

bool isMaterialization(const Op &op) {
  return op.operands.size() == 1 && op.results.size() == 1 && isCast(op) && !op.name.ends_with(".cast") &&
         op.dialect() != "torch";
}

ValueId behindCasts(const Snapshot &snapshot, ValueId value) {
  for (OpId op; (op = snapshot.definer(value)) != none && snapshot.ops[op].operands.size() == 1 &&
                isCast(snapshot.ops[op]);) {
    ValueId source = snapshot.operands(op)[0].value;
    if (source == none || snapshot.definer(source) >= op) // Invalid IR may go in circles.
      break;
    value = source;
  }
  return value;
}

bool consumes(const Snapshot &snapshot, OpId op, OpId maker) {
  return std::ranges::any_of(snapshot.operands(op), [&](const Operand &operand) {
    return snapshot.definer(operand.value) == maker;
  });
}

bool isAggregate(const Snapshot &snapshot, OpId op) {
  return namesAggregate(snapshot.ops[op].name) && snapshot.ops[op].results.size() == 1;
}

bool isAuxiliary(const Snapshot &snapshot, OpId op) {
  return isConstant(snapshot.ops[op]) || isAggregate(snapshot, op) || isMaterialization(snapshot.ops[op]) ||
         snapshot.ops[op].name == "builtin.unrealized_conversion_cast";
}

bool isReshape(const Op &op) {
  return op.operands.size() > 0 && op.results.size() == 1 &&
         (op.name.ends_with(".reshape") ||
          isOneOf(op.name, {"torch.aten.view", "torch.aten._unsafe_view", "vector.shape_cast"}));
}

int countElementwiseOperands(const Op &op) {
  std::string_view dialect = op.dialect(), name = op.mnemonic();
  int count = 0;
  if (dialect == "arith" || dialect == "math")
    count = op.operands.size();
  else if ((dialect == "tosa" && name == "select") || op.name == "torch.aten.where.self")
    count = 3;
  else if (dialect == "torch" &&
           isOneOf(name, {"aten.abs", "aten.cos", "aten.erf", "aten.exp", "aten.gelu", "aten.log", "aten.neg",
                          "aten.relu", "aten.rsqrt", "aten.sigmoid", "aten.sin", "aten.sqrt", "aten.tanh"}))
    count = 1;
  else if (dialect == "torch" && consume(name, "aten."))
    count = isOneOf(name, {"add.Tensor", "sub.Tensor", "mul.Tensor", "div.Tensor", "eq.Tensor", "ne.Tensor",
                           "lt.Tensor", "le.Tensor", "gt.Tensor", "ge.Tensor", "pow.Tensor_Tensor", "maximum",
                           "minimum", "logical_and", "logical_or"})
                ? 2
                : 0;
  else if (dialect == "tosa" &&
           (name.starts_with("logical_") || name.starts_with("bitwise_") ||
            isOneOf(name,
                    {"add",   "sub",        "mul",           "pow",    "maximum", "minimum",
                     "equal", "greater",    "greater_equal", "intdiv", "int_div", "arithmetic_right_shift",
                     "abs",   "ceil",       "floor",         "exp",    "log",     "erf",
                     "rsqrt", "reciprocal", "sigmoid",       "tanh",   "sin",     "cos",
                     "clamp", "cast"})))
    count = 2; // A third operand is a shift.
  return std::min(count, op.operands.size());
}

std::string calleeOf(const Snapshot &snapshot, OpId op) {
  std::string own = contains(snapshot.ops[op].mnemonic(), "call") ? snapshot.ownText(op) : "";
  size_t at = own.find('@');
  if (at == npos || at + 1 == own.size())
    return {};
  return own.substr(at + 1, (own[at + 1] == '"' ? skipString(own, at + 1) : skipValueName(own, at)) - at - 1);
}

bool isAllocation(const Op &op) {
  std::string_view mnemonic = op.mnemonic();
  return op.results.size() == 1 &&
         (mnemonic == "empty" || mnemonic == "init_tensor" || mnemonic.starts_with("alloc"));
}

bool isTerminator(const Snapshot &snapshot, OpId op) {
  const Op &candidate = snapshot.ops[op];

  return candidate.end == snapshot.blocks[candidate.block].ops.end && candidate.results.size() == 0 &&
         (candidate.successors.size() > 0 || namesTerminator(candidate.name));
}

/// A module, or something like it: it holds definitions and nothing that computes.
static bool holdsSymbols(const Snapshot &snapshot, OpId id) {
  const Op &op = snapshot.ops[id];
  if (!op.hasRegions() || op.results.size() > 0 || op.name.ends_with("func"))
    return false;
  for (OpId child = id + 1; child < op.end; child = snapshot.ops[child].end)
    if (const Op &inner = snapshot.ops[child];
        inner.hasRegions() && (!inner.symbol.empty() || inner.name.ends_with("module")))
      return true;
  return false;
}

OpId enclosingFunction(const Snapshot &snapshot, OpId op) {
  std::vector<OpId> chain;
  for (; op != none; op = snapshot.ops[op].parent)
    chain.push_back(op);
  for (OpId outer : chain | std::views::reverse)
    if (!holdsSymbols(snapshot, outer))
      return snapshot.ops[outer].hasRegions() ? outer : none;
  return none;
}

std::vector<OpId> functionsOf(const Snapshot &snapshot) {
  std::vector<OpId> functions;
  for (OpId op = 0; op < snapshot.ops.size();) {
    if (holdsSymbols(snapshot, op)) {
      ++op;
      continue;
    }
    if (snapshot.ops[op].end > op + 1)
      functions.push_back(op);
    op = snapshot.ops[op].end;
  }
  return functions;
}

std::string qualifiedName(const Snapshot &snapshot, OpId id) {
  const Op &op = snapshot.ops[id];
  std::string own = op.symbol.empty() ? concat(op.mnemonic(), " on line ", op.line) : concat('@', op.symbol);
  return op.parent == none || snapshot.isRoot(op.parent)
             ? own
             : concat(qualifiedName(snapshot, op.parent), "::", own);
}

int countOutputs(const Snapshot &snapshot, OpId op) {
  const Op &target = snapshot.ops[op];
  if (!target.isGeneric) {
    std::string own = snapshot.ownText(op);
    size_t outs = findTopLevel(own, "outs");
    size_t open = outs == npos ? npos : own.find('(', outs);
    if (open == npos)
      return 0;
    int named = std::ranges::count(std::string_view(own).substr(open, own.find(':', open) - open), '%');
    return std::min(named, target.operands.size());
  }
  if (!contains(target.dialect(), "linalg") && target.dialect() != "tm_tensor")
    return 0;
  for (const Attribute &attribute : snapshot.attributes(op)) {
    if (attribute.name != "operandSegmentSizes" && attribute.name != "operand_segment_sizes")
      continue;
    // `array<i32: 2, 1>`, `dense<[2, 1]> : ...`, or `dense<1> : ...` when both are equal.
    std::string_view sizes = std::string_view(attribute.value).substr(0, attribute.value.find_first_of("]>"));
    int64_t last = parseInteger(sizes.substr(sizes.find_last_not_of("0123456789") + 1)).value_or(0);
    return std::min<int64_t>(last, target.operands.size());
  }
  return isTerminator(snapshot, op) ? 0
                                    : std::min(std::max(1, target.results.size()), target.operands.size());
}

} // namespace lowerscope
