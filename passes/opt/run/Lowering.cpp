#include "core/execute/PlainRoute.h"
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

constexpr StringLiteral checkOpening = "ERROR: Runtime op verification failed";

bool runPasses(ModuleOp module, std::string_view pipeline) {
  PassManager manager(module.getContext());
  return succeeded(parsePassPipeline(pipeline, manager)) && succeeded(manager.run(module));
}

bool hasOp(ModuleOp module, llvm::function_ref<bool(Operation *)> matches) {
  return module
      .walk([&](Operation *op) { return matches(op) ? WalkResult::interrupt() : WalkResult::advance(); })
      .wasInterrupted();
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

/// MLIR has no such check, and the result is whatever each lowering makes of it.
void checkDivisors(ModuleOp module) {
  module.getContext()->loadDialect<cf::ControlFlowDialect>();
  module.walk([](Operation *op) {
    if (!isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp, arith::CeilDivSIOp,
             arith::CeilDivUIOp, arith::FloorDivSIOp>(op) ||
        !op->getOperand(1).getType().isIntOrIndex())
      return;
    OpBuilder builder(op);
    Value zero = arith::ConstantOp::create(builder, op->getLoc(),
                                           builder.getIntegerAttr(op->getOperand(1).getType(), 0));
    cf::AssertOp::create(
        builder, op->getLoc(),
        arith::CmpIOp::create(builder, op->getLoc(), arith::CmpIPredicate::ne, op->getOperand(1), zero),
        (checkOpening + "\n^ division by zero").str());
  });
}

bool bufferize(ModuleOp module) {
  auto isTensor = llvm::IsaPred<TensorType>;
  if (!hasOp(module, [&](Operation *op) {
        return any_of(op->getOperandTypes(), isTensor) || any_of(op->getResultTypes(), isTensor);
      }))
    return true;
  // IR that is half bufferized cannot be analysed, so there every write is to a copy.
  bool isHalfDone = hasOp(
      module, [](Operation *op) { return isa<bufferization::ToTensorOp, bufferization::ToBufferOp>(op); });
  return runPasses(module, std::string(route::bufferizer) + '{' + std::string(route::bufferizerOptions) +
                               (isHalfDone ? " copy-before-write}" : "}"));
}

/// The comparisons of integers that a condition is put together from, in the order in which they were
/// written.
void gatherComparisons(Value condition, SmallVector<arith::CmpIOp> &found) {
  constexpr size_t enough = 32;
  Operation *op = condition.getDefiningOp();
  if (auto comparison = dyn_cast_or_null<arith::CmpIOp>(op); comparison && found.size() < enough)
    found.push_back(comparison);
  else if (isa_and_nonnull<arith::AndIOp, arith::OrIOp>(op) && found.size() < enough)
    for (Value operand : op->getOperands())
      gatherComparisons(operand, found);
}

std::string eventOf(cf::AssertOp assertion) {
  // A generated check has the words that matter on its line after a caret.
  StringRef message = assertion.getMsg();
  bool isCheck = message.starts_with(checkOpening);
  if (isCheck)
    message = message.split("\n^ ").second.split("\nLocation").first;
  auto place = assertion.getLoc()->findInstanceOf<FileLineColLoc>();
  std::string event = ((isCheck ? "check " : "assertion ") + Twine(place ? place.getLine() : 0) + " " +
                       Twine(place ? place.getColumn() : 0) + " " + message)
                          .str();
  llvm::replace(event, '\n', ' ');
  return event;
}

/// A plain assertion prints its text and aborts. These say where they are, and what they compared.
std::vector<std::string> makeAssertionsReport(ModuleOp module) {
  module.getContext()->loadDialect<arith::ArithDialect, func::FuncDialect, scf::SCFDialect>();
  OpBuilder builder = OpBuilder::atBlockEnd(module.getBody());
  Type wide = builder.getI64Type();
  auto declare = [&](StringRef name, size_t arguments) {
    auto function = func::FuncOp::create(builder, module.getLoc(), name,
                                         builder.getFunctionType(SmallVector<Type>(arguments, wide), {}));
    function.setPrivate();
    return function;
  };
  func::FuncOp compared = declare(comparedHook, 3), failed = declare(failedHook, 1);

  std::vector<std::string> events;
  module.walk([&](cf::AssertOp assertion) {
    Location at = assertion.getLoc();
    builder.setInsertionPoint(assertion);
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, at, assertion.getArg(), /*withElseRegion=*/true).elseBlock());
    auto number = [&](int64_t value) -> Value {
      return arith::ConstantOp::create(builder, at, builder.getIntegerAttr(wide, value));
    };
    auto widened = [&](Value value) -> Value {
      if (value.getType().isIndex())
        return arith::IndexCastOp::create(builder, at, wide, value);
      return value.getType() == wide ? value : arith::ExtSIOp::create(builder, at, wide, value);
    };
    SmallVector<arith::CmpIOp> comparisons;
    gatherComparisons(assertion.getArg(), comparisons);
    for (arith::CmpIOp comparison : comparisons)
      if (Type type = comparison.getLhs().getType();
          type.isIndex() || (type.isInteger() && type.getIntOrFloatBitWidth() <= 64))
        func::CallOp::create(builder, at, compared,
                             ValueRange{number(int64_t(comparison.getPredicate())),
                                        widened(comparison.getLhs()), widened(comparison.getRhs())});
    func::CallOp::create(builder, at, failed, number(int64_t(events.size())));
    events.push_back(eventOf(assertion));
    assertion.erase();
  });
  return events;
}

} // namespace

std::optional<std::vector<std::string>> lowerPlainly(ModuleOp module, bool withChecks) {
  dropTransformScripts(module);
  if (hasOp(module, [](Operation *op) { return op->getName().getDialectNamespace() == "tosa"; }) &&
      !runPasses(module, route::fromTosa))
    return std::nullopt;
  decomposeAggregates(module);
  constexpr const char *addChecks = LLVM_VERSION_MAJOR >= 22
                                        ? "generate-runtime-verification{verbose-level=0}"
                                        : "generate-runtime-verification";
  if (!runPasses(module, route::toCheckable) || (withChecks && !runPasses(module, addChecks)) ||
      !bufferize(module) || !runPasses(module, route::toLoops))
    return std::nullopt;
  if (withChecks)
    checkDivisors(module);
  std::vector<std::string> assertions = makeAssertionsReport(module);
  if (!runPasses(module, route::toLlvm))
    return std::nullopt;
  module.walk([](Operation *op) {
    if (!llvm::is_contained({"llvm", "builtin", "omp"}, op->getName().getDialectNamespace()))
      conclude("refused the plain route has no lowering for " + op->getName().getStringRef());
  });
  return assertions;
}

} // namespace lowerscope
