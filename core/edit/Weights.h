#pragma once

#include <string>
#include <string_view>

namespace lowerscope {

/// IR in which every long constant and every resource is a splat of ones. One whose elements are not plain
/// numbers stays.
std::string withoutWeights(std::string_view ir, size_t longest);

} // namespace lowerscope
