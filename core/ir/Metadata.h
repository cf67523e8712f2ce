// Finds the blocks in which a file keeps its resources.
#pragma once

#include <string_view>
#include <vector>

namespace lowerscope {

/// The `{-# ... #-}` blocks of a file, which hold its resources. They may stand before and between ops too.
std::vector<std::string_view> findMetadata(std::string_view text);

} // namespace lowerscope
