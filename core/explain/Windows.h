// Explains a convolution or a pooling whose result does not have the size that its window gives. Each dialect
// reads its own ops, and all share this arithmetic.
#pragma once

#include "core/explain/Explanation.h"
#include "core/ir/Type.h"

namespace lowerscope {

/// One dimension along which a window slides.
struct WindowDim {
  int dim = 0; ///< Of the input.
  Dim input, window, output;
  int64_t stride = 1, dilation = 1, padding = 0; ///< The padding is that of both ends.
};

/// How a dialect holds the result's size against the number of the window's places.
enum class WindowRule {
  AtMost,  ///< It may leave places out.
  Equal,   ///< Elements that are left over after the last place are dropped.
  Exactly, ///< None may be left over.
};

std::optional<Explanation> explainWindow(std::string_view op, const std::vector<WindowDim> &dims,
                                         WindowRule rule);

} // namespace lowerscope
