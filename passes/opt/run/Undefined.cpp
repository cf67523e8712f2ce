// The checks that MLIR's run-time verification lacks.
#include "passes/opt/run/Runner.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace lowerscope {
namespace {

using namespace mlir;
using Is = arith::CmpIPredicate;
using IsFloat = arith::CmpFPredicate;

/// For the ops of `arith` and of `index` alike.
bool isNamed(Operation *op, std::initializer_list<StringRef> names) {
  return isOfDialect(op, {"arith", "index", "math"}) &&
         llvm::is_contained(names, op->getName().stripDialect());
}

bool dividesSigned(Operation *op) {
  return isNamed(op, {"divsi", "remsi", "ceildivsi", "floordivsi", "divs", "rems", "ceildivs", "floordivs"});
}

unsigned widthOf(Value value) {
  Type element = getElementTypeOrSelf(value.getType());
  return element.isIndex() ? 64 : element.getIntOrFloatBitWidth();
}

class Checker : public Emitter {
public:
  explicit Checker(Operation *op)
      : Emitter(isa<vector::MaskOp>(op->getParentOp()) ? op->getParentOp() : op), op(op) {}

  void checkDivisor() {
    if ((dividesSigned(op) || isNamed(op, {"divui", "remui", "ceildivui", "divu", "remu", "ceildivu"})) &&
        isUnmaskedNumbers())
      require(compare(Is::ne, operand(1), 0), checkOpening + "\n^ division by zero");
  }

  void checkDefinedness() {
    checkPositions();
    if (dividesSigned(op) && isUnmaskedNumbers())
      undefinedUnless(
          make<arith::OrIOp>(compare(Is::ne, operand(1), -1),
                             compare(Is::ne, operand(0), -std::ldexp(1, int(widthOf(operand(0))) - 1))),
          "the most negative number is divided by -1");
    checkPoison();
  }

  void spoilPoison() {
    spoils = true;
    checkPoison();
  }

private:
  void checkPoison() {
    if (!isOfDialect(op, {"arith", "index", "math"}) || !isUnmaskedNumbers())
      return;
    spoiled = result();
    setInsertionPointAfter(op);
    if (isNamed(op, {"shli", "shrsi", "shrui", "shl", "shrs", "shru"}))
      poisonUnless(compare(Is::ult, operand(1), widthOf(operand(1))), "a shift by the width or more");
    if (op->hasAttr("isExact"))
      checkExactness();
    if (auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op)) {
      if (flags.hasNoSignedWrap())
        checkWrapping<arith::ExtSIOp>("an overflow in spite of nsw");
      if (flags.hasNoUnsignedWrap())
        checkWrapping<arith::ExtUIOp>("an overflow in spite of nuw");
    }
    checkFloats();
  }

  Value operand(unsigned number) const { return op->getOperand(number); }
  Value result() const { return op->getResult(0); }
  bool isUnmaskedNumbers() const {
    return !isa<vector::MaskOp>(op->getParentOp()) && llvm::all_of(op->getOperandTypes(), isPlainNumbers) &&
           llvm::all_of(op->getResultTypes(), isPlainNumbers);
  }
  Value compare(Is predicate, Value value, double other) {
    return make<arith::CmpIOp>(predicate, value, splat(value.getType(), other));
  }
  static Type withElement(Value value, Type element) {
    auto vector = dyn_cast<VectorType>(value.getType());
    return vector ? vector.clone(element) : element;
  }

  Value inEveryLane(Value holds) {
    auto vector = dyn_cast<VectorType>(holds.getType());
    return vector
               ? make<vector::ReductionOp>(
                     vector::CombiningKind::AND,
                     make<vector::ShapeCastOp>(VectorType::get(vector.getNumElements(), getI1Type()), holds))
               : holds;
  }

  void require(Value holds, const Twine &message) { make<cf::AssertOp>(inEveryLane(holds), message.str()); }

  void spoilUnless(Value holds, const Twine &what) {
    constexpr double odd = 12345;
    hook("poison", {number(site(what.str())), widened(inEveryLane(holds))});
    SmallVector<OpOperand *> uses(llvm::make_pointer_range(spoiled.getUses()));
    Value garbage = splat(spoiled.getType(), odd);
    if (!isa<FloatType>(getElementTypeOrSelf(garbage)))
      garbage = make<arith::XOrIOp>(spoiled, garbage);
    spoiled = make<arith::SelectOp>(holds, spoiled, garbage);
    for (OpOperand *use : uses)
      use->set(spoiled);
  }
  void undefinedUnless(Value holds, const Twine &what) { require(holds, undefinedOpening + what); }

