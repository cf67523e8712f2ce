// Makes a program return its intermediate values, for the routes that cannot watch them.
#pragma once

#include "core/edit/MutableModule.h"
#include "core/execute/ExecutionSpec.h"

namespace lowerscope {

/// A program that can be made to return the values that it computes on the way, so that any route shows them.
class Observed {
public:
  struct Value {
    ValueId id = none; ///< In the module.
    OpId source = none;
    int result = 0;
    Port port;
  };

  /// Calls are inlined first, so that the values of their functions can be seen too.
  Observed(MutableModule module, std::string entry);

  /// In the order in which they are computed. Those in loops and branches are not among them.
  const std::vector<Value> &values() const { return all; }

  /// The program, and its spec, with these values in place of its results. A buffer is seen as it is at the
  /// end.
  std::pair<std::string, ExecutionSpec> returning(const std::vector<Value> &wanted,
                                                  ExecutionSpec asking) const;

private:
  MutableModule module;
  std::string entry;
  std::vector<Value> all;
};

/// Null if the module has no such function.
MutableOp *functionNamed(MutableModule &module, std::string_view name);

} // namespace lowerscope
