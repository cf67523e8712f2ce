// Every conversion folds the ops that it meets. A wrong fold would then be in the reference as it is in the
// pipeline, and every step would agree.
#include "passes/opt/run/Runner.h"

#include "mlir/Dialect/Traits.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace lowerscope {
namespace {

using namespace mlir;

/// It is pure, so that what was a valid affine symbol stays one.
struct OpaqueOp : Op<OpaqueOp, OpTrait::OneOperand, OpTrait::OneResult, ConditionallySpeculatable::Trait,
                     OpTrait::AlwaysSpeculatableImplTrait, MemoryEffectOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OpaqueOp)
  using Op::Op;
  static StringRef getOperationName() { return opaqueOp; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &) {}
};

struct OwnDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OwnDialect)
  explicit OwnDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<OwnDialect>()) {
    addOperations<OpaqueOp>();
    allowUnknownOperations();
  }
  static StringRef getDialectNamespace() { return "lowerscope"; }
};

bool needsBarrier(OpOperand &operand) {
  Operation *user = operand.getOwner(), *definer = operand.get().getDefiningOp();
  Type type = operand.get().getType(), element = getElementTypeOrSelf(type);
  if (isa<BaseMemRefType>(type) || !(element.isSignlessIntOrIndexOrFloat() || isa<ComplexType>(element)))
    return false;
  // The lowerings of other ops need to see which sizes and offsets are constant.
  if (type.isIndex())
    return isOfDialect(user, {"arith", "index"});
  // TOSA has zero points, shifts and padding as operands that must be constant.
  if (isOfDialect(user, {"tosa"}) && definer && definer->hasTrait<OpTrait::ConstantLike>())
    return operand.getOperandNumber() == 0 ||
           (user->hasTrait<OpTrait::ResultsBroadcastableShape>() && operand.getOperandNumber() == 1 &&
            user->getNumOperands() == 2);
  return true;
}

} // namespace

void registerOwnDialect(DialectRegistry &registry) {
  registry.insert<OwnDialect>();
}

void addBarriers(ModuleOp module) {
  module.getContext()->loadDialect<OwnDialect>();
  for (Operation *op : allOps(module)) {
    // These have no folds that matter, or stand where no other op may.
    if (isOfDialect(op, {"builtin", "func", "llvm", "omp", "lowerscope"}) ||
        op->hasTrait<OpTrait::IsTerminator>() || op->getParentOp()->hasTrait<OpTrait::IsTerminator>())
      continue;
    OpBuilder builder(op->getParentOp()->getName().getStringRef() == "vector.mask" ? op->getParentOp() : op);
    for (OpOperand &operand : op->getOpOperands())
      if (needsBarrier(operand))
        operand.set(
            builder
                .create(op->getLoc(), builder.getStringAttr(opaqueOp), operand.get(), operand.get().getType())
                ->getResult(0));
  }
}

void removeBarriers(ModuleOp module, bool onlyOfTensors) {
  module.walk([&](OpaqueOp barrier) {
    if (onlyOfTensors && !isa<TensorType>(barrier->getResult(0).getType()))
      return;
    barrier->replaceAllUsesWith(barrier->getOperands());
    barrier.erase();
  });
}

Value behindBarriers(Value value) {
  while (auto barrier = value.getDefiningOp<OpaqueOp>())
    value = barrier->getOperand(0);
  return value;
}

} // namespace lowerscope
