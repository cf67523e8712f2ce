// Puts in the calls by which a run tells of its assertions, its conditions and its watched values.
#include "passes/opt/run/Runner.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace lowerscope {

using namespace mlir;

bool isPlainNumbers(Type type) {
  constexpr int64_t mostLanes = 1024;
  if (auto vector = dyn_cast<VectorType>(type))
    return !vector.isScalable() && vector.getNumElements() <= mostLanes &&
           isPlainNumbers(vector.getElementType());
  return type.isIndex() || (type.isSignlessInteger() && type.getIntOrFloatBitWidth() <= 64) ||
         isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type);
}

Value Emitter::number(int64_t value) {
  return make<arith::ConstantOp>(getI64IntegerAttr(value));
}

Value Emitter::splat(Type type, double value) {
  Type element = getElementTypeOrSelf(type);
  TypedAttr one =
      isa<FloatType>(element) ? TypedAttr(getFloatAttr(element, value))
      : element.isIndex()
          ? getIndexAttr(int64_t(value))
          : getIntegerAttr(element,
                           APInt(64, int64_t(value), true).sextOrTrunc(element.getIntOrFloatBitWidth()));
  auto vector = dyn_cast<VectorType>(type);
  return make<arith::ConstantOp>(vector ? TypedAttr(DenseElementsAttr::get(vector, Attribute(one))) : one);
}

Value Emitter::widened(Value value) {
  Type type = value.getType();
  if (type.isInteger(64) || type.isF64())
    return value;
  if (isa<FloatType>(type))
    return make<arith::ExtFOp>(getF64Type(), value);
  if (type.isInteger(1))
    return make<arith::ExtUIOp>(getI64Type(), value);
  return type.isIndex() ? Value(make<arith::IndexCastOp>(getI64Type(), value))
                        : make<arith::ExtSIOp>(getI64Type(), value);
}

SmallVector<Value> Emitter::lanes(Value value) {
  auto vector = dyn_cast<VectorType>(value.getType());
  if (!vector)
    return {value};
  SmallVector<Value> all;
  for (int64_t lane = 0; lane < vector.getNumElements(); ++lane)
    all.push_back(make<vector::ExtractOp>(value, delinearize(lane, computeStrides(vector.getShape()))));
  return all;
}

Value Emitter::hook(StringRef name, ValueRange arguments, Type result) {
  std::string symbol = (hookPrefix + name).str();
  auto function = module.lookupSymbol<func::FuncOp>(symbol);
  if (!function) {
    OpBuilder top = OpBuilder::atBlockBegin(module.getBody());
    function =
        func::FuncOp::create(top, module.getLoc(), symbol,
                             getFunctionType(arguments.getTypes(), result ? TypeRange(result) : TypeRange()));
    function.setPrivate();
  }
  auto call = make<func::CallOp>(function, arguments);
  return result ? call.getResult(0) : Value();
}

int64_t Emitter::site(std::string words) {
  auto place = getLoc()->findInstanceOf<FileLineColLoc>();
  sites().push_back({place ? int(place.getLine()) : 0, place ? int(place.getColumn()) : 0, std::move(words)});
  return int64_t(sites().size()) - 1;
}

