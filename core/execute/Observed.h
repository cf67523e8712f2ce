#pragma once

#include "core/edit/Draft.h"
#include "core/execute/ExecutionSpec.h"

namespace lowerscope {

/// A program that can be made to return the values that it computes on the way, so that any route shows them.
class Observed {
public:
  struct Value {
    ValueId id = none; ///< In the draft.
    OpId source = none;
    int result = 0;
    Port port;
  };

  /// Calls are inlined first, so that the values of their functions can be seen too.
  Observed(Draft draft, std::string entry);

  /// In the order in which they are computed. Those in loops and branches are not among them.
  const std::vector<Value> &values() const { return all; }

  /// The program, and its spec, with these values in place of its results. A buffer is seen as it is at the
  /// end.
  std::pair<std::string, ExecutionSpec> returning(const std::vector<Value> &wanted,
                                                  ExecutionSpec asking) const;

private:
  Draft draft;
  std::string entry;
  std::vector<Value> all;
};

/// Null if the draft has no such function.
DraftOp *functionNamed(Draft &draft, std::string_view name);

} // namespace lowerscope
