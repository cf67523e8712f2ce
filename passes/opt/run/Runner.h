// Declares the part of `lowerscope-run` that lowers and compiles a step.
#pragma once

#include "core/execute/Instrumentation.h"
#include "passes/opt/run/Runtime.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include <llvm/ADT/StringMap.h>

/// The part of the runner that compiles a step.
namespace lowerscope {

struct RunRequest {
  std::string entry;
  std::vector<RunPort> arguments, results;
  Instrumentation instrumentation = Instrumentation::None;
  bool mayCallAnything = false;
};

/// Takes the module to the LLVM dialect by the reference lowering. False after an error, which has gone to
/// the diagnostics. `pipelines` has one for each stage, and one for each dialect that needs its own.
bool lowerForReference(mlir::ModuleOp module, const llvm::StringMap<std::string> &pipelines,
                       Instrumentation instrumentation, bool hidesFromFolds);
/// The compiled code lasts as long as the process.
CompiledEntry compile(mlir::ModuleOp module, const RunRequest &request);

void registerOwnDialect(mlir::DialectRegistry &registry);
/// Gives each op its operands through an opaque op, so that no fold sees two ops at once.
void addBarriers(mlir::ModuleOp module);
void removeBarriers(mlir::ModuleOp module, bool onlyOfTensors);
mlir::Value behindBarriers(mlir::Value value);

void checkDivisors(mlir::ModuleOp module);
/// Stops the run where a value would be poison, or open to a lowering's choice.
void checkDefinedness(mlir::ModuleOp module);
/// Gives poison a value other than the one that the processor happens to compute, and lets the run go on.
void spoilPoison(mlir::ModuleOp module);
/// A plain assertion prints its text and aborts. These say where they are, and what they compared.
void makeAssertionsReport(mlir::ModuleOp module);
void reportBranches(mlir::ModuleOp module);
void lowerWatches(mlir::ModuleOp module);
/// For IR on buffers and loops. False where its floats cannot be widened.
bool widenFloats(mlir::ModuleOp module);
/// These two are for IR in the LLVM dialect.
void checkMemory(mlir::ModuleOp module);
void requireHarmlessCalls(mlir::ModuleOp module);

inline constexpr llvm::StringLiteral hookPrefix = "lowerscope_";
/// How the message of a generated check starts. The words that matter follow on a line with a caret.
inline constexpr llvm::StringLiteral checkOpening = "ERROR: Runtime op verification failed";
inline constexpr llvm::StringLiteral undefinedOpening = "lowerscope: undefined: ";

/// Adds ops beside one of the program's, at its location.
class Emitter : public mlir::ImplicitLocOpBuilder {
public:
  explicit Emitter(mlir::Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op), module(op->getParentOfType<mlir::ModuleOp>()) {}

  template <typename Op, typename... Arguments> Op make(Arguments &&...arguments) {
    return Op::create(*this, getLoc(), std::forward<Arguments>(arguments)...);
  }
  mlir::Value number(int64_t value);
  /// Of any type of integers or floats, or a vector of them.
  mlir::Value splat(mlir::Type type, double value);
  /// An integer as an i64, or a float as an f64.
  mlir::Value widened(mlir::Value value);
  /// A number itself, or each element of a vector.
  llvm::SmallVector<mlir::Value> lanes(mlir::Value value);
  /// Returns the hook's result, if it is said to have one.
  mlir::Value hook(llvm::StringRef name, mlir::ValueRange arguments, mlir::Type result = {});
  /// Enters this location as a site, and returns its index.
  int64_t site(std::string words = {});

protected:
  mlir::ModuleOp module;
};

/// In the order of the text, so that the module can be changed while they are visited.
template <typename Op = mlir::Operation *> llvm::SmallVector<Op> allOps(mlir::ModuleOp module) {
  llvm::SmallVector<Op> ops;
  module.walk<mlir::WalkOrder::PreOrder>([&](Op op) { ops.push_back(op); });
  return ops;
}

inline llvm::SmallVector<mlir::Operation *> innerOps(mlir::ModuleOp module) {
  llvm::SmallVector<mlir::Operation *> ops = allOps(module);
  ops.erase(ops.begin());
  return ops;
}

inline bool isOfDialect(mlir::Operation *op, std::initializer_list<llvm::StringRef> dialects) {
  return llvm::is_contained(dialects, op->getName().getDialectNamespace());
}

/// Whether hooks can be given values of this type: signless numbers of up to 64 bits, alone or in a vector.
bool isPlainNumbers(mlir::Type type);

} // namespace lowerscope
