// Declares the part of `lowerscope-run` that is there while the program runs. It knows nothing of MLIR.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

/// The part of the runner that is there while the program runs. It knows nothing of MLIR.
namespace lowerscope {

/// An op that a hook speaks of, by its place in the step's text.
struct Site {
  int line = 0, column = 0;
  std::string words; ///< An assertion's event and message, or the kind of a branch.
};

/// Hooks are given an index into this.
std::vector<Site> &sites();

/// An argument or a result of the entry function, before any lowering.
struct RunPort {
  bool isValue = false;       ///< A number or a vector, which is passed element by element.
  bool isBuffer = false;      ///< A memref, whose content after the call is an output.
  int64_t bytes = 0;          ///< Of one element.
  std::vector<int64_t> sizes; ///< Negative where only a run will tell.

  static constexpr int64_t open = INT64_MIN;
  /// Of a buffer with a layout. What that leaves `open` is the caller's choice.
  std::vector<int64_t> strides;
  int64_t offset = 0;
};

struct CompiledEntry {
  /// Takes a word for each number and pointer of the arguments, and writes those of the results after them.
  void (*function)(int64_t *words) = nullptr;
  std::function<void()> initialize;
  std::vector<RunPort> arguments, results;
  bool fillsArguments = false; ///< A pass has turned the results that are buffers into further arguments.
  bool hasState = false;       ///< A run may leave something that the next would see.
  bool checksMemory = false;
};

/// Opens the two pipes in `folder`. Each line in `requests` asks for a run on the file `inputs`, and is
/// answered in `replies` by a size and that many bytes of events, a line each.
void connect(const std::string &folder);
/// Adds an event to the reply, and after it any data.
void tell(const std::string &event, std::string_view data = {});
/// Sends the reply with this last event, and ends the process.
[[noreturn]] void conclude(const std::string &event);
/// Ends the run with this event, from within a hook.
[[noreturn]] void stopRun(const std::string &event);
/// Answers requests for ever. The runs are in a child, which is replaced when one kills it.
[[noreturn]] void serve(const CompiledEntry &entry, uint64_t megabytes);

/// The functions that compiled code calls, by name.
using Hooks = std::map<std::string, void *>;

namespace heap {
/// Frees all that the last run left. Fresh memory will hold `fill`.
void reset(int fill, bool withChecks);
char *allocateArgument(size_t bytes, bool isWritten);
/// Checks an element of a buffer that the program hands back.
void noteOutput(const char *address, size_t bytes);
void tellFindings();
/// These are called in place of the C library's functions of the same names.
Hooks replacements();
Hooks hooks();
} // namespace heap

namespace probes {
/// A seed of 0 makes no noise. With `regroups`, each `Sum` is `Approximate`.
void reset(uint64_t noiseSeed, bool regroups);
void tellFindings();
Hooks hooks();

/// What the noise hook is told of an op, beside the precision and the range of its type.
enum Rounding : int64_t {
  IfInexact,
  Sum,
  Approximate, ///< It may be off even where it could be exact.
  Reordered,   ///< A pass may regroup it, so it could round even where it does not now.
  Product,     ///< Regrouped too, and then it may overflow on the way.
  EitherZero,  ///< It does not round, but the sign of a zero is open.
  Divisor,     ///< An operand whose reciprocal a lowering may take, as that to TOSA must.
};
} // namespace probes

} // namespace lowerscope
