// Finds the op that each pass of a pipeline must be nested under. A pass does not say that beforehand, but
// the tool refuses a wrong nesting.
#pragma once

#include "core/ir/IrText.h"
#include "passes/driver/Tool.h"

namespace lowerscope {

struct Renesting {
  Stage stage;
  std::string summary; ///< Such as "Nest a under func.func".
};

/// Moves each pass that the tool refuses where it is, or that is under an op which `ir` lacks while it is to
/// `fitInput`. Nothing if there is none, or if no nesting suits one.
std::optional<Renesting> renest(const Tool &tool, const Stage &stage, const IrTextPtr &ir, bool fitsInput,
                                const std::stop_token &stop);

} // namespace lowerscope
