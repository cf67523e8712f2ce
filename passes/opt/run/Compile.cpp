// From the LLVM dialect to machine code, with an entry that can be called whatever the program's types are.
#include "passes/opt/run/Runner.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/IR/DialectResourceBlobManager.h"

namespace lowerscope {
namespace {

using namespace mlir;

constexpr StringLiteral caller = "lowerscope_entry";

/// The parts of a struct, an array or a vector. None for a number or a pointer.
SmallVector<Type> partsOf(Type type) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return to_vector(record.getBody());
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return SmallVector<Type>(array.getNumElements(), array.getElementType());
  auto vector = dyn_cast<VectorType>(type);
  return vector ? SmallVector<Type>(vector.getNumElements(), vector.getElementType()) : SmallVector<Type>();
}

bool isLeaf(Type type) {
  return isa<LLVM::LLVMPointerType>(type) || type.isIntOrFloat();
}

/// The size of each number or pointer in a value.
void flatten(Type type, std::vector<size_t> &leaves) {
  if (isLeaf(type))
    leaves.push_back(type.isIntOrFloat() ? (type.getIntOrFloatBitWidth() + 7) / 8 : sizeof(void *));
  for (Type part : partsOf(type))
    flatten(part, leaves);
}

std::vector<size_t> leavesOf(const std::vector<RunPort> &ports) {
  std::vector<size_t> leaves;
  for (const RunPort &port : ports)
    leaves.insert(leaves.end(),
                  port.isValue ? ShapedType::getNumElements(port.sizes) : 3 + (2 * port.sizes.size()),
                  port.isValue ? port.bytes : sizeof(int64_t));
  return leaves;
}

/// Writes the function that `CompiledEntry::function` describes.
class Caller : public Emitter {
public:
  explicit Caller(LLVM::LLVMFuncOp entry) : Emitter(entry) {
    auto function =
        make<LLVM::LLVMFuncOp>(caller, LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(getContext()),
                                                                   LLVM::LLVMPointerType::get(getContext())));
    setInsertionPointToStart(function.addEntryBlock(*this));
    words = function.getArgument(0);
    auto call = make<LLVM::CallOp>(
        entry, llvm::map_to_vector(entry.getArgumentTypes(), [&](Type type) { return read(type); }));
    call.setCConv(entry.getCConv());
    for (Value result : call->getResults())
      write(result);
    make<LLVM::ReturnOp>(ValueRange());
  }

private:
  Value nextWord() {
    return make<LLVM::GEPOp>(words.getType(), getI64Type(), words, ArrayRef<LLVM::GEPArg>{used++});
  }
  Value lane(size_t number) { return make<LLVM::ConstantOp>(getI32Type(), int64_t(number)); }

  Value read(Type type) {
    if (isLeaf(type))
      return make<LLVM::LoadOp>(type, nextWord());
    Value whole = make<LLVM::PoisonOp>(type);
    for (auto [number, part] : llvm::enumerate(partsOf(type))) {
      Value value = read(part);
      whole = isa<VectorType>(type)
                  ? Value(make<LLVM::InsertElementOp>(whole, value, lane(number)))
                  : make<LLVM::InsertValueOp>(whole, value, ArrayRef<int64_t>{int64_t(number)});
    }
    return whole;
  }

  void write(Value value) {
    // The other bits of a stored i1 are not said to be 0.
    if (isLeaf(value.getType()))
      make<LLVM::StoreOp>(value.getType().isInteger(1) ? make<LLVM::ZExtOp>(getI8Type(), value) : value,
                          nextWord());
    for (size_t number = 0, count = partsOf(value.getType()).size(); number < count; ++number)
      write(isa<VectorType>(value.getType())
                ? Value(make<LLVM::ExtractElementOp>(value, lane(number)))
                : make<LLVM::ExtractValueOp>(value, ArrayRef<int64_t>{int64_t(number)}));
  }

  Value words;
  int32_t used = 0;
};

bool fillsArguments(LLVM::LLVMFuncOp entry, const RunRequest &request) {
  std::vector<size_t> taken, returned;
  for (Type parameter : entry.getArgumentTypes())
    flatten(parameter, taken);
  flatten(entry.getFunctionType().getReturnType(), returned);
  std::vector<RunPort> arguments = request.arguments, results;
  bool fills = taken != leavesOf(arguments), hasSizes = true;
  for (const RunPort &port : request.results) {
    (fills && !port.isValue ? arguments : results).push_back(port);
    hasSizes &= !fills || llvm::all_of(port.sizes, [](int64_t size) { return size >= 0; });
  }
  if (taken != leavesOf(arguments) || returned != leavesOf(results) || !hasSizes)
    conclude("refused @" + request.entry + " no longer takes and returns what it did in the input");
  return fills;
}

