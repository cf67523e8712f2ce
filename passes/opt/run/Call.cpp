#include "passes/opt/run/Runner.h"

#include <array>
#include <chrono>
#include <cstring>
#include <fstream>
#include <llvm/Config/llvm-config.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>
#include <mlir/ExecutionEngine/ExecutionEngine.h>
#include <mlir/ExecutionEngine/OptUtils.h>
#include <sys/resource.h>
#include <unistd.h>

namespace lowerscope {
namespace {

using namespace mlir;

std::vector<std::string> &assertionEvents() {
  static std::vector<std::string> events;
  return events;
}

void onCompared(int64_t predicate, int64_t left, int64_t right) {
  constexpr std::array names{"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"};
  tell(Twine("compared ") + names.at(predicate) + " " + Twine(left) + " " + Twine(right));
}

void onFailed(int64_t number) {
  conclude(assertionEvents().at(number));
}

/// A margin takes the small overruns that would otherwise damage the heap, and a pattern fills all, so that
/// a wrong program is wrong in the same way on every run.
constexpr size_t margin = 512;
constexpr int pattern = 0x5a;

void *allocate(size_t bytes) {
  auto *block = static_cast<char *>(bytes > SIZE_MAX / 2 ? nullptr : std::malloc(bytes + (2 * margin)));
  if (!block)
    conclude("failed it asks for " + Twine(bytes) + " more bytes, beyond its memory limit");
  return static_cast<char *>(std::memset(block, pattern, bytes + (2 * margin))) + margin;
}

void release(void *memory) {
  std::free(memory ? static_cast<char *>(memory) - margin : nullptr);
}

/// The size of each number or pointer in a value of an LLVM type.
void flatten(Type type, std::vector<size_t> &leaves) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    for (Type field : record.getBody())
      flatten(field, leaves);
  else if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    for (uint64_t i = 0; i < array.getNumElements(); ++i)
      flatten(array.getElementType(), leaves);
  else if (!isa<LLVM::LLVMVoidType>(type))
    leaves.push_back(isa<LLVM::LLVMPointerType>(type) ? sizeof(void *)
                     : type.isIntOrFloat()            ? (type.getIntOrFloatBitWidth() + 7) / 8
                                                      : 0);
}

/// A scalar's bytes; or a buffer's two pointers, offset, sizes and strides, as MLIR passes them.
using Words = std::vector<int64_t>;

std::vector<size_t> leavesOf(const std::vector<RunPort> &ports) {
  std::vector<size_t> leaves;
  for (const RunPort &port : ports)
    leaves.insert(leaves.end(), port.isScalar ? 1 : 3 + (2 * port.sizes.size()),
                  port.isScalar ? port.bytes : sizeof(int64_t));
  return leaves;
}

/// An empty `file` leaves a buffer unfilled.
Words load(const RunPort &port, const std::string &file) {
  size_t rank = port.sizes.size();
  Words words(port.isScalar ? 1 : 3 + (2 * rank));
  int64_t count = 1;
  for (size_t dim = rank; dim-- > 0; count *= port.sizes[dim])
    std::tie(words[3 + dim], words[3 + rank + dim]) = std::pair(port.sizes[dim], count);
  void *data = port.isScalar ? words.data() : allocate(count * port.bytes);
  std::ifstream(file, std::ios::binary).read(static_cast<char *>(data), count * port.bytes);
  if (!port.isScalar)
    words[0] = words[1] = reinterpret_cast<intptr_t>(data);
  return words;
}

void save(const RunPort &port, const Words &words, const RunRequest &request, int number) {
  size_t rank = port.sizes.size();
  std::ofstream file(request.folder + "/out" + std::to_string(number), std::ios::binary);
  if (port.isScalar) {
    file.write(reinterpret_cast<const char *>(words.data()), port.bytes);
    return;
  }
  ArrayRef<int64_t> sizes = ArrayRef(words).slice(3, rank), strides = ArrayRef(words).slice(3 + rank);
  double count = 1;
  for (int64_t size : sizes)
    count *= size < 0 ? INFINITY : double(size);
  if (!(count * double(port.bytes) <= double(request.megabytes << 20)))
    conclude("failed it returns a buffer whose sizes cannot be right");
  file.write(reinterpret_cast<const char *>(sizes.data()), std::streamsize(rank * sizeof(int64_t)));
  const auto *data = std::bit_cast<const char *>(words[1]);
  Words index(rank);
  for (int64_t done = 0, at = words[2]; done < int64_t(count); ++done) {
    file.write(data + (at * port.bytes), port.bytes);
    for (size_t dim = rank; dim-- > 0; at -= strides[dim] * std::exchange(index[dim], 0))
      if (at += strides[dim]; ++index[dim] < sizes[dim])
        break;
  }
}

std::unique_ptr<ExecutionEngine> compile(ModuleOp module) {
  // No optimizer runs, since it would make what it likes of a program that is wrong.
  std::array<StringRef, 2> libraries{LOWERSCOPE_RUNNER_UTILS, LOWERSCOPE_C_RUNNER_UTILS};
  auto engine = ExecutionEngine::create(module, {.jitCodeGenOptLevel = llvm::CodeGenOptLevel::Less,
                                                 .sharedLibPaths = libraries,
                                                 .enableGDBNotificationListener = false,
                                                 .enablePerfNotificationListener = false});
  if (!engine)
    conclude("refused the plain route leaves ops that cannot be compiled: " + toString(engine.takeError()));
  (*engine)->registerSymbols([](llvm::orc::MangleAndInterner intern) {
    auto symbol = [](auto *function) {
      return llvm::orc::ExecutorSymbolDef(llvm::orc::ExecutorAddr::fromPtr(function),
                                          llvm::JITSymbolFlags::Exported);
    };
    return llvm::orc::SymbolMap{{intern(comparedHook), symbol(onCompared)},
                                {intern(failedHook), symbol(onFailed)},
                                {intern("lowerscope_malloc"), symbol(allocate)},
                                {intern("lowerscope_free"), symbol(release)}};
  });
  return std::move(*engine);
}

/// Memory from any other source could not be freed by `release`.
void useOwnAllocator(ModuleOp module) {
  if (module.lookupSymbol("aligned_alloc") || module.lookupSymbol("calloc") || module.lookupSymbol("realloc"))
    return;
  for (StringRef name : {"malloc", "free"})
    if (Operation *declaration = module.lookupSymbol(name)) {
      auto own = StringAttr::get(module.getContext(), "lowerscope_" + name);
      if (succeeded(SymbolTable::replaceAllSymbolUses(declaration, own, module)))
        SymbolTable::setSymbolName(declaration, own);
    }
}

void limit(const RunRequest &request) {
  // What the compiler has taken is not the program's.
  uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlim_t memory = (pages * getpagesize()) + (request.megabytes << 20), printed = rlim_t(4) << 30;
  for (auto [resource, most] : {std::pair(RLIMIT_AS, memory), {RLIMIT_FSIZE, printed}}) {
    rlimit bounds{most, most};
    setrlimit(resource, &bounds);
  }
  alarm(request.seconds);
}

} // namespace

