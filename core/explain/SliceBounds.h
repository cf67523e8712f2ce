// Explains a slice that reaches outside its source. The slices' explainer and the check for bad indices share
// it.
#pragma once

#include "core/explain/Explanation.h"
#include "core/ir/SliceOp.h"

namespace lowerscope {

/// With a table of the slice's offsets, sizes and strides.
Explanation sliceFault(const SliceOp &slice, std::string headline, std::string advice, int faultyDim = none);
std::optional<Explanation> explainSliceBounds(const SliceOp &slice);

} // namespace lowerscope