/// The symbols that the compiled code is to find in this process. Weights stay where they are, since LLVM
/// would take seconds to write them out.
Hooks bindSymbols(ModuleOp module) {
  Hooks bound;
  for (const Hooks &hooks : {heap::hooks(), probes::hooks(), heap::replacements()})
    for (const auto &[name, address] : hooks)
      bound[hookPrefix.str() + name] = address;
  for (const auto &[name, address] : heap::replacements())
    if (auto function = module.lookupSymbol<LLVM::LLVMFuncOp>(name); function && function.isExternal()) {
      auto own = StringAttr::get(module.getContext(), hookPrefix + name);
      if (succeeded(SymbolTable::replaceAllSymbolUses(function, own, module)))
        SymbolTable::setSymbolName(function, own);
    }
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    auto weights = dyn_cast_or_null<DenseResourceElementsAttr>(global.getValueAttr());
    if (!weights || !global.getConstant() ||
        !llvm::isAddrAligned(llvm::Align(std::max<uint64_t>(global.getAlignment().value_or(1), 8)),
                             weights.getData().data()))
      continue;
    bound[global.getSymName().str()] = const_cast<char *>(weights.getData().data());
    global.removeValueAttr();
    global.setLinkage(LLVM::Linkage::External);
    global.setDsoLocal(false);
  }
  return bound;
}

} // namespace

CompiledEntry compile(ModuleOp module, const RunRequest &request) {
  auto entry = module.lookupSymbol<LLVM::LLVMFuncOp>(request.entry);
  if (!entry || entry.isExternal())
    conclude("refused it has no function @" + request.entry + " that the reference lowering can lower");
  CompiledEntry compiled{.arguments = request.arguments,
                         .results = request.results,
                         .fillsArguments = fillsArguments(entry, request)};
  compiled.checksMemory = request.instrumentation == Instrumentation::Checks ||
                          request.instrumentation == Instrumentation::Strict;
  compiled.hasState = request.mayCallAnything || !module.getOps<LLVM::GlobalCtorsOp>().empty() ||
                      llvm::any_of(module.getOps<LLVM::GlobalOp>(),
                                   [](LLVM::GlobalOp global) { return !global.getConstant(); });
  if (!request.mayCallAnything)
    requireHarmlessCalls(module);
  if (compiled.checksMemory)
    checkMemory(module);
  Caller written(entry);
  Hooks bound = bindSymbols(module);

  // No optimizer runs, since it would make what it likes of a program that is wrong.
  std::array<StringRef, 2> libraries{LOWERSCOPE_RUNNER_UTILS, LOWERSCOPE_C_RUNNER_UTILS};
  auto created =
      ExecutionEngine::create(module, {.jitCodeGenOptLevel = request.instrumentation == Instrumentation::None
                                                                 ? llvm::CodeGenOptLevel::Less
                                                                 : llvm::CodeGenOptLevel::None,
                                       .sharedLibPaths = libraries,
                                       .enableGDBNotificationListener = false,
                                       .enablePerfNotificationListener = false});
  if (!created)
    conclude("refused the reference lowering leaves ops that cannot be compiled: " +
             toString(created.takeError()));
  std::shared_ptr<ExecutionEngine> engine = std::move(*created);
  engine->registerSymbols([&](llvm::orc::MangleAndInterner intern) {
    llvm::orc::SymbolMap symbols;
    for (const auto &[name, address] : bound)
      symbols[intern(name)] = {llvm::orc::ExecutorAddr::fromPtr(address), llvm::JITSymbolFlags::Exported};
    return symbols;
  });
  auto function = engine->lookup(caller);
  if (!function)
    conclude("refused it calls a function that is nowhere defined: " + toString(function.takeError()));
  compiled.function = reinterpret_cast<void (*)(int64_t *)>(*function);
  compiled.initialize = [engine] {
#if LLVM_VERSION_MAJOR >= 22 // Earlier ones run the constructors when the engine is made.
    engine->initialize();
#endif
  };
  return compiled;
}

} // namespace lowerscope
