// Makes a program compute in f64, so that it shows how far rounding takes the same program in its own types.
#include "passes/opt/run/Runner.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"

namespace lowerscope {
namespace {

using namespace mlir;

bool isNarrow(Type type) {
  return isa<Float16Type, BFloat16Type, Float32Type>(getElementTypeOrSelf(type));
}

bool hasFloats(Operation *op) {
  auto isFloat = [](Type type) { return isa<FloatType>(getElementTypeOrSelf(type)); };
  return any_of(op->getOperandTypes(), isFloat) || any_of(op->getResultTypes(), isFloat);
}

bool promises(Operation *op, std::initializer_list<arith::FastMathFlags> any) {
  auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
  auto flags = fast && fast.getFastMathFlagsAttr() ? unsigned(fast.getFastMathFlagsAttr().getValue()) : 0U;
  return llvm::any_of(any, [&](arith::FastMathFlags flag) { return (flags & unsigned(flag)) != 0; });
}

/// A link of a sum or a product that a loop carries, in a value or in a buffer. Tiling and vectorizing
/// regroup those.
bool accumulates(Operation *op) {
  SmallVector<Value> targets;
  for (SmallVector<Value> pending{op->getResult(0)}; !pending.empty();)
    for (Operation *user : pending.pop_back_val().getUsers())
      if (auto store = dyn_cast<memref::StoreOp>(user))
        targets.push_back(store.getMemRef());
      else if (user->getNumResults() == 1 && behindBarriers(user->getResult(0)) == op->getResult(0))
        pending.push_back(user->getResult(0));
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    operand = behindBarriers(operand);
    if (auto argument = dyn_cast<BlockArgument>(operand))
      return !argument.getOwner()->isEntryBlock() ||
             !isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
    auto load = operand.getDefiningOp<memref::LoadOp>();
    return load && llvm::is_contained(targets, load.getMemRef());
  });
}

/// How an op's result may differ between right lowerings.
struct Noise {
  Operation *op;
  FloatType type;
  probes::Rounding rounding;
  bool hasOpenZero = false;
};

std::optional<Noise> noiseOf(Operation *op) {
  using arith::FastMathFlags;
  auto type = op->getNumResults() == 1 && isPlainNumbers(op->getResult(0).getType())
                  ? dyn_cast<FloatType>(getElementTypeOrSelf(op->getResult(0)))
                  : nullptr;
  if (!type || isa<vector::MaskOp>(op->getParentOp()))
    return std::nullopt;
  bool isFree = promises(op, {FastMathFlags::reassoc, FastMathFlags::arcp, FastMathFlags::afn});
  Noise noise{.op = op,
              .type = type,
              .rounding = probes::EitherZero,
              .hasOpenZero = promises(op, {FastMathFlags::nsz})};
  auto kind = op->getAttrOfType<vector::CombiningKindAttr>("kind");
  if (isa<arith::AddFOp, arith::SubFOp>(op))
    noise.rounding = isFree || accumulates(op) ? probes::Reordered : probes::Sum;
  else if (isa<arith::MulFOp, arith::DivFOp>(op))
    noise.rounding =
        isFree || (isa<arith::MulFOp>(op) && accumulates(op)) ? probes::Product : probes::IfInexact;
  else if (isa<arith::SIToFPOp, arith::UIToFPOp, math::SqrtOp>(op))
    noise.rounding = probes::IfInexact;
  else if (isa<vector::FMAOp, vector::OuterProductOp, math::FmaOp>(op) ||
           (kind && kind.getValue() == vector::CombiningKind::ADD))
    noise.rounding = probes::Reordered;
  else if (isOfDialect(op, {"math"}) && !isa<math::AbsFOp, math::CopySignOp, math::CeilOp, math::FloorOp,
                                             math::RoundOp, math::RoundEvenOp, math::TruncOp>(op))
    noise.rounding = probes::Approximate;
  else if (kind && kind.getValue() == vector::CombiningKind::MUL)
    noise.rounding = probes::Product;
  else if (!kind && !isa<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp, arith::MinNumFOp>(op) &&
           !noise.hasOpenZero)
    return std::nullopt;
  return noise;
}

Value disturbed(Emitter &emit, Value value, Value magnitude, FloatType type, probes::Rounding rounding) {
  const llvm::fltSemantics &format = type.getFloatSemantics();
  SmallVector<Value> lanes = emit.lanes(value);
  for (auto [lane, size] : llvm::zip(lanes, emit.lanes(magnitude)))
    lane = emit.hook("rounding",
                     {lane, size, emit.number(rounding), emit.number(APFloat::semanticsPrecision(format)),
                      emit.number(APFloat::semanticsMaxExponent(format))},
                     emit.getF64Type());
  return isa<VectorType>(value.getType()) ? emit.make<vector::FromElementsOp>(value.getType(), lanes)
                                          : lanes[0];
}

