// Reads a function's signature, from custom or generic form.
#pragma once

#include "core/ir/Snapshot.h"

#include <optional>
#include <string>
#include <vector>

namespace lowerscope {

struct FunctionType {
  std::vector<std::string> inputs, results;
};

/// The signature of a function or a declaration, in either form. Nothing for any other op.
std::optional<FunctionType> functionTypeOf(const Snapshot &snapshot, OpId op);

} // namespace lowerscope