namespace {

/// The comparisons of integers that a condition is put together from, in the order in which they were
/// written.
void gatherComparisons(Value condition, SmallVector<arith::CmpIOp> &found) {
  constexpr size_t enough = 32;
  Operation *op = behindBarriers(condition).getDefiningOp();
  if (auto comparison = dyn_cast_or_null<arith::CmpIOp>(op); comparison && found.size() < enough)
    found.push_back(comparison);
  else if (isa_and_nonnull<arith::AndIOp, arith::OrIOp>(op) && found.size() < enough)
    for (Value operand : op->getOperands())
      gatherComparisons(operand, found);
}

std::string eventOf(StringRef message) {
  if (message.consume_front(undefinedOpening))
    return "undefined " + message.str();
  return message.starts_with(checkOpening)
             ? "check " + message.split("\n^ ").second.split("\nLocation").first.str()
             : "assertion " + message.str();
}

Value asDouble(Emitter &emit, Value value) {
  Value wide = emit.widened(value);
  return wide.getType().isF64() ? wide : emit.make<arith::SIToFPOp>(emit.getF64Type(), wide);
}

/// With two sides, the run also tells how near they came.
void reportBranch(Emitter &emit, const std::string &kind, Value condition, Value left = {},
                  Value right = {}) {
  if (!isPlainNumbers(condition.getType()) || (left && !isPlainNumbers(left.getType())))
    return;
  Value site = emit.number(emit.site("branch " + kind));
  SmallVector<Value> sides = emit.lanes(condition), lefts, rights;
  if (left)
    std::tie(lefts, rights) = std::pair(emit.lanes(left), emit.lanes(right));
  for (auto [lane, side] : llvm::enumerate(sides))
    emit.hook("branch",
              {site, emit.widened(side),
               left ? emit.make<arith::SubFOp>(asDouble(emit, lefts[lane]), asDouble(emit, rights[lane]))
                    : emit.splat(emit.getF64Type(), INFINITY)});
}

void reportCase(Emitter &emit, Value flag, int64_t label) {
  Value wide = emit.widened(flag), wanted = emit.number(label);
  reportBranch(emit, "case " + std::to_string(label),
               emit.make<arith::CmpIOp>(arith::CmpIPredicate::eq, wide, wanted), wide, wanted);
}

void reportElement(Emitter &emit, Value element) {
  Value wide = emit.widened(element);
  emit.hook("element", wide.getType().isF64() ? emit.make<arith::BitcastOp>(emit.getI64Type(), wide) : wide);
}

void lowerWatch(Operation *watch, int64_t most) {
  Emitter emit(watch);
  Value value = watch->getOperand(0);
  Type element = getElementTypeOrSelf(value.getType());
  bool isTensor = isa<RankedTensorType>(value.getType()), isBuffer = isa<MemRefType>(value.getType());
  if (!isPlainNumbers(isTensor || isBuffer ? element : value.getType()) || isa<VectorType>(element))
    return;
  auto begin = [&](Value size) {
    int64_t width = isa<FloatType>(element) ? 0 : element.isIndex() ? 64 : element.getIntOrFloatBitWidth();
    return emit.hook("watch",
                     {emit.number(watch->getAttrOfType<IntegerAttr>("number").getInt()), emit.number(width),
                      size, emit.number(most)},
                     emit.getI64Type());
  };
  if (!isTensor && !isBuffer) {
    begin(emit.number(1));
    for (Value lane : emit.lanes(value))
      reportElement(emit, lane);
    return;
  }

  Type index = emit.getIndexType();
  SmallVector<Value> sizes;
  Value count = emit.splat(index, 1);
  for (int64_t dim = 0; dim < cast<ShapedType>(value.getType()).getRank(); ++dim) {
    sizes.push_back(isTensor ? Value(emit.make<tensor::DimOp>(value, dim))
                             : emit.make<memref::DimOp>(value, dim));
    count = emit.make<arith::MulIOp>(count, sizes.back());
  }
  Value stride = emit.make<arith::IndexCastOp>(index, begin(emit.widened(count)));
  auto loop = emit.make<scf::ForOp>(emit.splat(index, 0), count, stride);
  emit.setInsertionPointToStart(loop.getBody());
  SmallVector<Value> indices(sizes.size());
  Value rest = loop.getInductionVar();
  for (size_t dim = sizes.size(); dim-- > 0; rest = emit.make<arith::DivUIOp>(rest, sizes[dim]))
    indices[dim] = emit.make<arith::RemUIOp>(rest, sizes[dim]);
  reportElement(emit, isTensor ? Value(emit.make<tensor::ExtractOp>(value, indices))
                               : emit.make<memref::LoadOp>(value, indices));
}

} // namespace

void makeAssertionsReport(ModuleOp module) {
  for (cf::AssertOp assertion : allOps<cf::AssertOp>(module)) {
    Emitter emit(assertion);
    emit.setInsertionPointToStart(
        emit.make<scf::IfOp>(assertion.getArg(), /*withElseRegion=*/true).elseBlock());
    SmallVector<arith::CmpIOp> comparisons;
    if (!assertion.getMsg().starts_with(undefinedOpening))
      gatherComparisons(assertion.getArg(), comparisons);
    for (arith::CmpIOp comparison : comparisons)
      if (Type type = comparison.getLhs().getType(); type.isIntOrIndex() && isPlainNumbers(type))
        emit.hook("compared", {emit.number(int64_t(comparison.getPredicate())),
                               emit.widened(comparison.getLhs()), emit.widened(comparison.getRhs())});
    emit.hook("failed", emit.number(emit.site(eventOf(assertion.getMsg()))));
    assertion.erase();
  }
}

void reportBranches(ModuleOp module) {
  for (Operation *op : innerOps(module)) {
    if (isa<vector::MaskOp>(op->getParentOp()))
      continue;
    Emitter emit(op);
    if (isa<scf::IfOp, cf::CondBranchOp, scf::ConditionOp, arith::SelectOp>(op)) {
      reportBranch(emit, "condition", op->getOperand(0));
    } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
      reportBranch(
          emit, "loop",
          emit.make<arith::CmpIOp>(arith::CmpIPredicate::slt, loop.getLowerBound(), loop.getUpperBound()));
    } else if (auto choice = dyn_cast<scf::IndexSwitchOp>(op)) {
      for (int64_t label : choice.getCases())
        reportCase(emit, choice.getArg(), label);
    } else if (auto jump = dyn_cast<cf::SwitchOp>(op); jump && jump.getCaseValuesAttr()) {
      for (const APInt &label : jump.getCaseValuesAttr())
        reportCase(emit, jump.getFlag(), label.getSExtValue());
    } else if (isa<arith::CmpIOp, arith::CmpFOp>(op)) {
      emit.setInsertionPointAfter(op);
      reportBranch(emit, "comparison", op->getResult(0), op->getOperand(0), op->getOperand(1));
    }
  }
}

void lowerWatches(ModuleOp module) {
  constexpr int64_t inAll = 16 << 20, fewest = 4096;
  SmallVector<Operation *> watches = allOps(module);
  llvm::erase_if(watches, [](Operation *op) { return op->getName().getStringRef() != StringRef(watchOp); });
  for (Operation *watch : watches) {
    // Both sides of a pass must sample alike, so the caller says how many values it watches in all.
    lowerWatch(watch, std::max(fewest, inAll / watch->getAttrOfType<IntegerAttr>("of").getInt()));
    watch->erase();
  }
}

} // namespace lowerscope