void call(ModuleOp module, const RunRequest &request, std::vector<std::string> assertions) {
  assertionEvents() = std::move(assertions);
  auto entry = module.lookupSymbol<LLVM::LLVMFuncOp>(request.entry);
  if (!entry || entry.isExternal())
    conclude("refused it has no function @" + request.entry + " that the plain route can lower");
  std::vector<size_t> taken, returned;
  for (Type parameter : entry.getFunctionType().getParams())
    flatten(parameter, taken);
  flatten(entry.getFunctionType().getReturnType(), returned);

  // A pass may have turned the results that are buffers into further arguments.
  std::vector<RunPort> arguments = request.arguments, results;
  bool fillsArguments = taken != leavesOf(arguments);
  for (const RunPort &port : request.results)
    (fillsArguments && !port.isScalar ? arguments : results).push_back(port);
  if (taken != leavesOf(arguments) || returned != leavesOf(results) ||
      taken.size() != entry.getNumArguments() || llvm::any_of(arguments, [](const RunPort &port) {
        return llvm::any_of(port.sizes, [](int64_t size) { return size < 0; });
      }))
    conclude("refused @" + request.entry + " no longer takes and returns what it did in the input");

  useOwnAllocator(module);
  std::unique_ptr<ExecutionEngine> engine = compile(module);
  auto function = engine->lookupPacked(request.entry);
  if (!function)
    conclude("refused it calls a function that is nowhere defined: " + toString(function.takeError()));

  std::vector<Words> given;
  std::vector<void *> packed;
  given.reserve(arguments.size());
  for (const RunPort &port : arguments)
    for (int64_t &word :
         given.emplace_back(load(port, request.folder + "/in" + std::to_string(given.size()))))
      packed.push_back(&word);
  Words record(returned.size() + 1);
  packed.push_back(record.data());

  setvbuf(stdout, nullptr, _IOLBF, 0);
  limit(request);
  tell("started");
  auto began = std::chrono::steady_clock::now();
#if LLVM_VERSION_MAJOR >= 22 // Earlier ones run the constructors when the engine is made.
  engine->initialize();
#endif
  (*function)(packed.data());
  std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  alarm(0);

  int saved = 0;
  size_t offset = 0, filled = request.arguments.size();
  for (const RunPort &port : request.results) {
    Words words = fillsArguments && !port.isScalar ? given[filled++] : Words();
    // Each field of a record lies at a multiple of its size.
    for (size_t bytes : words.empty() ? leavesOf({port}) : std::vector<size_t>()) {
      offset = llvm::alignTo(offset, bytes) + bytes;
      std::memcpy(&words.emplace_back(), reinterpret_cast<char *>(record.data()) + offset - bytes, bytes);
    }
    save(port, words, request, saved++);
  }
  for (size_t i = 0; i < request.arguments.size(); ++i)
    if (arguments[i].isBuffer)
      save(arguments[i], given[i], request, saved++);
  conclude("finished " + std::to_string(took.count()));
}

} // namespace lowerscope
