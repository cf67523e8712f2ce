// Says what to run, on which inputs and within which limits. It checks the user's request against the
// function's signature.
#pragma once

#include "core/execute/Signature.h"
#include "core/trace/Trace.h"
#include "core/values/Closeness.h"
#include <array>

namespace lowerscope {

struct RunLimits {
  double seconds = 60; ///< Of one run.
  int megabytes = 8192;
  /// For all that is more than one input on the reference and on the last step, and the bisection.
  double budget = 30;
  int trials = 1000;
  bool mayCallAnything = false;
};

/// What the user asked for. Inputs and expected values are paths, or text such as `2xf32=1 2`.
struct ExecutionRequest {
  std::string entry;
  std::vector<std::string> inputs, expected, shapes;
  Tolerance tolerance;
  uint64_t seed = 0;
  RunLimits limits;
  std::string printed; ///< The numbers that it should print, as an array; or empty.
};

/// The ways to run a step. Those after the first are cross-checks, but for `Module`: what a whole compiler
/// makes with the user's own flags.
enum class Route { Plain, OtherBackend, Iree, StaticCopy, Module, Framework };
std::string_view routeName(Route route);
/// By route, as the JSON and saved traces have them.
inline constexpr std::array<const char *, 6> routeKeys{
    "plain", "tosa", "iree", "static", "module", "pytorch", // Not a dialect.
};

using Inputs = std::vector<Array>;

/// One call that steps are tried with, and what it should give.
struct Trial {
  Inputs inputs;
  std::vector<std::optional<Array>> expected; ///< By output, where it is known.
  std::optional<Printout> expectedPrintout;
  std::vector<Leeway> leeways; ///< By output, and then one for the printout. Empty where nothing is known.
  enum Measured { Not, Roughly, Fully } measured = Not; ///< How far its rounding was, or that was tried.
  Route route = Route::Plain;                           ///< By which the reference gave the expected values.
  double seconds = 0;                                   ///< That took, or 0.

  bool freesArgument = false; ///< The reference does, so a step may.

  bool hasExpectation() const;
};

/// A request, checked against the program.
struct ExecutionSpec {
  Signature signature;
  Tolerance tolerance;
  RunLimits limits;
  uint64_t seed = 0;
  std::optional<Trial> given; ///< Absent where inputs are to be searched for.
  Inputs examples; ///< What the model was exported with, which a search starts from. It may be empty.
  std::vector<Shape> shapes; ///< By argument. Empty where they are to be chosen.

  /// What the request leaves open is taken from the input's own comments, if it has those that `commentsFor`
  /// writes. Throws UserError.
  static ExecutionSpec of(const Trace &trace, const Snapshot &first, ExecutionRequest request);
  /// Lines that carry a trial in an .mlir file.
  std::string commentsFor(const Trial &trial) const;
};

} // namespace lowerscope
