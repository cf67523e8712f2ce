// An example pass plugin, which lowers a few elementwise TOSA ops on integers to linalg. The tour "lowering"
// adds tosa.maximum to it in three attempts. To try that yourself, copy this folder and run:
//
//   cmake -S . -B build && cmake --build build
//   lowerscope --watch --source-root . -- lowerscope-opt clamp.mlir \
//     --load-pass-plugin=build/example-plugin.so --pass-pipeline='builtin.module(example-to-linalg)'
//
// Then add a pattern for the op in runOnOperation, and build again. The window follows each build.
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

namespace {

/// Every loop indexes its own dimension.
AffineMap identityMap(RankedTensorType, RankedTensorType result) {
  return AffineMap::getMultiDimIdentityMap(result.getRank(), result.getContext());
}

/// A dimension of size 1 is read at index 0, however far its loop runs.
AffineMap broadcastMap(RankedTensorType operand, RankedTensorType result) {
  SmallVector<AffineExpr> indices;
  for (auto [loop, size] : llvm::enumerate(operand.getShape()))
    indices.push_back(size == 1 ? getAffineConstantExpr(0, result.getContext())
                                : getAffineDimExpr(loop, result.getContext()));
  return AffineMap::get(result.getRank(), 0, indices, result.getContext());
}

/// Lowers an op of two operands to a linalg.generic that has one Scalar in its body.
template <typename Op, typename Scalar> struct LowerBinary : OpConversionPattern<Op> {
  using MapFor = AffineMap (*)(RankedTensorType operand, RankedTensorType result);

  LowerBinary(MLIRContext *context, MapFor mapFor) : OpConversionPattern<Op>(context), mapFor(mapFor) {}

  LogicalResult matchAndRewrite(Op op, Op::Adaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    auto type = dyn_cast<RankedTensorType>(op.getType());
    if (!type || !type.hasStaticShape())
      return rewriter.notifyMatchFailure(op, "the result needs a static shape");
    if (!type.getElementType().isSignlessInteger())
      return rewriter.notifyMatchFailure(op, "only integers are lowered");

    SmallVector<AffineMap> maps;
    for (Type operand : adaptor.getOperands().getTypes()) {
      auto tensor = dyn_cast<RankedTensorType>(operand);
      if (!tensor || !tensor.hasStaticShape())
        return rewriter.notifyMatchFailure(op, "each operand needs a static shape");
      maps.push_back(mapFor(tensor, type));
    }
    maps.push_back(identityMap(type, type));

    Value empty = tensor::EmptyOp::create(rewriter, op.getLoc(), type.getShape(), type.getElementType());
    SmallVector<utils::IteratorType> loops(type.getRank(), utils::IteratorType::parallel);
    rewriter.replaceOpWithNewOp<linalg::GenericOp>(op, type, adaptor.getOperands(), empty, maps, loops,
                                                   [](OpBuilder &body, Location place, ValueRange elements) {
                                                     Value result = Scalar::create(body, place, elements[0],
                                                                                   elements[1]);
                                                     linalg::YieldOp::create(body, place, result);
                                                   });
    return success();
  }

  MapFor mapFor;
};

struct ExampleToLinalg : PassWrapper<ExampleToLinalg, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExampleToLinalg)

  ExampleToLinalg() = default;
  ExampleToLinalg(const ExampleToLinalg &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "example-to-linalg"; }
  StringRef getDescription() const override { return "Lower a few elementwise TOSA ops to linalg"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, linalg::LinalgDialect, tensor::TensorDialect>();
  }

  void runOnOperation() override {
    MLIRContext *context = &getContext();
    RewritePatternSet patterns(context);
    patterns.add<LowerBinary<tosa::AddOp, arith::AddIOp>, LowerBinary<tosa::SubOp, arith::SubIOp>,
                 LowerBinary<tosa::MinimumOp, arith::MinSIOp>>(context, broadcastMap);

    if (attempt == 1) // It takes both operands to have the result's shape.
      patterns.add<LowerBinary<tosa::MaximumOp, arith::MaxUIOp>>(context, identityMap);
    if (attempt == 2) // It takes the integers to have no sign.
      patterns.add<LowerBinary<tosa::MaximumOp, arith::MaxUIOp>>(context, broadcastMap);
    if (attempt == 3)
      patterns.add<LowerBinary<tosa::MaximumOp, arith::MaxSIOp>>(context, broadcastMap);

    ConversionTarget target(*context);
    target.addIllegalDialect<tosa::TosaDialect>();
    target.addLegalDialect<arith::ArithDialect, linalg::LinalgDialect, tensor::TensorDialect>();
    if (failed(applyPartialConversion(getOperation(), target, std::move(patterns))))
      signalPassFailure();
  }

  Option<int> attempt{
      *this, "attempt",
      llvm::cl::desc("Which of the tour's patterns lowers tosa.maximum: 1 to 3, or 0 for none"),
      llvm::cl::init(0)};
};

} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Example", "1", [] { PassRegistration<ExampleToLinalg>(); }};
}
