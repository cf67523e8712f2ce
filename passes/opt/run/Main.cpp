// Lowers one step by the reference lowering, and runs it as often as it is asked. It is a program of its own,
// since what it runs may crash.
#include "passes/opt/run/Runner.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/TargetSelect.h"

namespace lowerscope {
namespace {

using namespace mlir;

/// Takes what the type says of the layout. False for one that has no strides.
bool takeLayout(RunPort &port, Type type) {
  auto buffer = dyn_cast_or_null<MemRefType>(type);
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (!buffer || buffer.getRank() != port.sizes.size())
    return true;
  if (failed(buffer.getStridesAndOffset(strides, offset)))
    return false;
  static_assert(RunPort::open == ShapedType::kDynamic);
  std::tie(port.strides, port.offset) = std::pair(
      buffer.getLayout().isIdentity() ? std::vector<int64_t>() : std::vector(strides.begin(), strides.end()),
      offset);
  return true;
}

/// From such text as `buffer:4:2,-1:memref<2x?xf32>`.
std::vector<RunPort> portsOf(ArrayRef<std::string> texts, MLIRContext &context) {
  std::vector<RunPort> ports;
  for (StringRef text : texts) {
    SmallVector<StringRef> fields, sizes;
    text.split(fields, ':', 3);
    RunPort &port =
        ports.emplace_back(RunPort{.isValue = fields[0] == "value", .isBuffer = fields[0] == "buffer"});
    llvm::to_integer(fields[1], port.bytes);
    fields[2].split(sizes, ',', -1, /*KeepEmpty=*/false);
    for (StringRef size : sizes)
      llvm::to_integer(size, port.sizes.emplace_back());
    if (!fields[3].empty() && !takeLayout(port, parseType(fields[3], &context)))
      conclude("refused it takes a buffer whose layout has no strides");
  }
  return ports;
}

/// Once a buffer is a bare pointer, nothing shows that a pass has changed its elements or its layout.
void followSignature(ModuleOp module, RunRequest &request) {
  auto entry = module.lookupSymbol<FunctionOpInterface>(request.entry);
  if (!entry)
    return;
  for (auto [types, ports] :
       {std::pair(entry.getArgumentTypes(), &request.arguments), {entry.getResultTypes(), &request.results}})
    for (auto [type, port] : zip(types, *ports)) {
      auto shaped = dyn_cast<ShapedType>(type);
      RunPort own = port;
      if (!takeLayout(own, type) || (shaped && shaped.getElementType().isIntOrFloat() &&
                                     request.instrumentation != Instrumentation::Wide &&
                                     (shaped.getElementTypeBitWidth() + 7) / 8 != port.bytes))
        conclude("refused @" + request.entry + " has other element types or layouts than in the input");
      // What the step leaves open, its callers may still rely on.
      if (own.offset != RunPort::open && !llvm::is_contained(own.strides, RunPort::open))
        port = own;
    }
}

/// The file of a resource is named by its name in hex and its size, since `__elided__` may stand for several.
void attachWeights(ModuleOp module, const std::string &folder) {
  static std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](DenseResourceElementsAttr weights) -> Attribute {
    if (weights.getRawHandle().getBlob())
      return weights;
    StringRef name = weights.getRawHandle().getKey();
    size_t bytes = weights.getNumElements() * DataLayout().getTypeSize(weights.getElementType());
    auto file = llvm::MemoryBuffer::getFile(folder + '/' + llvm::toHex(name) + '-' + std::to_string(bytes),
                                            false, false, false, llvm::Align(64));
    if (!file)
      conclude("refused its weights are elided: there is no data for " + name.str());
    StringRef data = files.emplace_back(std::move(*file))->getBuffer();
    return DenseResourceElementsAttr::get(
        weights.getType(), "weights",
        UnmanagedAsmResourceBlob::allocateWithAlign({data.data(), data.size()}, 64));
  });
  replacer.recursivelyReplaceElementsIn(module);
}

/// A function in a nested module is called there.
ModuleOp moduleOf(ModuleOp top, StringRef entry) {
  for (ModuleOp module : allOps<ModuleOp>(top))
    if (module.lookupSymbol(entry))
      return module;
  return top;
}

} // namespace
} // namespace lowerscope

int main(int argc, char **argv) {
  using namespace lowerscope;
  namespace cl = llvm::cl;
  cl::opt<std::string> file(cl::Positional, cl::Required), entry("entry", cl::Required),
      folder("folder", cl::Required), weights("weights");
  cl::list<std::string> arguments("argument"), results("result"), named("pipeline");
  cl::opt<bool> trust("trust");
  cl::opt<unsigned> instrumentation("instrumentation"), megabytes("megabytes");
  cl::ParseCommandLineOptions(argc, argv, "Runs one step for 'lowerscope execute'\n");
  connect(folder);

  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
  registerAllPasses();
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerAllToLLVMIRTranslations(registry);
  registerOwnDialect(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  std::string complaint;
  context.getDiagEngine().registerHandler([&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error && complaint.empty())
      complaint = StringRef(diagnostic.str()).split(": %").first;
  });

  OwningOpRef<ModuleOp> parsed = parseSourceFile<ModuleOp>(file, &context);
  if (!parsed)
    conclude("unreadable " + complaint);
  ModuleOp written = moduleOf(*parsed, entry);
  RunRequest request{.entry = entry,
                     .arguments = portsOf(arguments, context),
                     .results = portsOf(results, context),
                     .instrumentation = Instrumentation(unsigned(instrumentation)),
                     .mayCallAnything = trust};
  followSignature(written, request);
  attachWeights(written, weights);

  llvm::StringMap<std::string> pipelines;
  for (StringRef entry : named)
    pipelines[entry.split('=').first] = entry.split('=').second;
  // Some lowerings work only where they can see through their operands.
  for (bool hidesFromFolds : {true, false}) {
    OwningOpRef<ModuleOp> module = written.clone();
    complaint.clear();
    sites().clear();
    if (!hidesFromFolds)
      removeBarriers(*module, /*onlyOfTensors=*/false);
    if (lowerForReference(*module, pipelines, request.instrumentation, hidesFromFolds))
      serve(compile(*module, request), megabytes);
  }
  conclude("refused the reference lowering cannot lower it: " + complaint);
}
