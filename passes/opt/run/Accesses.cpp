// What a program in the LLVM dialect may reach: which memory, and which functions. Every step ends in that
// dialect, so these checks hold for all.
#include "passes/opt/run/Runner.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/TypeSwitch.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>

namespace lowerscope {
namespace {

using namespace mlir;

class Accesses : public Emitter {
public:
  Accesses(Operation *op, const DataLayout &layout) : Emitter(op), op(op), layout(layout) {}

  void report() {
    llvm::TypeSwitch<Operation *>(op)
        .Case([&](LLVM::LoadOp load) {
          if (!load->use_empty() && !storeOf(load))
            call("read", {load.getAddr(), sizeOf(load.getType())});
        })
        .Case([&](LLVM::StoreOp store) {
          Value size = sizeOf(store.getValue().getType());
          if (auto load = store.getValue().getDefiningOp<LLVM::LoadOp>(); load && storeOf(load))
            call("copy", {store.getAddr(), load.getAddr(), size});
          else
            call("write", {store.getAddr(), size});
        })
        .Case<LLVM::MemcpyOp, LLVM::MemmoveOp>(
            [&](auto copy) { call("copy", {copy.getDst(), copy.getSrc(), wide(copy.getLen())}); })
        .Case([&](LLVM::MemsetOp set) { call("write", {set.getDst(), wide(set.getLen())}); })
        .Case([&](LLVM::MaskedLoadOp load) {
          call("masked", {load.getData(), sizeOf(load.getType()), constant(0)});
        })
        .Case([&](LLVM::MaskedStoreOp store) {
          call("masked", {store.getData(), sizeOf(store.getValue().getType()), constant(1)});
        })
        .Case([&](LLVM::AllocaOp stack) {
          setInsertionPointAfter(stack);
          call("stack", {stack, make<LLVM::MulOp>(wide(stack.getArraySize()), sizeOf(stack.getElemType()))});
        })
        .Case([&](LLVM::CallOp other) {
          if (other.getCallee() && heap::replacements().contains(other.getCallee().value_or("").str()))
            call("call", {});
        });
  }

private:
  /// A value that is only moved is not yet read.
  static bool storeOf(LLVM::LoadOp load) {
    auto store = load->hasOneUse() ? dyn_cast<LLVM::StoreOp>(*load->user_begin()) : nullptr;
    if (!store || store.getValue() != load || store->getBlock() != load->getBlock())
      return false;
    return std::none_of(load->getIterator(), store->getIterator(),
                        [](Operation &between) { return isa<LLVM::CallOp>(between); });
  }

  Value constant(int64_t value) { return make<LLVM::ConstantOp>(getI64Type(), value); }
  Value wide(Value value) {
    return value.getType().isInteger(64) ? value : make<LLVM::ZExtOp>(getI64Type(), value);
  }
  Value sizeOf(Type type) {
    // The layout rounds a vector up to a power of two, and an access does not.
    auto vector = dyn_cast<VectorType>(type);
    return constant(
        vector ? int64_t(vector.getNumElements() * layout.getTypeSizeInBits(vector.getElementType()) + 7) / 8
               : int64_t(layout.getTypeSize(type).getKnownMinValue()));
  }

  void call(StringRef name, SmallVector<Value> arguments) {
    auto pointer = LLVM::LLVMPointerType::get(getContext());
    if (llvm::any_of(arguments, [&](Value value) {
          return !value.getType().isInteger(64) && value.getType() != pointer;
        }))
      return;
    arguments.push_back(constant(site()));
    std::string symbol = (hookPrefix + name).str();
    auto function = module.lookupSymbol<LLVM::LLVMFuncOp>(symbol);
    if (!function) {
      OpBuilder top = OpBuilder::atBlockBegin(module.getBody());
      function =
          LLVM::LLVMFuncOp::create(top, module.getLoc(), symbol,
                                   LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(getContext()),
                                                               to_vector(ValueRange(arguments).getTypes())));
    }
    make<LLVM::CallOp>(function, arguments);
  }

  Operation *op;
  const DataLayout &layout;
};

bool isInMathLibrary(const std::string &name) {
  // The lookup goes on into the C library, so the answer is where the symbol was found.
  static void *library = dlopen(LIBM_SO, RTLD_NOW);
  Dl_info found, known;
  void *symbol = dlsym(library, name.c_str());
  return symbol && dladdr(symbol, &found) && dladdr(dlsym(library, "sin"), &known) &&
         found.dli_fbase == known.dli_fbase;
}

bool isHarmless(StringRef name) {
  name.consume_front("_mlir_ciface_");
  return name.starts_with(hookPrefix) || name.starts_with("llvm.") || name.starts_with("print") ||
         name.starts_with("verifyMemRef") || heap::replacements().contains(name.str()) ||
         isInMathLibrary(name.str()) ||
         llvm::is_contained(
             {"memcpy", "memmove", "memset", "memcmp", "puts", "putchar", "abort", "abs", "labs", "llabs"},
             name);
}

} // namespace

void checkMemory(ModuleOp module) {
  DataLayout layout(module);
  for (Operation *op : innerOps(module))
    Accesses(op, layout).report();
}

void requireHarmlessCalls(ModuleOp module) {
  auto refuse = [](const Twine &what) {
    conclude(("refused it " + what + ". All but memory, maths and printing needs --trust").str());
  };
  SymbolTable symbols(module);
  for (Operation *op : allOps(module)) {
    if (isa<LLVM::InlineAsmOp>(op) || op->hasAttr(LLVM::LLVMDialect::getModuleLevelAsmAttrName()))
      refuse("has inline assembly");
    op->getAttrDictionary().walk([&](FlatSymbolRefAttr name) {
      Operation *target = symbols.lookup(name.getAttr());
      if (auto function = dyn_cast_or_null<LLVM::LLVMFuncOp>(target);
          function && function.isExternal() && !isHarmless(name.getValue()))
        refuse("calls @" + name.getValue());
      if (auto global = dyn_cast_or_null<LLVM::GlobalOp>(target);
          global && !global.getValueAttr() && !global.getInitializerBlock() &&
          global.getLinkage() == LLVM::Linkage::External)
        refuse("uses the external variable @" + name.getValue());
    });
  }
}

} // namespace lowerscope