void addNoise(const Noise &noise) {
  Operation *op = noise.op;
  Emitter emit(op);
  auto sizeOf = [&](Value value) -> Value {
    return getElementTypeOrSelf(value).isF64() ? emit.make<math::AbsFOp>(value) : value;
  };
  // An approximation is as good as the function of a number near its argument.
  if (noise.rounding == probes::Approximate && op->getNumOperands() == 1)
    op->setOperand(
        0, disturbed(emit, op->getOperand(0), sizeOf(op->getOperand(0)), noise.type, probes::Approximate));

  if (isa<arith::DivFOp>(op))
    op->setOperand(1, disturbed(emit, op->getOperand(1), op->getOperand(1), noise.type, probes::Divisor));

  Value value = op->getResult(0);
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(value.getUses()));
  emit.setInsertionPointAfter(op);
  Value magnitude = sizeOf(value);
  // Terms may cancel, so the size of a sum is that of the same sum with every sign dropped.
  if (noise.rounding == probes::Sum || noise.rounding == probes::Reordered) {
    SmallVector<Value> sizes = llvm::map_to_vector(op->getOperands(), sizeOf);
    Operation *sum = isa<arith::SubFOp>(op) ? emit.make<arith::AddFOp>(sizes[0], sizes[1]) : emit.clone(*op);
    sum->setOperands(sizes);
    magnitude = sum->getResult(0);
  }
  value = disturbed(emit, value, magnitude, noise.type, noise.rounding);
  if (noise.hasOpenZero)
    value = disturbed(emit, value, magnitude, noise.type, probes::EitherZero);
  for (OpOperand *use : uses)
    use->set(value);
}

/// An op whose meaning lies in its very types.
struct Fixed {
  Operation *op;
  SmallVector<Type> operands, results;
};

void restore(const Fixed &fixed) {
  Emitter emit(fixed.op);
  for (auto [operand, type] : llvm::zip(fixed.op->getOpOperands(), fixed.operands))
    if (isNarrow(type))
      operand.set(emit.make<arith::TruncFOp>(type, operand.get()));
  emit.setInsertionPointAfter(fixed.op);
  for (auto [result, type] : llvm::zip(fixed.op->getResults(), fixed.results))
    if (Type wide = result.getType(); isNarrow(type)) {
      result.setType(type);
      Value extended = emit.make<arith::ExtFOp>(wide, result);
      result.replaceAllUsesExcept(extended, extended.getDefiningOp());
    }
}

void replaceTypes(ModuleOp module) {
  Type wide = Float64Type::get(module.getContext());
  auto widenElements = [&](DenseElementsAttr elements) {
    if (elements.isSplat())
      return DenseElementsAttr::get(elements.getType().clone(wide),
                                    elements.getSplatValue<APFloat>().convertToDouble());
    auto values = llvm::map_to_vector(elements.getValues<APFloat>(),
                                      [](const APFloat &value) { return value.convertToDouble(); });
    return DenseElementsAttr::get(elements.getType().clone(wide), ArrayRef(values));
  };
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](FloatType type) -> Type { return isNarrow(type) ? wide : type; });
  replacer.addReplacement([&](Attribute attribute) -> std::optional<std::pair<Attribute, WalkResult>> {
    auto typed = dyn_cast<TypedAttr>(attribute);
    if (!typed || !isNarrow(typed.getType()))
      return std::nullopt;
    if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute))
      attribute = DenseElementsAttr::getFromRawBuffer(resource.getType(), resource.getData());
    if (auto elements = dyn_cast<DenseElementsAttr>(attribute))
      attribute = widenElements(elements);
    else if (auto number = dyn_cast<FloatAttr>(attribute))
      attribute = FloatAttr::get(wide, number.getValueAsDouble());
    return std::pair(attribute, WalkResult::skip());
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true, /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

} // namespace

bool widenFloats(ModuleOp module) {
  SmallVector<Noise> noises;
  SmallVector<Fixed> fixed;
  SmallVector<std::pair<func::FuncOp, FunctionType>> declarations;
  for (Operation *op : innerOps(module)) {
    // These lay out memory by the size of their elements.
    if (hasFloats(op) && (isOfDialect(op, {"llvm"}) || isa<memref::ViewOp>(op)))
      return false;
    auto call = dyn_cast<func::CallOp>(op);
    auto callee = call ? module.lookupSymbol<func::FuncOp>(call.getCalleeAttr()) : nullptr;
    bool isExternal = callee && callee.isExternal();
    if (isExternal &&
        any_of(op->getOperandTypes(), [](Type type) { return isa<BaseMemRefType>(type) && isNarrow(type); }))
      return false;
    if (isExternal)
      declarations.emplace_back(callee, callee.getFunctionType());
    if (isExternal || isa<arith::BitcastOp, vector::BitCastOp, arith::TruncFOp>(op))
      fixed.push_back({op, to_vector(op->getOperandTypes()), to_vector(op->getResultTypes())});
    else if (std::optional<Noise> noise = noiseOf(op))
      noises.push_back(*noise);
  }

  replaceTypes(module);
  for (arith::ExtFOp extension : allOps<arith::ExtFOp>(module))
    if (extension.getIn().getType() == extension.getType()) {
      extension.replaceAllUsesWith(extension.getIn());
      extension.erase();
    }
  for (auto [function, type] : declarations)
    function.setType(type);
  llvm::for_each(fixed, restore);
  llvm::for_each(noises, addNoise);
  return true;
}

} // namespace lowerscope
