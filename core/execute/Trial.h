#pragma once

#include "core/ir/Type.h"
#include "core/trace/Trace.h"
#include "core/values/Closeness.h"

namespace lowerscope {

/// An argument or a result, as the program's author sees it. Lowering changes its type, but not its values.
struct Port {
  enum Kind { Scalar, Tensor, Buffer } kind = Tensor;
  std::string type; ///< As written.
  ElementType element;
  std::vector<Dim> dims;

  /// Nothing for a type whose values are not an array of known rank.
  static std::optional<Port> of(std::string_view type);
  bool isDynamic() const;
  bool takes(const Array &array) const;
  /// Dynamic sizes are given as 0.
  Shape shape() const;
};

struct Signature {
  std::string entry; ///< Without the `@` and quotes.
  std::vector<Port> arguments, results;

  /// `entry` may be empty where there is an obvious one. Throws UserError.
  static Signature of(const Snapshot &snapshot, std::string_view entry);

  /// What a run leaves: the results, and then each argument that is a buffer.
  std::vector<Port> outputs() const;
  std::string nameOfOutput(int output) const;
};

struct RunLimits {
  double seconds = 60;
  int megabytes = 8192;
};

/// What the user asked for. Inputs and expected values are paths, or text such as `2xf32=1 2`.
struct TrialRequest {
  std::string entry;
  std::vector<std::string> inputs, expected, shapes;
  Tolerance tolerance;
  uint64_t seed = 0;
  RunLimits limits;
  std::string printed; ///< The numbers that it should print, as an array; or empty.
};

/// The one call that every step is tried with.
struct Trial {
  Signature signature;
  std::vector<Array> inputs;
  bool isRandom = false;
  /// By output, where it is known.
  std::vector<std::optional<Array>> expected;
  std::optional<Printout> expectedPrintout;
  Tolerance tolerance;
  RunLimits limits;

  /// What the request leaves open is taken from the input's own comments, if it has those that `comments`
  /// writes. Throws UserError.
  static Trial of(const Trace &trace, const Snapshot &first, TrialRequest request);

  bool hasExpectation() const;
  /// Lines that carry the trial in an .mlir file.
  std::string comments() const;
};

} // namespace lowerscope