  /// Poison does no harm where a select leaves it aside, which is how programs guard such ops.
  void poisonUnless(Value holds, const Twine &what) {
    if (spoils)
      return spoilUnless(holds, what);
    InsertionGuard guard(*this);
    OpOperand *use = nullptr;
    for (Value value = result(); !use && value.hasOneUse();)
      if (Operation *user = *value.user_begin();
          user->getNumResults() == 1 && behindBarriers(user->getResult(0)) == result())
        value = user->getResult(0);
      else
        use = &*value.use_begin();
    auto select = use && use->getOperandNumber() > 0 ? dyn_cast<arith::SelectOp>(use->getOwner()) : nullptr;
    // The checks themselves use a copy of the op, so that they do not count as its users.
    if (select && select.getType() == result().getType()) {
      setInsertionPoint(select);
      Value always = splat(holds.getType(), 1);
      bool isChosenIfTrue = use->getOperandNumber() == 1;
      holds = make<arith::SelectOp>(select.getCondition(), isChosenIfTrue ? holds : always,
                                    isChosenIfTrue ? always : holds);
    }
    undefinedUnless(holds, what);
  }
  Value resultAgain() { return clone(*op)->getResult(0); }

  void checkExactness() {
    Value back = isNamed(op, {"shrsi", "shrui"}) ? Value(make<arith::ShLIOp>(resultAgain(), operand(1)))
                                                 : make<arith::MulIOp>(resultAgain(), operand(1));
    poisonUnless(make<arith::CmpIOp>(Is::eq, back, operand(0)), "a remainder in spite of exact");
  }

  /// The same op on twice the bits must give the same number.
  template <typename Extension> void checkWrapping(StringRef what) {
    Type wide = withElement(result(), getIntegerType(2 * widthOf(operand(0))));
    auto extended = [&](Value value) -> Value {
      if (getElementTypeOrSelf(value.getType()).isIndex())
        value = make<arith::IndexCastOp>(withElement(value, getI64Type()), value);
      return make<Extension>(wide, value);
    };
    Value exact = extended(operand(0));
    if (op->getNumOperands() == 2)
      exact = create(getLoc(), op->getName().getIdentifier(), {exact, extended(operand(1))}, wide);
    Operation *wrapping = clone(*op);
    wrapping->setAttr("overflowFlags",
                      arith::IntegerOverflowFlagsAttr::get(getContext(), arith::IntegerOverflowFlags::none));
    poisonUnless(make<arith::CmpIOp>(Is::eq, exact, extended(wrapping->getResult(0))), what);
  }
  Value create(Location at, StringAttr name, ValueRange operands, Type type) {
    return OpBuilder::create(at, name, operands, type)->getResult(0);
  }

  Value isNumber(Value value) { return make<arith::CmpFOp>(IsFloat::ORD, value, value); }
  Value isBetween(Value value, double below, double above, bool mayBeNan = false) {
    if (!getElementTypeOrSelf(value.getType()).isF64())
      value = make<arith::ExtFOp>(withElement(value, getF64Type()), value);
    return make<arith::AndIOp>(
        make<arith::CmpFOp>(mayBeNan ? IsFloat::UGT : IsFloat::OGT, value, splat(value.getType(), below)),
        make<arith::CmpFOp>(mayBeNan ? IsFloat::ULT : IsFloat::OLT, value, splat(value.getType(), above)));
  }

  void checkFloats() {
    auto isFloat = [](Value value) { return isa<FloatType>(getElementTypeOrSelf(value.getType())); };
    if (bool isSigned = isa<arith::FPToSIOp>(op); isSigned || isa<arith::FPToUIOp>(op)) {
      double end = std::ldexp(1, int(widthOf(result())) - isSigned);
      poisonUnless(
          isBetween(operand(0), isSigned ? std::min(-end - 1, std::nextafter(-end, -INFINITY)) : -1, end),
          "a float that the integer type cannot hold");
    }
    if (!spoils && isNamed(op, {"bitcast", "copysign"}) && isFloat(op->getOperands().back()))
      poisonUnless(isNumber(op->getOperands().back()), "the bits of a NaN are read");

    auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
    auto promises = [&](arith::FastMathFlags flag) {
      return fast && fast.getFastMathFlagsAttr() &&
             bitEnumContainsAll(fast.getFastMathFlagsAttr().getValue(), flag);
    };
    if (!promises(arith::FastMathFlags::nnan) && !promises(arith::FastMathFlags::ninf))
      return;
    Operation *careful = clone(*op);
    careful->setAttr(fast.getFastMathAttrName(),
                     arith::FastMathFlagsAttr::get(getContext(), arith::FastMathFlags::none));
    SmallVector<Value> values(op->getOperands());
    values.push_back(careful->getResult(0));
    for (Value value : llvm::make_filter_range(values, isFloat)) {
      if (promises(arith::FastMathFlags::nnan))
        poisonUnless(isNumber(value), "a NaN in spite of nnan");
      if (promises(arith::FastMathFlags::ninf))
        poisonUnless(isBetween(value, -INFINITY, INFINITY, true), "an infinity in spite of ninf");
    }
  }

