// Describes the function that is run, as its author wrote it. One signature serves every step.
#pragma once

#include "core/ir/Snapshot.h"
#include "core/ir/Type.h"
#include "core/values/Array.h"

namespace lowerscope {

/// An argument or a result, as the program's author sees it. Lowering changes its type, but not its values.
struct Port {
  enum Kind { Scalar, Vector, Tensor, Buffer } kind = Tensor;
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
  /// None for a result.
  int argumentOfOutput(int output) const;
  std::string nameOfOutput(int output) const;
  bool isDynamic() const;
};

} // namespace lowerscope
