// Lowers one step by the plain route and runs it. It is a program of its own, since what it runs may crash.

#include "passes/opt/run/Runner.h"

#include <fstream>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <mlir/IR/AsmState.h>
#include <mlir/IR/DialectResourceBlobManager.h>
#include <mlir/InitAllDialects.h>
#include <mlir/InitAllExtensions.h>
#include <mlir/InitAllPasses.h>
#include <mlir/Interfaces/FunctionInterfaces.h>
#include <mlir/Parser/Parser.h>
#include <mlir/Target/LLVMIR/Dialect/All.h>

namespace lowerscope {
namespace {

using namespace mlir;

std::ofstream &reportFile() {
  static std::ofstream file;
  return file;
}

/// From such text as `tensor:4:2,-1`.
std::vector<RunPort> portsOf(ArrayRef<std::string> texts) {
  std::vector<RunPort> ports;
  for (StringRef text : texts) {
    auto [kind, rest] = text.split(':');
    RunPort &port = ports.emplace_back(RunPort{kind == "scalar", kind == "buffer"});
    rest.consumeInteger(10, port.bytes);
    for (int64_t size = 0; !rest.empty() && !(rest = rest.drop_front()).consumeInteger(10, size);)
      port.sizes.push_back(size);
  }
  return ports;
}

/// Once a buffer is a bare pointer, nothing shows that a pass has changed its elements or its layout.
bool fits(Type type, const RunPort &port) {
  if (auto buffer = dyn_cast<MemRefType>(type); buffer && buffer.hasStaticShape() &&
                                                !buffer.getLayout().isIdentity() &&
                                                !isa<StridedLayoutAttr>(buffer.getLayout()))
    return false;
  auto shaped = dyn_cast<ShapedType>(type);
  return !shaped || !shaped.getElementType().isIntOrFloat() ||
         (shaped.getElementTypeBitWidth() + 7) / 8 == port.bytes;
}

void requireRunnable(ModuleOp module, const RunRequest &request) {
  module.walk([](Operation *op) {
    op->getAttrDictionary().walk([](DenseResourceElementsAttr weights) {
      if (!weights.getRawHandle().getBlob())
        conclude("refused its weights are elided: the file has no data for " +
                 weights.getRawHandle().getKey());
    });
  });
  auto entry = module.lookupSymbol<FunctionOpInterface>(request.entry);
  for (auto [types, ports] :
       {std::pair(entry ? entry.getArgumentTypes() : ArrayRef<Type>(), &request.arguments),
        {entry ? entry.getResultTypes() : ArrayRef<Type>(), &request.results}})
    for (auto [type, port] : zip(types, *ports))
      if (!fits(type, port))
        conclude("refused @" + request.entry + " has other element types or layouts than in the input");
}

[[noreturn]] void run(const std::string &file, const RunRequest &request) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  registerAllPasses();
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerAllToLLVMIRTranslations(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);

  std::string doing = "unreadable ";
  context.getDiagEngine().registerHandler([&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
      conclude(doing + StringRef(diagnostic.str()).split(": %").first);
  });
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(file, &context);
  if (!module)
    conclude(doing);
  requireRunnable(*module, request);
  doing = "refused the plain route cannot lower it: ";
  std::optional<std::vector<std::string>> assertions = lowerPlainly(*module, request.withChecks);
  if (!assertions)
    conclude(doing + "a pass failed");
  call(*module, request, std::move(*assertions));
}

} // namespace

void tell(const llvm::Twine &event) {
  reportFile() << event.str() << '\n' << std::flush;
}

void conclude(const llvm::Twine &event) {
  std::fflush(stdout);
  tell(event);
  std::_Exit(0);
}

} // namespace lowerscope

int main(int argc, char **argv) {
  namespace cl = llvm::cl;
  cl::opt<std::string> file(cl::Positional, cl::Required), entry("entry", cl::Required),
      folder("folder", cl::Required);
  cl::list<std::string> arguments("argument"), results("result");
  cl::opt<bool> checks("checks");
  cl::opt<unsigned> seconds("seconds"), megabytes("megabytes");
  cl::ParseCommandLineOptions(argc, argv, "Runs one step for 'lowerscope execute'\n");
  lowerscope::reportFile().open(folder + "/report");
  lowerscope::run(file, {entry, folder, lowerscope::portsOf(arguments), lowerscope::portsOf(results), checks,
                         seconds, megabytes});
}
