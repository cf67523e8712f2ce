// Makes the inputs that show a bug as small and plain as they can be while they still show it.
#pragma once

#include "core/execute/InputChoice.h"

namespace lowerscope {

/// Makes inputs as plain as `shows` allows: cut down to one of the `smaller` shapes, with most elements 0 or
/// 1, and the others short numbers. `shows` must hold of `inputs`, and ends the work by saying no to all.
Inputs shrink(Inputs inputs, const std::vector<Shapes> &smaller,
              const std::function<bool(const Inputs &)> &shows);

} // namespace lowerscope
