#pragma once

#include <cstdint>
#include <mlir/IR/BuiltinOps.h>
#include <string>
#include <vector>

namespace lowerscope {

/// An argument or a result of the entry function, before any lowering.
struct RunPort {
  bool isScalar = false, isBuffer = false;
  int64_t bytes = 0;          ///< Of one element.
  std::vector<int64_t> sizes; ///< Negative where only the run will tell.
};

struct RunRequest {
  std::string entry;
  /// Holds the arguments as `in0`, `in1` and so on. The outputs go to `out0` and on, and events to `report`.
  std::string folder;
  std::vector<RunPort> arguments, results;
  bool withChecks = false;
  unsigned seconds = 0;
  uint64_t megabytes = 0;
};

/// Appends a line to the report.
void tell(const llvm::Twine &event);
/// The same, and ends the process at once: after a fault, nothing in it can be trusted to unwind.
[[noreturn]] void conclude(const llvm::Twine &event);

/// What a failed assertion calls: once for each comparison in its condition, and then with its number.
inline constexpr llvm::StringLiteral comparedHook = "lowerscope_compared", failedHook = "lowerscope_failed";

/// Takes the module to the LLVM dialect by the plain route. Returns the event of each assertion, by number;
/// or nothing after an error, which has gone to the diagnostics.
std::optional<std::vector<std::string>> lowerPlainly(mlir::ModuleOp module, bool withChecks);

/// Compiles and calls the entry function, and writes what it leaves.
[[noreturn]] void call(mlir::ModuleOp module, const RunRequest &request, std::vector<std::string> assertions);

} // namespace lowerscope