  /// `lengths` says by dimension how many elements must lie within; 0 where the op looks for the end itself.
  void checkWindow(Value base, ValueRange indices, ArrayRef<int64_t> lengths) {
    if (isa<VectorType>(getElementTypeOrSelf(base.getType())))
      return;
    for (auto [dim, index] : llvm::enumerate(indices)) {
      Value size = isa<TensorType>(base.getType()) ? Value(make<tensor::DimOp>(base, int64_t(dim)))
                                                   : make<memref::DimOp>(base, int64_t(dim));
      Value last = make<arith::SubIOp>(size, splat(getIndexType(), double(lengths[dim])));
      undefinedUnless(compare(Is::sge, index, 0), "a vector at a negative index");
      undefinedUnless(lengths[dim] > 0 ? make<arith::CmpIOp>(Is::sle, index, last)
                                       : compare(Is::slt, index, INT32_MAX / 2),
                      "a vector out of bounds");
    }
  }

  void checkPositions() {
    if (auto transfer = dyn_cast<VectorTransferOpInterface>(op)) {
      SmallVector<int64_t> lengths(transfer.getIndices().size(), 1);
      bool isMasked = transfer.getMask() || isa<vector::MaskOp>(op->getParentOp());
      for (auto [lane, dim] : llvm::enumerate(transfer.getPermutationMap().getResults()))
        if (auto read = dyn_cast<AffineDimExpr>(dim))
          lengths[read.getPosition()] =
              !isMasked && transfer.isDimInBounds(lane) ? transfer.getVectorType().getDimSize(lane) : 0;
      checkWindow(transfer.getBase(), transfer.getIndices(), lengths);
    }
    llvm::TypeSwitch<Operation *>(op)
        .Case<vector::LoadOp, vector::StoreOp>([&](auto access) {
          SmallVector<int64_t> lengths(access.getIndices().size(), 1);
          for (auto [length, lanes] :
               llvm::zip(llvm::reverse(lengths), llvm::reverse(access.getVectorType().getShape())))
            length = lanes;
          checkWindow(access.getBase(), access.getIndices(), lengths);
        })
        .Case<vector::ExtractOp, vector::InsertOp>([&](auto access) {
          auto whole = cast<VectorType>(op->getOperand(isa<vector::InsertOp>(op)).getType());
          for (auto [position, size] : llvm::zip(access.getMixedPosition(), whole.getShape()))
            if (auto index = dyn_cast<Value>(position))
              undefinedUnless(compare(Is::ult, index, double(size)), "a position beyond the vector");
        })
        .Case([&](scf::ForOp loop) {
          undefinedUnless(compare(Is::sgt, loop.getStep(), 0), "a step that is not positive");
        });
  }

  Operation *op;
  bool spoils = false;
  Value spoiled; ///< What the op's users have in place of its result.
};

/// Poison becomes memory that was never written, so a result that depends on it shows as undefined.
void readUnwritten(Operation *poison) {
  Type type = poison->getResult(0).getType();
  if (!isPlainNumbers(type))
    return;
  Emitter emit(poison);
  Value cell = emit.make<memref::AllocOp>(MemRefType::get({}, getElementTypeOrSelf(type)));
  Value value = emit.make<memref::LoadOp>(cell, ValueRange());
  emit.make<memref::DeallocOp>(cell);
  poison->getResult(0).replaceAllUsesWith(isa<VectorType>(type) ? emit.make<vector::BroadcastOp>(type, value)
                                                                : value);
  poison->erase();
}

} // namespace

void checkDivisors(ModuleOp module) {
  for (Operation *op : innerOps(module))
    Checker(op).checkDivisor();
}

void spoilPoison(ModuleOp module) {
  for (Operation *op : innerOps(module))
    Checker(op).spoilPoison();
}

void checkDefinedness(ModuleOp module) {
  for (Operation *op : innerOps(module))
    if (op->getName().getStringRef() == "ub.poison")
      readUnwritten(op);
    else
      Checker(op).checkDefinedness();
}

} // namespace lowerscope
