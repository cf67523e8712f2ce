#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "passes/opt/run/Runner.h"

#include <llvm/Config/llvm-config.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/ControlFlow/IR/ControlFlowOps.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/Linalg/IR/LinalgInterfaces.h>
#include <mlir/Dialect/SCF/IR/SCF.h>
#include <mlir/Pass/PassManager.h>
#include <mlir/Pass/PassRegistry.h>

namespace lowerscope {
namespace {

using namespace mlir;

bool runPasses(ModuleOp module, std::string_view pipeline) {
  PassManager manager(module.getContext());
  return succeeded(parsePassPipeline(pipeline, manager)) && succeeded(manager.run(module));
}

bool hasOp(ModuleOp module, llvm::function_ref<bool(Operation *)> matches) {
  return module
      .walk([&](Operation *op) { return matches(op) ? WalkResult::interrupt() : WalkResult::advance(); })
      .wasInterrupted();
}

bool hasDialect(ModuleOp module, StringRef dialect) {
  return hasOp(module, [&](Operation *op) { return isOfDialect(op, {dialect}); });
}

/// The same op on tensors, whose result is copied to the buffer that it had last.
Operation *onTensors(Operation *op) {
  op->getContext()->loadDialect<bufferization::BufferizationDialect>();
  OpBuilder builder(op);
  OperationState state(op->getLoc(), op->getName(), {}, {}, op->getAttrs());
  for (Value buffer : op->getOperands()) {
    auto type = cast<ShapedType>(buffer.getType());
    state.addOperands({bufferization::ToTensorOp::create(
        builder, op->getLoc(), RankedTensorType::get(type.getShape(), type.getElementType()), buffer, true)});
  }
  state.addTypes(state.operands.back().getType());
  Operation *twin = builder.create(state);
  bufferization::MaterializeInDestinationOp::create(builder, op->getLoc(), twin->getResult(0),
                                                    op->getOperands().back())
      .setWritable(true);
  op->erase();
  return twin;
}

/// Ops such as `linalg.softmax` have no loops of their own.
void decomposeAggregates(ModuleOp module) {
  module.walk([](linalg::AggregatedOpInterface op) {
    if (isa<linalg::LinalgOp>(op.getOperation()))
      return;
    if (llvm::all_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>))
      op = cast<linalg::AggregatedOpInterface>(onTensors(op));
    IRRewriter rewriter(op);
    if (FailureOr<SmallVector<Value>> parts = op.decomposeOperation(rewriter); succeeded(parts))
      rewriter.replaceOp(op, parts.value_or(SmallVector<Value>()));
  });
}

/// A script that tells passes what to do is no part of the program.
void dropTransformScripts(ModuleOp module) {
  module.walk<WalkOrder::PreOrder>([](Operation *op) {
    if (op->getName().getDialectNamespace() != "transform")
      return WalkResult::advance();
    op->erase();
    return WalkResult::skip();
  });
  for (ModuleOp inner : llvm::make_early_inc_range(module.getOps<ModuleOp>()))
    if (inner.getBody()->empty())
      inner.erase();
}

bool bufferize(ModuleOp module, std::string pipeline) {
  auto isTensor = llvm::IsaPred<TensorType>;
  if (!hasOp(module, [&](Operation *op) {
        return any_of(op->getOperandTypes(), isTensor) || any_of(op->getResultTypes(), isTensor);
      }))
    return true;
  // IR that is half bufferized cannot be analysed, so there every write is to a copy.
  bool isHalfDone = hasOp(
      module, [](Operation *op) { return isa<bufferization::ToTensorOp, bufferization::ToBufferOp>(op); });
  if (size_t options = pipeline.find('{'); isHalfDone && options != std::string::npos)
    pipeline.insert(options + 1, "copy-before-write ");
  return runPasses(module, pipeline);
}

/// A `spirv.module` admits no op of another dialect, so its ops get no barriers.
bool leaveSpirv(ModuleOp module, const std::string &pipeline, bool hidesFromFolds) {
  bool isEnclosed =
      hasOp(module, [](Operation *op) { return op->getName().getStringRef() == "spirv.module"; });
  if (hidesFromFolds && !isEnclosed)
    addBarriers(module);
  if (!hasDialect(module, "spirv"))
    return true;
  if (!runPasses(module, pipeline))
    return false;
  for (ModuleOp inner : llvm::make_early_inc_range(module.getOps<ModuleOp>())) {
    module.getBody()->getOperations().splice(inner->getIterator(), inner.getBody()->getOperations());
    inner.erase();
  }
  return true;
}

} // namespace

bool lowerForReference(ModuleOp module, const llvm::StringMap<std::string> &pipelines,
                       Instrumentation instrumentation, bool hidesFromFolds) {
  module.getContext()
      ->loadDialect<arith::ArithDialect, cf::ControlFlowDialect, func::FuncDialect, math::MathDialect,
                    memref::MemRefDialect, scf::SCFDialect, tensor::TensorDialect, vector::VectorDialect>();
  dropTransformScripts(module);
  // Poison that the route's own lowering makes is not the step's.
  bool isOwnArithmetic = !hasDialect(module, "tosa");
  if (!leaveSpirv(module, pipelines.lookup("spirv"), hidesFromFolds))
    return false;
  for (const auto &[dialect, pipeline] : pipelines)
    if (hasDialect(module, dialect) && !runPasses(module, pipeline))
      return false;
  decomposeAggregates(module);
  if (!runPasses(module, pipelines.lookup("checkable")))
    return false;
  removeBarriers(module, /*onlyOfTensors=*/true);
  lowerWatches(module);

  bool isStrict = instrumentation == Instrumentation::Strict;
  bool withChecks = isStrict || instrumentation == Instrumentation::Checks;
  if (isStrict) {
    reportBranches(module);
    checkDefinedness(module);
  } else if (withChecks && isOwnArithmetic) {
    spoilPoison(module);
  }
  constexpr const char *addChecks = LLVM_VERSION_MAJOR >= 22
                                        ? "generate-runtime-verification{verbose-level=0}"
                                        : "generate-runtime-verification";
  if ((withChecks && !runPasses(module, addChecks)) || !bufferize(module, pipelines.lookup("buffers")) ||
      !runPasses(module, pipelines.lookup("loops")))
    return false;
  if (withChecks)
    checkDivisors(module);
  if (instrumentation == Instrumentation::Wide && !widenFloats(module))
    conclude("refused its floats cannot be widened");
  makeAssertionsReport(module);
  if (!runPasses(module, pipelines.lookup("final")))
    return false;
  removeBarriers(module, /*onlyOfTensors=*/false);
  if (!runPasses(module, "reconcile-unrealized-casts"))
    return false;
  return !hasOp(module, [&](Operation *op) {
    bool isLeft = op != module && !isOfDialect(op, {"llvm", "omp"});
    if (isLeft)
      emitError(op->getLoc()) << "it has no lowering for " << op->getName().getStringRef();
    return isLeft;
  });
}

} // namespace lowerscope
